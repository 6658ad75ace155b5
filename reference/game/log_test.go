package game

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// patterns are those of spec/driving.md, by name.
var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	page, err := os.ReadFile("../../spec/driving.md")
	if err != nil {
		panic(err)
	}
	var parts []string
	found := map[string]*regexp.Regexp{}
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		for line := range strings.Lines(block[1]) {
			name, pattern, _ := strings.Cut(line, " ")
			pattern = strings.NewReplacer(parts...).Replace(strings.TrimSpace(pattern))
			if strings.HasPrefix(name, "<") {
				parts = append(parts, name, pattern)
			} else {
				found[name] = regexp.MustCompile(`^\[host\] coop: ` + pattern + `\n$`)
			}
		}
	}
	found["ours"] = regexp.MustCompile(`^\[host\] (version:|settings:|save:|coop: the room is not open) .*\n$`)
	return found
})

// LineNames returns the names of the patterns that match each line of a log. Exactly one must.
func LineNames(t testing.TB, log string) (names []string) {
	for line := range strings.Lines(log) {
		var matching []string
		for name, pattern := range patterns() {
			if pattern.MatchString(line) {
				matching = append(matching, name)
			}
		}
		assert.Len(t, matching, 1, line)
		names = append(names, matching...)
	}
	return names
}

// These events take a relay or a member that misbehaves, or a broken disk.
func TestRareEventsHaveTheGamesLines(t *testing.T) {
	hostile := progress.Member{
		ID: 2, Status: identity.Identified, Key: 7, Name: "coop_accept = 1a2b3c4d", SignsRules: true, Removed: true,
		Accepted: true, AcceptedAs: 3, AcceptedName: "x (member 1) is away", Renamed: true,
	}
	offer := progress.Offer{
		State: progress.OfferPending, Number: 1, Members: []progress.Member{hostile}, Rules: message.DefaultModes(), Signer: 7,
		Disagree: true, MarkMoved: true,
	}
	refused := player.Sync{Event: progress.Refused{Member: 2, Hash: 9, Why: progress.AboveLimit, Strikes: 1}}
	disputed := player.Sync{Event: progress.Disputed{Member: 2}}
	for want, events := range map[string][]player.Event{
		"offer number mark-moved disagree": {player.Offered{Offer: offer}, player.Offered{Offer: offer}},
		"no-rules":                         {player.Offered{Offer: progress.Offer{State: progress.NoOffer, Disagree: true}}},
		"key-moved":                        {player.Sync{Event: progress.KeyMoved{Member: hostile}}},
		"second-key":                       {disputed, disputed},
		"own-key":                          {player.Sync{Event: progress.OwnKeyPresented{Member: 2}}},
		"t-refused t-refused refused":      {refused, refused},
		"ignored":                          {player.Sync{Event: progress.Ignored{Member: 2}}},
		"t-record": {player.Sync{Event: progress.EntrySent{
			To: wire.Everyone, Contributor: 1, Entry: message.Record{Category: message.Keys, Base: -1},
		}}},
		"key-bad key-bad key-unwritten": {
			player.KeyFailed{Place: "a\nb/c.key", Err: profile.ErrDamaged}, player.KeyFailed{Err: fs.ErrPermission},
			player.KeyFailed{Writing: true, Err: errors.New("two\nlines")},
		},
		"displaced":  {player.Session{Event: session.RejoinBegan{Why: session.Displaced}}},
		"join-limit": {player.Session{Event: session.Waiting{Reason: wire.NetworkLimit}}},
	} {
		var log strings.Builder
		j := newJournal(&log, true)
		for _, event := range events {
			j.event(event)
		}
		j.sumUpValues()
		assert.Equal(t, want, strings.Join(LineNames(t, log.String()), " "))
	}
}
