package pool

import (
	"slices"

	"example.com/coopspec/reference/message"
)

// Trust says whose shares count in one game. Rule pool.counted.
type Trust struct {
	Counts  func(message.KeyID) bool // its own key, and those that its player accepted
	Removed func(message.KeyID) bool
}

func (t Trust) holds(key message.KeyID) bool { return t.Counts(key) && !t.Removed(key) }

// Room is what a game holds of one pool at this moment.
type Room struct {
	Own     message.KeyID
	Earlier []message.KeyID // its own keys from before a restart
	Stored  Shares          // of all admitted keys
	Trust
}

// Pool is one game's side of one pooled counter.
type Pool struct {
	Memory
	limit    Amount
	capacity Amount

	joined   bool
	expected Amount // the count that was last reported or written
	carry    Amount // from a reset, and not signed yet

	lowering bool   // a removal has come since the game last showed the pool
	surplus  Amount // what the game still holds of a removed player's, when a reset came first
}

// New returns a pool that is not joined, of a counter with this highest value.
func New(limit Amount) *Pool { return &Pool{limit: limit} }

// Joined reports whether the game's count is the pool's. Until then it is the game's own.
func (p *Pool) Joined() bool { return p.joined }

// Counted returns the shares that make up the pool for this game.
func (p *Pool) Counted(r Room) Shares { return p.Moves.counted(p.Moves.lastOpen(r.Stored), r.Trust) }

// Value returns what the pool holds for this game.
func (p *Pool) Value(r Room) Amount { return p.Counted(r).Value(p.limit) }

// Join enters the pool with the game's count. It returns the own share, and whether that must be signed.
// The earlier keys' shares are now in it, so their records must be closed. Rule pool.claim. Rule pool.restart.
func (p *Pool) Join(r Room, count Amount) (Share, bool) {
	held, has := r.Stored.Of(r.Own)
	own, inherits := held, false
	for _, earlier := range p.Unmoved(r) {
		if !has && !inherits {
			own.Base = earlier.Base
		}
		own, inherits = own.plus(earlier), true
	}
	first := !has && !inherits
	if first || len(p.Joins) == 0 {
		p.Joins, p.Payment, p.LeastBase = nil, 0, p.leastBase(own, first)
	}
	p.remember(Join{Count: max(count-p.surplus, 0), Seen: p.Moves.lastOpen(r.Stored), First: first}, r.Trust)
	p.joined, p.expected, p.carry, p.surplus = true, count, 0, 0

	own, payments := p.claimed(own, r.Trust)
	if has && own == held {
		return own, false
	}
	p.Payment = payments
	return own, true
}

func (p *Pool) leastBase(own Share, first bool) Amount {
	switch {
	case !first:
		return own.Base
	case p.carry > 0:
		return p.carry
	}
	return -Max
}

// Unmoved returns the shares of the game's earlier keys that its next join takes over.
func (p *Pool) Unmoved(r Room) Shares {
	return r.Stored.where(func(s Share) bool {
		_, moved := p.Moves[s.Key]
		return !moved && slices.Contains(r.Earlier, s.Key)
	})
}

// Report takes the count of a joined pool from the game. It returns the own share, and whether that must be signed.
// Rule pool.own-record.
func (p *Pool) Report(own Share, count Amount) (Share, bool) {
	change := count - p.expected
	p.expected = count
	next := own.plus(Share{Base: own.Base, Gains: max(change, 0), Spends: max(-change, 0)})
	return next, next != own
}

func (s Share) plus(other Share) Share {
	return Share{s.Key, max(s.Base, other.Base), bounded(s.Gains + other.Gains), bounded(s.Spends + other.Spends)}
}

// SetCapacity says how much the game can show; 0 for as much as the counter's limit.
func (p *Pool) SetCapacity(capacity Amount) { p.capacity = capacity }

// Write returns the count that the game must now be given, if any. That is neither a gain nor a spend.
// Rule pool.written.
func (p *Pool) Write(r Room) (Amount, bool) {
	if !p.joined {
		return 0, false
	}
	before := p.expected
	p.expected, p.lowering = Shown(p.Value(r), p.limit, p.capacity), false
	return p.expected, p.expected != before
}

// Leave makes the count the game's own again, until its next join. Rule pool.leave.
func (p *Pool) Leave() { p.joined, p.lowering = false, false }

// Unload is Leave for a game that goes on with another save.
func (p *Pool) Unload() {
	p.Leave()
	p.surplus = 0
}
