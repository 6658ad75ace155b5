package pool

import (
	"maps"
	"slices"

	"example.com/coopspec/reference/message"
)

// A restarted game has a new key. It moves its earlier key's share into the new one's, and closes the earlier record:
// all zeros, under a sequence that names the heir. To a game that knows nothing of this, that is just a later record.

const closedBit message.RecordSequence = 1 << 31

// ClosingSequence returns the sequence of a record whose share has moved to heir. Rule pool.restart.
func ClosingSequence(heir message.KeyID) message.RecordSequence {
	return closedBit | message.RecordSequence(heir)
}

// Move is what a game knows of a closed record.
type Move struct {
	Sequence message.RecordSequence `json:"sequence"`
	Heir     message.KeyID          `json:"heir"` // 0 until a charter lists it
	Last     Shares                 `json:"last"` // the share before it was closed, if this game saw one
}

// Moves are those of one pool, by the key that was closed.
type Moves map[message.KeyID]Move

// Store notes that a share replaces the one in stored, and reports whether it closes a record.
func (p *Pool) Store(stored Shares, s Share, sequence message.RecordSequence) bool {
	move, wasClosed := p.Moves[s.Key]
	if s != (Share{Key: s.Key}) || sequence < closedBit {
		delete(p.Moves, s.Key)
		return false
	}
	if !wasClosed {
		move.Last = stored.where(func(last Share) bool { return last.Key == s.Key })
	}
	if p.Moves == nil {
		p.Moves = Moves{}
	}
	p.Moves[s.Key] = Move{Sequence: sequence, Last: move.Last}
	return true
}

// Name finds the heirs among the keys of a charter.
func (m Moves) Name(keys []message.KeyID) {
	for key, move := range m {
		i := slices.IndexFunc(keys, func(heir message.KeyID) bool { return heir != key && ClosingSequence(heir) == move.Sequence })
		if move.Heir == 0 && i >= 0 {
			move.Heir = keys[i]
			m[key] = move
		}
	}
}

// heirs returns the keys that a key's share has gone through, the latest last. A hostile circle ends at its start.
func (m Moves) heirs(key message.KeyID) (heirs []message.KeyID) {
	for heir := m[key].Heir; heir != 0 && heir != key && !slices.Contains(heirs, heir); heir = m[heir].Heir {
		heirs = append(heirs, heir)
	}
	return heirs
}

// lastOpen puts each moved share back, for a game that does not count its heir or lacks the heir's record.
func (m Moves) lastOpen(stored Shares) (open Shares) {
	for _, s := range stored {
		if move := m[s.Key]; move.Heir != 0 {
			open = append(open, move.Last...)
		} else {
			open = append(open, s)
		}
	}
	return open
}

// counted returns the shares that count. One that has moved is its heir's: it counts with the heir, goes with the
// heir's removal, and gives way to the heir's own share. Rule pool.counted. Rule pool.heir.
func (m Moves) counted(shares Shares, trust Trust) Shares {
	trusted := func(key message.KeyID) bool { return trust.Counts(key) && !trust.Removed(key) }
	eligible := shares.where(func(s Share) bool {
		heirs := m.heirs(s.Key)
		if len(heirs) > 0 && trust.Removed(heirs[len(heirs)-1]) {
			return false
		}
		return trusted(s.Key) || slices.ContainsFunc(heirs, trusted)
	})
	return eligible.where(func(s Share) bool {
		return !slices.ContainsFunc(m.heirs(s.Key), func(heir message.KeyID) bool {
			_, has := eligible.Of(heir)
			return has
		})
	})
}

// doubt forgets the move of a removed key unless the heir's record bears it out. Otherwise a drainer could outlast
// its removal, in the others' claims, by naming an heir who knows nothing of it. Rule pool.heir.
func (m Moves) doubt(stored Shares, removed func(message.KeyID) bool) {
	before := maps.Clone(m)
	maps.DeleteFunc(m, func(key message.KeyID, move Move) bool {
		last, _ := move.Last.Of(key)
		return removed(key) && !slices.ContainsFunc(before.heirs(key), func(heir message.KeyID) bool {
			now, has := stored.Of(heir)
			return has && now.Gains >= last.Gains && now.Spends >= last.Spends
		})
	})
}
