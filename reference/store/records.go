package store

import (
	"bytes"
	"iter"
	"slices"

	"example.com/coopspec/reference/message"
)

// record keeps what would cost a hash at each use.
type record struct {
	message.Record
	key     message.KeyID
	section message.SectionIndex
	sum     message.Sum
}

// Records yields the records of one pool, one for each key.
func (s *Store) Records(hash message.Hash) iter.Seq2[message.KeyID, message.Record] {
	return func(yield func(message.KeyID, message.Record) bool) {
		for _, r := range s.records[hash] {
			if !yield(r.key, r.Record) {
				return
			}
		}
	}
}

// Record returns one key's record of a pool.
func (s *Store) Record(hash message.Hash, key message.KeyID) (message.Record, bool) {
	for holder, r := range s.Records(hash) {
		if holder == key {
			return r, true
		}
	}
	return message.Record{}, false
}

// IsNewer reports whether r would replace what is held of its key. Of two with one sequence, all games keep the
// greater signature, but the key's holder keeps its own. Rule merge.records.
func (s *Store) IsNewer(r message.Record, own message.KeyID) bool {
	i := s.find(r)
	if i < 0 {
		return true
	}
	held := s.records[r.Hash][i]
	if r.Sequence != held.Sequence {
		return r.Sequence > held.Sequence
	}
	return held.key != own && bytes.Compare(r.Signature[:], held.Signature[:]) > 0
}

func (s *Store) find(r message.Record) int {
	return slices.IndexFunc(s.records[r.Hash], func(held record) bool { return held.Key == r.Key })
}

// Put stores a record in place of its key's earlier one.
func (s *Store) Put(r message.Record) {
	stored := record{r, message.IDOf(r.Key), r.Section(), r.Sum()}
	s.sums[r.Category][stored.section] += stored.sum
	if i := s.find(r); i >= 0 {
		s.sums[r.Category][stored.section] -= s.records[r.Hash][i].sum
		s.records[r.Hash][i] = stored
	} else {
		s.records[r.Hash] = append(s.records[r.Hash], stored)
	}
}

// KeepRecords deletes the records for which keep is false.
func (s *Store) KeepRecords(keep func(message.KeyID, message.PoolsEpoch) bool) {
	for hash, records := range s.records {
		s.records[hash] = slices.DeleteFunc(records, func(r record) bool {
			gone := !keep(r.key, r.PoolsEpoch)
			if gone {
				s.sums[r.Category][r.section] -= r.sum
			}
			return gone
		})
	}
}
