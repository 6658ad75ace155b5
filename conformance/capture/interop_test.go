package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/reference/secret"
)

// rows returns the rows of a text's tables, each by its columns' headings.
func rows(markdown string) (all []map[string]string) {
	var headings []string
	for line := range strings.Lines(markdown) {
		cells := strings.Split(strings.NewReplacer("`", "", "*", "").Replace(line), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch {
		case len(cells) < 3:
			headings = nil
		case headings == nil:
			headings = cells
		case !strings.HasPrefix(cells[1], "--"):
			row := map[string]string{"first": cells[1]}
			for i := range min(len(cells), len(headings)) {
				row[headings[i]] = cells[i]
			}
			all = append(all, row)
		}
	}
	return all
}

// TestInteropCaptures holds each recording's report against the tables of the README beside it.
func TestInteropCaptures(t *testing.T) {
	folder := filepath.Join(os.Getenv("COOPSPEC_INTEROP"), "captures")
	readme, err := os.ReadFile(filepath.Join(folder, "README.md"))
	if os.Getenv("COOPSPEC_INTEROP") == "" || os.IsNotExist(err) {
		t.Skip("COOPSPEC_INTEROP names no folder with recorded captures")
	}
	require.NoError(t, err)
	for _, path := range ok(filepath.Glob(filepath.Join(folder, "*.pcap*"))) {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			facts := map[string]string{}
			for _, row := range rows(string(readme)) {
				if row["first"] == name || row["first"]+filepath.Ext(name) == name {
					for heading, cell := range row {
						facts[heading] = cell
					}
				}
			}
			require.Contains(t, facts, "Secret", "README.md has no row for this file")
			_, section, _ := strings.Cut(string(readme), "\n## "+name)
			section, _, _ = strings.Cut(section, "\n## ")
			file := ok(os.ReadFile(path))

			plain, err := readFile(t, file, secret.Secret{})
			require.NoError(t, err)
			assert.Empty(t, broken(plain))
			report, err := readFile(t, file, ok(secret.Parse(facts["Secret"])))
			require.NoError(t, err)
			for _, f := range report.Findings {
				assert.Contains(t, []string{"pool.room-lost", "pool.restart"}, f.Rule, "the C client's only faults that show on the wire")
			}
			checkCounts(t, facts, report)
			checkPlayers(t, section, report)
			if story, known := recordedStories[name+" "+facts["Secret"]]; known {
				story.check(t, plain, report)
			}
		})
	}
}

func checkCounts(t *testing.T, facts map[string]string, report *capture.Report) {
	got := map[string]string{"Frames": fmt.Sprint(report.Frames), "Seconds": fmt.Sprintf("%.1f", float64(report.Seconds))}
	for name, count := range report.Types {
		got[name] = fmt.Sprint(count)
	}
	for _, room := range report.Rooms {
		if room.Sealed != nil {
			digests, sections, byes := room.Sealed.Kinds["DIGEST"], room.Sealed.Kinds["SECTION"], room.Sealed.Kinds["BYE"]
			got["DATA to the relay (DIGEST, SECTION, BYE)"] = fmt.Sprintf("%d (%d, %d, %d)", digests+sections+byes, digests, sections, byes)
			got["Relay port"] = fmt.Sprint(room.Relay.Port())
		}
	}
	for heading, cell := range got {
		if want, stated := facts[heading]; stated {
			assert.Equal(t, want, cell, heading)
		}
	}
}

func checkPlayers(t *testing.T, section string, report *capture.Report) {
	var players []*capture.Player
	for _, room := range report.Rooms {
		players = append(players, room.Players...)
	}
	for _, row := range rows(section) {
		if key := regexp.MustCompile(`\w{4}(-\w{4}){3}`).FindString(row["Key"]); key != "" {
			i := slices.IndexFunc(players, func(p *capture.Player) bool { return slices.Contains(p.Keys, key) })
			require.GreaterOrEqual(t, i, 0, "nobody has the key %s", key)
			assert.Contains(t, row["Player"], players[i].SignedName)
			assert.Contains(t, row["Port"], fmt.Sprint(players[i].Addresses[0].Port()))
		}
	}
	if total := regexp.MustCompile(`(\d+) non-zero sums,\s+total\s+.(\w{8})`).FindStringSubmatch(section); total != nil {
		assert.True(t, slices.ContainsFunc(players, func(p *capture.Player) bool {
			d := p.LastDigest
			return d != nil && fmt.Sprint(d.Sums) == total[1] && d.Total == total[2] && d.Explained
		}), "the flags and records that were read must add up to a last digest of %s", total[0])
	}
}

