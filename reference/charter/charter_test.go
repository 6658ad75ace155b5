package charter_test

import (
	"slices"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
)

func forAll[Input any](t *testing.T, keys int, property func(Input)) {
	f := fuzz.NewWithSeed(1).NilChance(0.1).NumElements(0, 40).Funcs(
		func(m *message.Mode, c fuzz.Continue) { *m = message.Mode(c.Intn(4)) },
		func(key *message.KeyID, c fuzz.Continue) { *key = message.KeyID(1 + c.Intn(keys)) },
	)
	for i := 0; i < 1000 && !t.Failed(); i++ {
		var input Input
		f.Fuzz(&input)
		property(input)
	}
}

func TestPropertyCorrectedRulesAreValidAndStayAsTheyAre(t *testing.T) {
	forAll(t, 1, func(modes message.Modes) {
		got := charter.Correct(modes)
		assert.Equal(t, got, charter.Correct(got))
		for category := range message.Categories {
			assert.True(t, charter.Allows(category, got[category]))
		}
		if got[message.Progress] == message.Own {
			assert.Equal(t, message.Own, got[message.Keys])
		} else {
			assert.NotContains(t, got[:message.Keys], message.Own)
		}
	})
}

func TestWhoseRulesCount(t *testing.T) {
	const own, mira, dag = 1, 2, 3
	type keys = []message.KeyID
	for name, c := range map[string]struct {
		charter.Situation
		want message.KeyID
	}{
		"the accepted signer, whatever else": {charter.Situation{Pinned: mira, MadeRoom: true, Waiting: true, Carried: keys{dag}}, mira},
		"its own in a room that it made":     {charter.Situation{Own: own, MadeRoom: true, Carried: keys{dag}}, own},
		"none before all have had their say": {charter.Situation{Waiting: true, OtherMarked: true, MarkedKey: mira}, 0},
		"the marked maker":                   {charter.Situation{OtherMarked: true, MarkedKey: mira, Carried: keys{mira}}, mira},
		"but not against a member":           {charter.Situation{OtherMarked: true, MarkedKey: mira, Carried: keys{mira, dag}}, 0},
		"the one that all carry":             {charter.Situation{Carried: keys{mira}}, mira},
		"none of two":                        {charter.Situation{InForce: mira, Carried: keys{mira, dag}}, 0},
		"the first, with no maker":           {charter.Situation{InForce: mira, Carried: keys{dag}}, mira},
	} {
		assert.Equal(t, c.want, c.Trusted(), name)
	}
	assert.True(t, charter.Situation{InForce: mira, Carried: keys{dag}}.Disagree())
	assert.False(t, charter.Situation{InForce: mira, Carried: keys{mira}}.Disagree())
}

type deed struct {
	Do    uint8
	Key   message.KeyID
	Modes message.Modes
}

// sign gives each charter a signature of its own. The book checks none.
func sign(book *charter.Book, d *charter.Draft) {
	d.Signature = eddsa.Signature(blake2b.Sum512(d.Append(nil)))
	book.Adopt(&d.Charter)
}

func history(deeds []deed) (book *charter.Book, removed []message.KeyID) {
	book = charter.NewBook()
	sign(book, book.Draft(message.DefaultModes()))
	for _, deed := range deeds {
		d := book.Draft(deed.Modes)
		switch {
		case deed.Do < 16:
			d.ResetPools()
		case deed.Do < 128:
			d.Remove(deed.Key)
			removed = append(removed, deed.Key)
		default:
			d.Admit(deed.Key, deed.Key+1, deed.Key+2)
		}
		sign(book, d)
	}
	return book, removed
}

func TestPropertyAMakersChartersFitTheWireAndNoRemovalIsUndone(t *testing.T) {
	forAll(t, 60, func(deeds []deed) {
		book, removed := history(deeds)
		c := book.InForce
		assert.EqualValues(t, 1+len(deeds), c.Epoch)
		assert.LessOrEqual(t, len(c.Admitted), message.MaxAdmitted)
		assert.LessOrEqual(t, len(c.Removed), message.MaxRemoved)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(c.Admitted))), len(c.Admitted))
		assert.False(t, slices.ContainsFunc(removed, func(key message.KeyID) bool { return !book.Removed(key) || book.Lists(key) }))
		assert.False(t, book.Draft(c.Modes).IsNews())
	})
}

func TestPropertyOneMendingEndsASplit(t *testing.T) {
	splits := 0
	forAll(t, 60, func(starts [2][]deed) {
		now, _ := history(starts[0])
		before, _ := history(starts[1])
		other := before.InForce
		if !now.Outdates(other) || !now.Splits(other) {
			return
		}
		splits++
		d := now.Draft(now.Modes)
		d.Mend(other)
		sign(now, d)
		assert.False(t, now.Splits(other) || before.Outdates(now.InForce))
		assert.GreaterOrEqual(t, now.InForce.PoolsEpoch, other.PoolsEpoch)
		assert.False(t, slices.ContainsFunc(other.Removed, func(key message.KeyID) bool { return !now.Removed(key) }))
	})
	assert.Greater(t, splits, 100)
}

func TestAnotherSignersRemovalsGoWithItsCharter(t *testing.T) {
	book := charter.NewBook()
	book.Adopt(&message.Charter{Epoch: 9, Maker: eddsa.PublicKey{1}, Removed: []message.KeyID{7}})
	assert.True(t, book.Removed(7))
	book.Adopt(&message.Charter{Epoch: 1, Maker: eddsa.PublicKey{2}, Admitted: []message.KeyID{7}})
	assert.True(t, book.Admits(7))
}
