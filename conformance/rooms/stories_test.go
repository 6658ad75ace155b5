package rooms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/conformance/rooms/ledger"
)

func does(who Person, action Action, keys int) Step {
	return Step{Action: action, Who: who, Keys: keys}
}
func enters(who Person) Step { return does(who, Enters, 0) }
func leaves(who Person) Step { return does(who, Leaves, 0) }

func hastily(step Step) Step {
	step.Haste = 30 * time.Millisecond
	return step
}

type outcomes map[string]struct {
	steps []Step
	keys  map[Person]int
}

func (stories outcomes) hold(t *testing.T) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			outcome := Play(Story{Steps: story.steps})
			require.Nil(t, outcome.Breach)
			assert.Equal(t, story.steps, outcome.Done)
			assert.Equal(t, story.keys, outcome.Keys)
		})
	}
}

func TestStoriesThatOnceBrokeAPromise(t *testing.T) {
	outcomes{
		"a crash right after a spend": {
			[]Step{does(Mira, LoadsNew, 4), hastily(does(Mira, Spends, 3)), does(Mira, Crashes, 0)},
			map[Person]int{Mira: 1},
		},
	}.hold(t)
}

// The ledger allows these, since they follow from the description's own arithmetic.
func TestWhatTheProtocolCannotPrevent(t *testing.T) {
	outcomes{
		"a player returns with keys that were spent meanwhile": {
			[]Step{does(Mira, LoadsNew, 3), enters(Tomas), leaves(Tomas), does(Mira, Spends, 3), enters(Tomas)},
			map[Person]int{Mira: 3, Tomas: 3},
		},
		"a newcomer does not count a spender who has left": {
			[]Step{does(Mira, LoadsNew, 3), enters(Tomas), does(Tomas, Spends, 3), leaves(Tomas), enters(Ines)},
			map[Person]int{Mira: 0, Ines: 3},
		},
		"a newcomer claims what a player who has left had found": {
			[]Step{enters(Tomas), does(Tomas, Finds, 3), leaves(Tomas), does(Ines, LoadsNew, 3), enters(Ines)},
			map[Person]int{Mira: 6, Ines: 3},
		},
		"a reset gives back what an honest player spent before leaving": {
			[]Step{does(Mira, LoadsNew, 3), enters(Tomas), does(Tomas, Spends, 3), leaves(Tomas), does(Mira, Resets, 0)},
			map[Person]int{Mira: 3},
		},
		"a reset after a drainer has left overfills the pool": {
			[]Step{
				does(Mira, LoadsNew, 4), enters(Dag), does(Dag, Spends, 3), does(Ines, LoadsNew, 3), enters(Ines),
				leaves(Dag), does(Mira, Resets, 0),
			},
			map[Person]int{Mira: 6, Ines: 6},
		},
		"another save's keys are lost in a pool that is in debt": {
			[]Step{
				does(Mira, LoadsNew, 1), enters(Tomas), hastily(does(Tomas, GoesDeaf, 0)), hastily(does(Mira, Spends, 1)),
				does(Tomas, Spends, 1), does(Tomas, LoadsNew, 3),
			},
			map[Person]int{Mira: 0, Tomas: 0},
		},
	}.hold(t)
}

func TestTheSameStoryHasTheSameOutcome(t *testing.T) {
	for seed := range uint64(5) {
		first := Play(Tell(seed))
		assert.Equal(t, first, Play(Tell(seed)))
	}
}

func TestAGameThatForgetsItsPoolsIsCaughtAndTheStoryShrinks(t *testing.T) {
	forgets := func(g *playertest.Game) { g.Profile.Kept = nil }
	for seed := range uint64(20) {
		story := Tell(seed)
		if breach := play(story, forgets).Breach; breach != nil && breach.Promise == ledger.NoKeyMade {
			short := shrinkBreach(story, forgets)
			assert.LessOrEqual(t, len(short.Steps), 6, short)
			assert.Nil(t, Play(short).Breach)
			return
		}
	}
	t.Fatal("the ledger saw no key made")
}