// recordedStory is what the README says in prose.
type recordedStory struct {
	events      []string // among those of the report with the secret
	disconnects []string
	pools       map[string][]int64
	flags       int
	broken      []string
	lostCopies  bool
}

func (s recordedStory) check(t *testing.T, plain, report *capture.Report) {
	room := onlyRoom(t, report)
	var events []string
	for _, e := range room.Events {
		events = append(events, strings.TrimSpace(fmt.Sprintf("#%d %s %s", e.Frame, e.Kind, e.Player)))
	}
	assert.Subset(t, events, s.events)
	for _, r := range []*capture.Room{room, onlyRoom(t, plain)} {
		var disconnects []string
		for _, d := range r.Disconnects {
			disconnects = append(disconnects, fmt.Sprintf("%.0f s %s %s", float64(d.Seconds), d.Player, d.Cause))
		}
		assert.Equal(t, s.disconnects, disconnects)
	}
	for hash, want := range s.pools {
		i := slices.IndexFunc(room.Sealed.Pools, func(p *capture.Pool) bool { return p.Hash == hash })
		require.GreaterOrEqual(t, i, 0)
		assert.Equal(t, want, values(room.Sealed.Pools[i]), hash)
	}
	assert.Len(t, room.Sealed.Flags, s.flags)
	var findings []string
	for _, f := range report.Findings {
		findings = append(findings, fmt.Sprint(f.Rule, " by ", f.By, " ", f.Frames))
	}
	assert.Equal(t, s.broken, findings)
	for _, p := range room.Players {
		if s.lostCopies {
			assert.InDelta(t, 0.3, float64(p.Copies.Missing)/float64(p.Copies.Due), 0.08)
		}
	}
}

// recordedStories go by file and secret, since another folder may use these names for other recordings.
var recordedStories = map[string]recordedStory{
	"basic.pcap K7M3PR-BCDFGH-234567": {
		events:      []string{"#4 created Ada", "#274 charter", "#275 pool", "#522 flag Ben", "#534 flag Cleo", "#550 pool", "#564 pool", "#586 pool"},
		disconnects: []string{"24 s Cleo left", "26 s Ben left", "28 s Ada left"},
		pools:       map[string][]int64{"40000001": {1, 2, 3, 2, 1}},
		flags:       7,
	},
	"relay-restart.pcap W4XZ9T-2HJKMN-8PRSV6": {
		events: []string{
			"#189 pool", "#222 flag Cleo", "#237 asked Ada", "#240 refused Ada", "#244 created Ada", "#245 identified Ada", "#247 pool",
			"#251 asked Cleo", "#257 asked Ben", "#459 flag Ben", "#476 pool", "#516 left Ada", "#534 left Ben", "#543 left Cleo",
		},
		disconnects: []string{"18 s Ada room-lost", "18 s Ben room-lost", "18 s Cleo room-lost", "41 s Ada left", "42 s Ben left", "43 s Cleo left"},
		pools:       map[string][]int64{"40000001": {2, 3, 4, 3}},
		flags:       5,
		broken:      []string{"pool.room-lost by Ada [247]"},
	},
	"remove-and-reset.pcap D5FG7H-ZYXW32-MN9PB4": {
		events: []string{
			"#102 charter", "#192 pool", "#209 pool", "#233 kicked Ada", "#235 charter", "#238 refused Cleo", "#263 pool", "#279 charter",
			"#280 pool", "#284 pool", "#327 asked Cleo", "#330 refused Cleo", "#343 pool", "#368 left Ada", "#376 left Ben",
		},
		disconnects: []string{"15 s Cleo removed", "30 s Ada left", "31 s Ben left"},
		pools:       map[string][]int64{"40000001": {3, 4, 0, 4, 3, 4}},
		flags:       1,
	},
	"loss-30.pcap 3CV8RJ-T6KD2Y-GW5NHS": {
		events:      []string{"#574 charter", "#659 pool", "#790 pool", "#801 pool", "#905 left Ada", "#915 left Ben", "#923 left Cleo"},
		disconnects: []string{"46 s Ada left", "47 s Ben left", "48 s Cleo left"},
		pools:       map[string][]int64{"40000001": {2, 4}, "40000002": {0, 3, 2}},
		flags:       92,
		lostCopies:  true,
	},
}
