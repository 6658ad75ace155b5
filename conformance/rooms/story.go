// Package rooms plays seeded stories in whole rooms of reference players, on a simulated network, and has a
// [ledger.Ledger] check what their saves hold. [Tell] makes a story, [Play] plays it, and [Shrink] shortens one that
// breaks a promise.
//
// The tests play a few hundred rooms. To play many, or one again by its seed:
//
//	go test ./conformance/rooms -run TestRooms -v -timeout 0 -rooms 20000
//	go test ./conformance/rooms -run TestRooms -v -rooms 1 -first 4711
package rooms

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/coopspec/reference/node/impair"
)

// Person is one of a story's players.
type Person int

// Mira makes the room. Nobody accepts the Stranger unasked.
const (
	Mira Person = iota
	Tomas
	Ines
	Dag
	Ada
	Ben
	Noor
	Olaf
	Stranger
)

func (p Person) String() string {
	return [...]string{"Mira", "Tomas", "Ines", "Dag", "Ada", "Ben", "Noor", "Olaf", "the stranger"}[p]
}

// Action is what happens in a step, in words that may name its {who}, {whom} and {keys}.
type Action string

// What players do. One who was removed or hostile restarts before entering again.
const (
	Enters    Action = "{who} enters"
	Finds     Action = "{who} finds {keys}"
	Spends    Action = "{who} spends {keys}"
	Reloads   Action = "{who} loads the same save again"
	LoadsNew  Action = "{who} loads another save, with {keys}"
	Leaves    Action = "{who} leaves"
	Restarts  Action = "{who} restarts and enters again"
	Crashes   Action = "{who} crashes and enters again"
	Dithers   Action = "{who} accepts nothing until the next rest"
	LetsIn    Action = "{who} accepts the stranger"
	Removes   Action = "Mira removes {whom}"
	Resets    Action = "Mira resets the pools"
	Visits    Action = "the stranger enters and finds {keys}"
	GoesDeaf  Action = "{who} receives nothing until the next rest"
	RelayDies Action = "the relay restarts"
)

// What a hostile member does, under its own key.
const (
	Drains       Action = "{who} empties the pool"
	Lies         Action = "{who} signs a record with wild numbers"
	SendsRubbish Action = "{who} sends {whom} bad flags and forged records"
)

// What a forger does, who knows the secret and sends from the relay's address.
const (
	ForgesSection  Action = "a forger sends {whom} a flag and a record in the name of {who}"
	ForgesRules    Action = "a forger sends {whom} its own rules in the name of {who}"
	ForgesIdentity Action = "a forger shows {whom} its own key in the seat of {who}"
	ForgesSums     Action = "a forger tells {whom} that {who} holds the same"
	ForgesRoster   Action = "a forger sends {whom} a roster without {who}"
	Replays        Action = "a forger sends {whom} old messages again"
)

var chances = []struct {
	Action
	weight int
}{
	{Finds, 40}, {Spends, 36}, {Enters, 30}, {Leaves, 10}, {Reloads, 6}, {LoadsNew, 6}, {Restarts, 10}, {Crashes, 3},
	{Removes, 6}, {Resets, 6}, {Dithers, 3}, {Visits, 3}, {LetsIn, 8}, {GoesDeaf, 2}, {RelayDies, 2},
	{Drains, 4}, {Lies, 2}, {SendsRubbish, 2},
	{ForgesSection, 2}, {ForgesRules, 2}, {ForgesIdentity, 1}, {ForgesSums, 2}, {ForgesRoster, 1}, {Replays, 2},
}

// Step is one action. One that is not possible when its turn comes is skipped, so any part of a story is a story.
type Step struct {
	Action    Action
	Who, Whom Person
	Keys      int
	// Haste is the time until the next step. At 0 the room comes to rest, and the ledger checks it.
	Haste time.Duration
}

func (s Step) String() string {
	words := strings.NewReplacer("{who}", s.Who.String(), "{whom}", s.Whom.String(), "{keys}", fmt.Sprint(s.Keys, " keys")).Replace(string(s.Action))
	if s.Haste > 0 {
		return fmt.Sprintf("%s, and %v later", words, s.Haste)
	}
	return words + "."
}

// Story starts with Mira in the room that she has made, and all saves empty. It ends with a rest.
type Story struct {
	Seed    uint64 // of the keys, and of the network's faults
	Network impair.Conditions
	Steps   []Step
}

func (s Story) String() string {
	lines := []string{fmt.Sprintf("Seed %d, on a network with %+v:", s.Seed, s.Network)}
	for _, step := range s.Steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "\n  ")
}

// Tell returns a seed's story. It has two to eight players.
func Tell(seed uint64) Story {
	t := teller{Rand: rand.New(rand.NewPCG(seed, 0))}
	t.players = 2 + t.IntN(7)
	story := Story{Seed: seed, Network: t.network()}
	for who := range Person(t.players) {
		story.Steps = append(story.Steps, Step{Action: LoadsNew, Who: who, Keys: t.IntN(5), Haste: time.Millisecond})
		if who != Mira && t.IntN(4) > 0 {
			story.Steps = append(story.Steps, t.step(Enters, who))
		}
	}
	for range 16 + t.IntN(61) {
		story.Steps = append(story.Steps, t.step(t.action(), t.person()))
	}
	return story
}

type teller struct {
	*rand.Rand
	players int
}

func (t teller) person() Person { return Person(t.IntN(t.players)) }

func (t teller) step(action Action, who Person) Step {
	hastes := []time.Duration{0, 0, 0, time.Millisecond, 30 * time.Millisecond, 300 * time.Millisecond, time.Second, 4 * time.Second}
	return Step{action, who, t.person(), 1 + t.IntN(3), hastes[t.IntN(len(hastes))]}
}

func (t teller) action() Action {
	sum := 0
	for _, c := range chances {
		sum += c.weight
	}
	left := t.IntN(sum)
	for i := 0; ; i++ {
		if left -= chances[i].weight; left < 0 {
			return chances[i].Action
		}
	}
}

// network has each fault in half of the rooms. A message meets it twice, on its way through the relay.
func (t teller) network() (c impair.Conditions) {
	chance := func(most int) impair.Chance { return impair.Chance(t.IntN(2)*(1+t.IntN(most))) / 100 }
	c.Loss, c.Repeat, c.Reorder = chance(20), chance(20), chance(20)
	c.Delay = time.Duration(t.IntN(2)*(1+t.IntN(100))) * time.Millisecond
	c.Jitter = c.Delay / 2
	return c
}
