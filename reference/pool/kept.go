package pool

import (
	"errors"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
)

// Kept is what a game keeps of one room's pools for its next start. Without it, a restarted game would claim as its
// own the keys that the others still count as found. It holds signing keys, so it is for its owner alone.
// Rule pool.restart.
type Kept struct {
	Schema  message.Schema
	Charter message.Charter
	Removed []message.KeyID
	Counted []message.KeyID // for counting only: the next start has accepted nobody
	Seeds   []eddsa.Seed    // of the game's own keys
	Records []message.Record
	Pools   map[message.Hash]Memory
}

// Check refuses a memory that no game could have.
func (m Memory) Check() error {
	switch {
	case len(m.Joins) > MaxJoins:
		return errors.New("too many joins")
	case m.LeastBase != bounded(m.LeastBase), m.Payment < 0, m.Payment > MaxJoins*Max:
		return errors.New("a base or a payment out of range")
	case slices.ContainsFunc(m.Joins, func(j Join) bool { return j.Count < 0 || j.Count > maxCount || !j.Seen.possible() }):
		return errors.New("a join out of range")
	}
	for _, move := range m.Moves {
		if !move.Last.possible() {
			return errors.New("a moved record out of range")
		}
	}
	return nil
}

const maxCount = Amount(^message.Value(0))

func (shares Shares) possible() bool {
	return !slices.ContainsFunc(shares, func(s Share) bool { return !s.InBounds() })
}
