package pool_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

const (
	mira message.KeyID = iota + 101
	tomas
	dag
	ines
	tomasAgain

	keyLimit = 15
)

func share(key message.KeyID, base, gains, spends pool.Amount) pool.Share {
	return pool.Share{Key: key, Base: base, Gains: gains, Spends: spends}
}

// side is Ines's game and one pool. She counts everyone but those in strangers.
type side struct {
	*pool.Pool
	stored             pool.Shares
	sequences          map[message.KeyID]message.RecordSequence
	removed, strangers []message.KeyID
}

func newSide(others ...pool.Share) *side {
	return &side{Pool: pool.New(keyLimit), stored: slices.Clone(others), sequences: map[message.KeyID]message.RecordSequence{}}
}

func (s *side) room() pool.Room {
	return pool.Room{Own: ines, Stored: s.stored, Trust: pool.Trust{
		Counts:  func(key message.KeyID) bool { return !slices.Contains(s.strangers, key) },
		Removed: func(key message.KeyID) bool { return slices.Contains(s.removed, key) },
	}}
}

func (s *side) drop(key message.KeyID) {
	s.stored = slices.DeleteFunc(s.stored, func(held pool.Share) bool { return held.Key == key })
}

func (s *side) sign(own pool.Share, changed bool) {
	if changed {
		s.drop(own.Key)
		s.stored = append(s.stored, own)
	}
}

func (s *side) receive(share pool.Share, sequence message.RecordSequence) {
	s.Store(s.stored, share, sequence)
	s.sign(share, true)
	s.sequences[share.Key] = sequence
	s.Moves.Link([]message.KeyID{mira, tomas, dag, ines, tomasAgain}, func(key message.KeyID) message.RecordSequence { return s.sequences[key] })
	s.sign(s.ClaimAgain(s.room()))
}

func (s *side) join(count pool.Amount) { s.sign(s.Join(s.room(), count)) }

func (s *side) remove(key message.KeyID) {
	s.removed = append(s.removed, key)
	s.NoteRemoval()
	s.drop(key)
	s.sign(s.ClaimAgain(s.room()))
}

func (s *side) reset(admitted ...message.KeyID) {
	carry, signs := s.Reset(s.room(), pool.Reset{Pooled: true, Admits: func(key message.KeyID) bool { return slices.Contains(admitted, key) }})
	s.stored = nil
	s.sign(carry, signs)
}

func (s *side) own() pool.Share {
	own, _ := s.stored.Of(ines)
	return own
}

func (s *side) value() pool.Amount { return s.Value(s.room()) }

func TestValue(t *testing.T) {
	for name, c := range map[string]struct {
		shares             pool.Shares
		limit, value, show pool.Amount
	}{
		"no records":                          {nil, 15, 0, 0},
		"counts are not added":                {pool.Shares{share(mira, 2, 0, 0), share(dag, 5, 0, 0)}, 15, 5, 5},
		"gains and spends are":                {pool.Shares{share(mira, 2, 1, 3), share(dag, 0, 4, 0)}, 15, 4, 4},
		"both use the last key":               {pool.Shares{share(mira, 1, 0, 1), share(dag, 0, 0, 1)}, 15, -1, 0},
		"a base below zero":                   {pool.Shares{share(mira, -5, 2, 0)}, 15, 2, 2},
		"spends beyond what entered":          {pool.Shares{share(mira, 3, 0, 0), share(dag, 0, 0, pool.Max)}, 15, 0, 0},
		"spends beyond the gains and limit":   {pool.Shares{share(mira, 900, 500, 0), share(dag, 0, 0, 1300)}, 999, 401, 401},
		"more than the counter can ever show": {pool.Shares{share(mira, 3, 20, 0)}, 15, 23, 15},
	} {
		assert.Equal(t, c.value, c.shares.Value(c.limit), name)
		assert.Equal(t, c.show, pool.Shown(c.value, c.limit, 0), name)
	}
}

