package rooms

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/coopspec/conformance/playertest"
)

var (
	roomCount = flag.Uint64("rooms", 0, "how many rooms TestRooms plays; 300 unless set, or 20 with -short")
	firstSeed = flag.Uint64("first", 0, "the seed of the first room")
)

func TestRooms(t *testing.T) {
	const mostFailures = 5
	count := *roomCount
	if count == 0 {
		count = map[bool]uint64{false: 300, true: 20}[testing.Short()]
	}
	sum, failures := tally{counts: map[string]int{}}, 0
	for seed := *firstSeed; seed < *firstSeed+count && failures < mostFailures; seed++ {
		story := Tell(seed)
		outcome := Play(story)
		if sum.add(story, outcome); outcome.Breach != nil {
			failures++
			short := shrinkBreach(story, nil)
			t.Errorf("%v\n%v", Play(short).Breach, short)
		}
	}
	t.Log(sum)
	if count >= 300 && !t.Failed() {
		for _, c := range chances {
			assert.Positive(t, sum.counts[string(c.Action)], "never happened: %s", c.Action)
		}
		assert.Greater(t, sum.exact, sum.checks/2, "the ledger allows too much")
	}
}

func shrinkBreach(story Story, fault func(*playertest.Game)) Story {
	promise := play(story, fault).Breach.Promise
	return Shrink(story, func(s Story) bool {
		breach := play(s, fault).Breach
		return breach != nil && breach.Promise == promise
	})
}

type tally struct {
	rooms, players, steps, rests, checks, exact int
	simulated                                   time.Duration
	counts                                      map[string]int
}

func (t *tally) add(story Story, o Outcome) {
	t.rooms, t.players, t.steps, t.simulated = t.rooms+1, t.players+o.Players, t.steps+len(o.Done), t.simulated+o.Simulated
	t.rests, t.checks, t.exact = t.rests+o.Rests, t.checks+o.Checks, t.exact+o.Exact
	for _, step := range o.Done {
		t.counts[string(step.Action)]++
	}
	n := story.Network
	for fault, has := range map[string]bool{"loss": n.Loss > 0, "delay": n.Delay > 0, "repeats": n.Repeat > 0, "reordering": n.Reorder > 0} {
		if has {
			t.counts["rooms with "+fault]++
		}
	}
}

func (t tally) String() string {
	lines := []string{fmt.Sprintf("%d rooms with %.1f players and %.1f actions each, in %v of simulated time; %d rests; %d counts checked, %d of them exactly",
		t.rooms, float64(t.players)/float64(t.rooms), float64(t.steps)/float64(t.rooms), t.simulated.Round(time.Minute), t.rests, t.checks, t.exact)}
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		lines = append(lines, fmt.Sprintf("%8d  %s", t.counts[what], what))
	}
	return strings.Join(lines, "\n")
}
