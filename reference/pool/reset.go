package pool

import (
	"slices"

	"example.com/coopspec/reference/message"
)

// NoteRemoval says that a key was removed, which may lower what the game is to show.
func (p *Pool) NoteRemoval() { p.lowering = p.joined }

// Reset is a charter that starts the pools anew, as one game meets it.
type Reset struct {
	Admits func(message.KeyID) bool // to the new pools
	Pooled bool                     // the counter's category is pool under it
	Missed bool                     // the game was out of the room, so what it holds of the others is old
}

// Reset forgets the joins, and carries what the pool holds without those whom the reset leaves out. It returns the
// share to sign at once, if the game may; otherwise the carry waits for its next join.
// Rule pool.reset. Rule pool.carry. Rule pool.two-resets.
func (p *Pool) Reset(r Room, reset Reset) (Share, bool) {
	p.noteSurplus(r)
	carry := bounded(max(p.carry, p.carried(r, reset)))
	p.Leave()
	p.Memory, p.carry = Memory{}, carry
	if carry <= 0 || !reset.Pooled || !reset.Admits(r.Own) {
		return Share{}, false
	}
	p.carry = 0
	return Share{Key: r.Own, Base: carry}, true
}

// carried trusts old shares of the others only to lower the carry: they may have spent it all since.
// Rule pool.carry.
func (p *Pool) carried(r Room, reset Reset) Amount {
	counts := r.Counts
	r.Counts = func(key message.KeyID) bool { return counts(key) && reset.Admits(key) }
	shares := p.settled(r)
	if reset.Missed {
		return min(shares.Value(p.limit), shares.where(func(s Share) bool { return s.Key == r.Own }).Value(p.limit))
	}
	return shares.Value(p.limit)
}

// noteSurplus has the next join leave out what a write between a removal and this reset would have taken from the
// game. Rule pool.remove-and-reset.
func (p *Pool) noteSurplus(r Room) {
	if p.lowering {
		p.surplus = max(0, p.expected-Shown(p.settled(r).Value(p.limit), p.limit, p.capacity))
	}
}

// settled returns the counted shares, with the own claim made again.
func (p *Pool) settled(r Room) Shares {
	shares := p.Counted(r)
	if i := slices.IndexFunc(shares, func(s Share) bool { return s.Key == r.Own }); i >= 0 && len(p.Joins) > 0 {
		shares[i], _ = p.claimed(shares[i], r.Trust)
	}
	return shares
}
