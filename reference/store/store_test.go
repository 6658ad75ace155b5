package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/store"
)

const (
	flags, limit              = 12, 5
	counter      message.Hash = 100
)

func newStore(t *testing.T) *store.Store {
	rows := []message.Row{{Hash: counter, Category: message.Keys, IsCount: true, Limit: 15}}
	for hash := range message.Hash(flags) {
		rows = append(rows, message.Row{Hash: hash, Category: message.Category(hash % 4), IsCount: true, Limit: limit})
	}
	table, err := store.NewTable(1, rows)
	require.NoError(t, err)
	return store.New(table)
}

func writes(s *store.Store, modes message.Modes) (all []message.Flag) {
	for flag, ok := s.NextWrite(modes); ok; flag, ok = s.NextWrite(modes) {
		all = append(all, flag)
	}
	return all
}

type step struct {
	Do, Flag, Value, Key, Sequence uint8
	Signature                      eddsa.Signature
	Own                            [message.Categories]bool
}

func (s step) record() message.Record {
	return message.Record{
		Category: message.Keys, Hash: counter, Key: eddsa.PublicKey{s.Key % 4}, Sequence: message.RecordSequence(s.Sequence % 3), Signature: s.Signature,
	}
}

func (s step) modes() message.Modes {
	modes := message.DefaultModes()
	for category, own := range s.Own {
		if own {
			modes[category] = message.Own
		}
	}
	return modes
}

func forAllSteps(t *testing.T, property func(steps []step)) {
	f := fuzz.NewWithSeed(1).NilChance(0).NumElements(1, 60)
	for i := 0; i < 200 && !t.Failed(); i++ {
		var steps []step
		f.Fuzz(&steps)
		property(steps)
	}
}

func TestPropertyTheSumsAreThoseOfTheEntriesAndNoWriteLowersASave(t *testing.T) {
	forAllSteps(t, func(steps []step) {
		s, save := newStore(t), map[message.Hash]message.Value{}
		for _, step := range steps {
			hash, value := message.Hash(step.Flag%flags), message.Value(step.Value%(limit+1))
			switch step.Do % 8 {
			case 0, 1:
				s.Merge(hash, value)
			case 2, 3:
				save[hash] = value + 1 // may be above the limit
				s.Report(hash, value+1)
			case 4:
				s.Put(step.record())
			case 5:
				s.KeepRecords(func(key message.KeyID, _ message.PoolsEpoch) bool { return key != message.IDOf(step.record().Key) })
			case 6:
				s.ForgetMerged()
			default:
				s.Review()
				for _, write := range writes(s, step.modes()) {
					assert.Greater(t, write.Value, save[write.Hash])
					assert.Equal(t, message.Shared, step.modes()[write.Category])
					save[write.Hash] = write.Value
				}
			}
			var sums message.Sums
			for section := range message.SectionIndex(message.Sections) {
				for _, entry := range s.Entries(section, step.modes()) {
					sums[entry.Section()] += entry.Sum()
				}
			}
			assert.Equal(t, sums, s.Sums(step.modes()))
			assert.GreaterOrEqual(t, s.Flag(hash).Value, min(save[hash], limit))
			assert.LessOrEqual(t, s.Flag(hash).Value, message.Value(limit))
		}
	})
}

func TestPropertyTheOrderOfArrivalAndRepeatsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	merged := func(steps []step) message.Sums {
		s := newStore(t)
		for _, step := range steps {
			s.Merge(message.Hash(step.Flag%flags), message.Value(step.Value%(limit+1)))
			if s.IsNewer(step.record(), 0) {
				s.Put(step.record())
			}
		}
		return s.Sums(message.DefaultModes())
	}
	forAllSteps(t, func(steps []step) {
		shuffled := slices.Repeat(steps, 2)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		assert.Equal(t, merged(steps), merged(shuffled))
	})
}

func TestAFlagThatTheGameClearedComesBackOnlyWhenItRises(t *testing.T) {
	s, modes := newStore(t), message.DefaultModes()
	s.Merge(1, 2)
	assert.Len(t, writes(s, modes), 1)
	s.Report(1, 0)
	s.Review()
	assert.Empty(t, writes(s, modes))
	s.Merge(1, 3)
	assert.Equal(t, []message.Flag{{Category: message.Items, Hash: 1, Value: 3}}, writes(s, modes))
}