func TestInteropPoolValues(t *testing.T) {
	const name = "sync-known-answers.json"
	root := os.Getenv("COOPSPEC_INTEROP")
	content, err := os.ReadFile(filepath.Join(root, name))
	if root == "" || os.IsNotExist(err) {
		t.Skip("COOPSPEC_INTEROP names no folder with " + name)
	}
	require.NoError(t, err)
	t.Run(name, func(t *testing.T) {
		var known struct {
			Pools []struct {
				Limit, Value, Entered pool.Amount
				Highest               pool.Amount `json:"highest_base"`
				Records               []struct{ Base, Gain, Spend pool.Amount }
			} `json:"pool_values"`
		}
		require.NoError(t, json.Unmarshal(content, &known))
		for _, want := range known.Pools {
			var shares pool.Shares
			for i, r := range want.Records {
				shares = append(shares, share(message.KeyID(i+1), r.Base, r.Gain, r.Spend))
			}
			assert.Equal(t, []pool.Amount{want.Highest, want.Entered, want.Value},
				[]pool.Amount{shares.Highest(), shares.Entered(), shares.Value(want.Limit)}, "%v", shares)
		}
	})
}

func TestAClaimIsMadeAgainWithoutTheRemoved(t *testing.T) {
	for name, c := range map[string]struct {
		mira, dag     pool.Share
		count         pool.Amount
		before, after pool.Share
	}{
		"his gains":  {share(mira, 1, 0, 0), share(dag, 0, 6, 0), 4, share(ines, -2, 0, 0), share(ines, 4, 0, 0)},
		"his spends": {share(mira, 4, 0, 0), share(dag, 0, 0, 3), 3, share(ines, 6, 0, 0), share(ines, 3, 0, 0)},
		"his debt":   {share(mira, 3, 0, 3), share(dag, 0, 0, 3), 2, share(ines, -pool.Max, 2, 0), share(ines, 5, 0, 0)},
	} {
		s := newSide(c.mira, c.dag)
		s.join(c.count)
		assert.Equal(t, c.before, s.own(), name)
		s.remove(dag)
		assert.Equal(t, c.after, s.own(), name)
	}
}

func TestTheNinthJoinFreezesTheSecond(t *testing.T) {
	for joins, want := range map[int]pool.Amount{8: 4, 9: 7} {
		s := newSide(share(mira, 4, 0, 0))
		s.join(0)
		s.receive(share(dag, 0, 0, 4), 1)
		s.join(3)
		for range joins - 2 {
			s.join(0)
		}
		s.remove(dag)
		assert.Equal(t, want, s.value(), "%d joins", joins)
	}
}

func TestAResetCarriesWhatTheAdmittedHold(t *testing.T) {
	drained := []pool.Share{share(mira, 4, 0, 0), share(dag, 0, 0, 3)}
	s := newSide(drained...)
	s.reset(mira, ines)
	assert.Equal(t, share(ines, 4, 0, 0), s.own(), "without the drainer")

	s = newSide(drained...)
	s.reset(mira, dag, ines)
	assert.Equal(t, share(ines, 1, 0, 0), s.own(), "with him")

	s = newSide(drained...)
	s.reset(mira)
	assert.Empty(t, s.stored, "she is not admitted, so she signs nothing")
	s.receive(share(mira, 4, 0, 3), 1)
	s.reset(mira)
	s.join(0)
	assert.Equal(t, share(ines, 4, 0, 0), s.own(), "the larger of two carries")
}

func TestAMovedShareCountsOnceWhicheverRecordHasArrived(t *testing.T) {
	for _, strangers := range [][]message.KeyID{nil, {tomasAgain}} {
		s := newSide(share(mira, 1, 0, 0), share(tomas, 0, 3, 0))
		s.strangers = strangers
		s.join(4)
		s.receive(share(tomas, 0, 0, 0), pool.ClosingSequence(tomasAgain))
		assert.EqualValues(t, 4, s.value())
		s.receive(share(tomasAgain, 1, 3, 0), pool.OpeningSequence(tomas, tomasAgain))
		assert.EqualValues(t, 4, s.value())
		s.remove(tomasAgain)
		assert.Equal(t, share(ines, 4, 0, 0), s.own(), "her claim is made without his earlier key too")
	}
}

