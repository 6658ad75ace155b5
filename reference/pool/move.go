package pool

import (
	"slices"

	"example.com/coopspec/reference/message"
)

// A restarted game has a new key, the heir, and moves its earlier key's share into the heir's. The two records name
// each other in their sequences, so that other games can follow. To one that does not, they are just later records.

const (
	closedBit message.RecordSequence = 1 << 31
	// heirStep is how many records an heir can sign before its sequence stops naming the earlier key.
	heirStep = 1 << 16
	// maxMoves keeps a maker who admits key after key from filling a game's memory.
	maxMoves = 256
)

// ClosingSequence returns that of the record of zeros which a key signs when its share moves. Rule pool.restart.
func ClosingSequence(heir message.KeyID) message.RecordSequence {
	return closedBit | message.RecordSequence(heir)
}

// OpeningSequence returns that of the heir's first record. Rule pool.restart.
func OpeningSequence(earlier, heir message.KeyID) message.RecordSequence {
	return message.RecordSequence(1+message.Mix(uint64(earlier^heir))%(1<<14)) * heirStep
}

// Move is what a game knows of a closed record.
type Move struct {
	Sequence message.RecordSequence `json:"sequence"`
	Heir     message.KeyID          `json:"heir"`   // 0 until a charter lists it
	Agreed   bool                   `json:"agreed"` // the heir's record names the closed key in return
	Last     Shares                 `json:"last"`   // the share before it was closed, if this game saw one
}

// Moves are those of one pool, by the key that was closed.
type Moves map[message.KeyID]Move

// Store notes that a record with this share and sequence replaces its key's in stored.
func (p *Pool) Store(stored Shares, s Share, sequence message.RecordSequence) {
	move, wasClosed := p.Moves[s.Key]
	delete(p.Moves, s.Key)
	if s != (Share{Key: s.Key}) || sequence < closedBit || len(p.Moves) >= maxMoves {
		return
	}
	if !wasClosed {
		move.Last = stored.where(func(last Share) bool { return last.Key == s.Key })
	}
	if move.Sequence != sequence {
		move = Move{Sequence: sequence, Last: move.Last}
	}
	if p.Moves == nil {
		p.Moves = Moves{}
	}
	p.Moves[s.Key] = move
}

// Link finds the heirs among a charter's keys, and their agreement in the sequences of their records. It reports
// whether it found anything new. Rule pool.heir.
func (m Moves) Link(keys []message.KeyID, sequenceOf func(message.KeyID) message.RecordSequence) (news bool) {
	for key, move := range m {
		i := slices.IndexFunc(keys, func(heir message.KeyID) bool { return heir != key && ClosingSequence(heir) == move.Sequence })
		if move.Heir == 0 && i >= 0 {
			move.Heir, news = keys[i], true
		}
		if move.Heir != 0 && !move.Agreed && sequenceOf(move.Heir)-OpeningSequence(key, move.Heir) < heirStep {
			move.Agreed, news = true, true
		}
		m[key] = move
	}
	return news
}

// heirs returns the keys that a key's share has gone through, the latest last, and how many of them in a row have
// agreed. A hostile circle ends where it meets itself.
func (m Moves) heirs(key message.KeyID) (heirs []message.KeyID, agreed int) {
	for move := m[key]; move.Heir != 0 && move.Heir != key && !slices.Contains(heirs, move.Heir); move = m[move.Heir] {
		if move.Agreed && agreed == len(heirs) {
			agreed++
		}
		heirs = append(heirs, move.Heir)
	}
	return heirs, agreed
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

// counted returns the shares that count. One that has moved gives way to its heir's. Rule pool.counted. Rule pool.heir.
func (m Moves) counted(shares Shares, trust Trust) Shares {
	trusted := shares.where(func(s Share) bool { return m.trusted(s.Key, trust) })
	return trusted.where(func(s Share) bool {
		heirs, _ := m.heirs(s.Key)
		return !slices.ContainsFunc(trusted, func(other Share) bool { return slices.Contains(heirs, other.Key) })
	})
}

// trusted has a moved share go with its heir's removal. It counts for the heir's sake only if the heir has agreed, or
// any stranger could name one. Rule pool.heir.
func (m Moves) trusted(key message.KeyID, trust Trust) bool {
	heirs, agreed := m.heirs(key)
	if len(heirs) > 0 && trust.Removed(heirs[len(heirs)-1]) {
		return false
	}
	return trust.holds(key) || slices.ContainsFunc(heirs[:agreed], trust.holds)
}
