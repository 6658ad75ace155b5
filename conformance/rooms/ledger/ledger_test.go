package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/rooms/ledger"
)

const miraKey, dagKey ledger.Key = 1, 2

var both = []ledger.Key{miraKey, dagKey}

type room struct {
	ledger.Ledger
	mira, dag *ledger.Player
}

// drained has Mira bring 4 keys, and Dag spend 3 of them.
func drained(t *testing.T) *room {
	r := &room{}
	r.mira, r.dag = r.Add("Mira"), r.Add("Dag")
	r.mira.Loads(4)
	for i, p := range []*ledger.Player{r.mira, r.dag} {
		p.Enters(both[i])
		p.Adopts(ledger.Rules{Admitted: both})
		p.Accepts(both)
		p.Joins()
	}
	require.Empty(t, r.show(4, 4))
	r.dag.Plays(-3)
	return r
}

// show returns the promise that these counts of Mira's and Dag's would break.
func (r *room) show(counts ...int) ledger.Promise {
	var saves []ledger.Save
	for i, p := range []*ledger.Player{r.mira, r.dag}[:len(counts)] {
		if b := p.Counts(counts[i]); b != nil {
			return b.Promise
		}
		saves = append(saves, ledger.Save{Player: p})
	}
	if b := r.Rest(saves); b != nil {
		return b.Promise
	}
	return ""
}

func TestOnlyTheRightCountPasses(t *testing.T) {
	r := drained(t)
	assert.Empty(t, r.show(1, 1))
	assert.Equal(t, ledger.NoKeyLost, r.show(1, 0))
	assert.Equal(t, ledger.NoKeyMade, r.show(2, 2))
}

func TestARemovalMustGiveBackWhatWasTakenEvenByALiar(t *testing.T) {
	r := drained(t)
	r.dag.Lies()
	require.Empty(t, r.show(9, 9))
	r.mira.Adopts(ledger.Rules{Admitted: both[:1], Removed: both[1:]})
	assert.Equal(t, ledger.NoKeyLost, r.show(1))
	assert.Empty(t, r.show(4))
}

func TestARaceHasSeveralOutcomesButAllMustSeeTheSame(t *testing.T) {
	r := drained(t)
	r.mira.Loads(3)
	r.mira.Joins() // before or after she heard of his spend
	assert.Empty(t, r.show(1, 1))
	assert.Empty(t, r.show(3, 3))
	assert.Equal(t, ledger.EqualPools, r.show(1, 3))
	assert.Equal(t, ledger.NoKeyMade, r.show(4, 4))
}

func TestNothingMayComeFromAStranger(t *testing.T) {
	r := drained(t)
	stranger := r.Add("Eve")
	stranger.Enters(3)
	stranger.Opens(7)
	require.NotNil(t, r.mira.Given(7))
	r.dag.Accepts([]ledger.Key{3})
	assert.Nil(t, r.mira.Given(7), "acceptance of flags is passed along")

	r.dag.Loads(0)
	assert.Equal(t, ledger.OnlyAccepted, r.show(1, 1))
}

func TestFlagsMustArrive(t *testing.T) {
	r := drained(t)
	require.Empty(t, r.show(1, 1))
	breach := r.Rest([]ledger.Save{{Player: r.mira, Flags: map[ledger.Flag]bool{7: true}}, {Player: r.dag}})
	assert.EqualError(t, breach, "a flag reaches everyone who accepted its holder, but Dag has other flags than Mira")
}