func TestNamingAnHeirWhoHasNotAgreedGainsAKeyNothing(t *testing.T) {
	s := newSide(share(mira, 4, 0, 0), share(dag, 0, 0, 3))
	s.strangers = []message.KeyID{dag}
	s.join(4)
	s.receive(share(dag, 0, 0, 0), pool.ClosingSequence(tomas))
	assert.EqualValues(t, 4, s.value(), "a stranger stays uncounted")
	s.receive(share(tomas, 0, 3, 3), 1)
	assert.EqualValues(t, 4, s.value())

	s = newSide(share(mira, 1, 0, 0), share(dag, 0, 6, 0))
	s.join(4)
	s.receive(share(dag, 0, 0, 0), pool.ClosingSequence(tomas))
	s.receive(share(tomas, 0, 6, 6), 1)
	s.remove(dag)
	assert.EqualValues(t, 4, s.value(), "a removal still gives her keys back")
}

func TestHeirsInACircleEndNowhere(t *testing.T) {
	s := newSide(share(mira, 2, 0, 0), share(tomas, 0, 1, 0), share(dag, 0, 1, 0))
	s.receive(share(tomas, 0, 0, 0), pool.ClosingSequence(dag))
	s.receive(share(dag, 0, 0, 0), pool.ClosingSequence(tomas))
	assert.EqualValues(t, 2, s.value())
}

type drawn struct {
	Mira, Tomas, Dag pool.Share
	Counts           [4]pool.Amount
}

func forAllPools(t *testing.T, property func(d drawn)) {
	f := fuzz.NewWithSeed(1).Funcs(func(a *pool.Amount, c fuzz.Continue) { *a = pool.Amount(c.Intn(12)) })
	for i := 0; i < 3000 && !t.Failed(); i++ {
		var d drawn
		f.Fuzz(&d)
		d.Mira.Key, d.Tomas.Key, d.Dag.Key, d.Dag.Base = mira, tomas, dag, d.Dag.Base-4
		property(d)
	}
}

func TestPropertyAJoinRaisesThePoolToItsCountAndNoFurther(t *testing.T) {
	forAllPools(t, func(d drawn) {
		s := newSide(d.Mira, d.Tomas, d.Dag)
		before, entered := s.value(), s.stored.Entered()
		s.join(d.Counts[0])
		switch overspent := max(d.Mira.Spends, d.Tomas.Spends, d.Dag.Spends) > entered; {
		case overspent: // what the join brings is charged to those spends first
			assert.LessOrEqual(t, s.value(), max(before, d.Counts[0]), "%+v", d)
		case before < 0:
			assert.Equal(t, before+d.Counts[0], s.value(), "%+v", d)
		default:
			assert.Equal(t, max(before, d.Counts[0]), s.value(), "%+v", d)
		}
	})
}

func TestPropertyARemovalIsAsIfTheKeyHadNeverBeenThere(t *testing.T) {
	forAllPools(t, func(d drawn) {
		with, without := newSide(d.Mira, d.Tomas, d.Dag), newSide(d.Mira, d.Tomas)
		for _, s := range []*side{with, without} {
			s.join(d.Counts[0])
			s.sign(s.Report(s.own(), d.Counts[1]))
		}
		with.remove(dag)
		assert.Equal(t, without.own(), with.own(), "%+v", d)
	})
}

func TestPropertyAWriteIsNeitherAGainNorASpend(t *testing.T) {
	forAllPools(t, func(d drawn) {
		s := newSide(d.Mira, d.Tomas, d.Dag)
		s.SetCapacity(d.Counts[2])
		s.join(d.Counts[0])
		count, _ := s.Write(s.room())
		_, changed := s.Report(s.own(), count)
		_, again := s.Write(s.room())
		assert.False(t, changed || again, "%+v", d)
		assert.True(t, count >= 0 && count <= keyLimit && (d.Counts[2] == 0 || count <= d.Counts[2]), "%+v", d)
	})
}

func TestPropertyEveryShareThatIsSignedIsInBounds(t *testing.T) {
	forAllPools(t, func(d drawn) {
		s := newSide(share(mira, pool.Max, pool.Max, d.Mira.Spends*pool.Max/11), share(dag, 0, d.Dag.Gains*pool.Max/11, pool.Max))
		for i, count := range d.Counts {
			if count *= 1 << 27; i%2 == 0 {
				s.join(count)
			} else {
				s.sign(s.Report(s.own(), count))
			}
			assert.True(t, s.own().InBounds(), "%+v", d)
		}
		require.NoError(t, s.Check())
		s.reset(mira, dag, ines)
		assert.True(t, s.own().InBounds(), "%+v", d)
	})
}
