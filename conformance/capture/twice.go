package capture

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// returnTime is how soon after a stay begins a claim counts as that return's.
const returnTime Seconds = 60

// countedTwice returns how much a record adds to a pool that was in it already.
//
// A game that has forgotten some records and joins again claims all that the pool showed it, less what the records
// that it still has explain. Any claim that is exactly that high, right after such a return, is taken for one.
func (a *analysis) countedTwice(x *sealed, p *heldPool, next heldRecord) pool.Amount {
	who := x.holders[next.Share.Key]
	if who == nil {
		return 0
	}
	held := x.admitted(p)
	i := slices.IndexFunc(held, func(r heldRecord) bool { return r.Share.Key == next.Share.Key })
	switch {
	case i >= 0 && a.returnsToLostRoom(who) && removalBeforeReturn(who) == lastRemoval(x.book.InForce):
		twice := p.reclaimed(held, next, func(message.KeyID) bool { return true })
		if twice > 0 && next.Sequence == held[i].Sequence+1 { // else a missing record may have raised it for a good reason
			who.suspect(a.charge(findingKey{"pool.room-lost", who.party()}, "back in a room that the relay had lost, it raises its base "+
				"of %s %s from %d to %d, which duplicates %d that others found", p.Category, p.Hash, held[i].Share.Base, next.Share.Base, twice))
		}
		return twice
	case i < 0 && next.Sequence == 1:
		twice := p.reclaimed(held, next, func(key message.KeyID) bool { return x.restartedAs(key, who) })
		if twice > 0 {
			who.suspect(a.charge(findingKey{"pool.restart", who.party()}, "after a restart it claims a base of %d in %s %s, which "+
				"duplicates %d that its earlier key found", next.Share.Base, p.Category, p.Hash, twice))
		}
		return twice
	}
	return 0
}

// doubtfulClaim waits for its player's next digest. A removal raises claims lawfully, and the capture may have missed
// its charter. Rule pool.claim-again.
type doubtfulClaim struct {
	charge
	removal message.KeyID // the last that was known
}

func (p *player) suspect(c charge) {
	if len(p.claims) < maxPools {
		p.claims = append(p.claims, doubtfulClaim{c, lastRemoval(p.room.sealed.book.InForce)})
	}
}

func (a *analysis) judgeClaims(p *player, carried *message.Charter) {
	for _, c := range p.claims {
		if c.removal == lastRemoval(carried) {
			a.file(c.charge)
		}
	}
	p.claims = nil
}

// lastRemoval returns 0 for none.
func lastRemoval(c *message.Charter) message.KeyID {
	if len(c.Removed) == 0 {
		return 0
	}
	return c.Removed[len(c.Removed)-1]
}

func removalBeforeReturn(p *player) message.KeyID {
	for _, s := range slices.Backward(p.seats) {
		if s.opening != p.seat().opening && s.signer != nil {
			return s.signer.removal
		}
	}
	return 0
}

func (a *analysis) returnsToLostRoom(p *player) bool {
	s := p.seat()
	if len(p.seats) == 1 { // the capture may have missed who it was
		return s.opening.id.String() != p.room.IDs[0] && a.now.since(s.From) < returnTime
	}
	return p.seats[len(p.seats)-2].opening != s.opening && a.now.since(s.From) < returnTime
}

// restartedAs reports whether a key is that of a game of the same name which fell silent before p's began to sign.
func (x *sealed) restartedAs(key message.KeyID, p *player) bool {
	old := x.holders[key]
	return old == p || old != nil && old.SignedName == p.SignedName && p.seat().From.after(old.LastDigest.Moment)
}

// reclaimed returns how much next raises the pool if it is the claim of a game that lacks the forgotten keys' records,
// and otherwise 0. Rule pool.claim.
func (p *heldPool) reclaimed(held []heldRecord, next heldRecord, forgotten func(message.KeyID) bool) pool.Amount {
	own := next.Share
	old, _ := shares(held).Of(own.Key)
	own.Base = old.Base
	all, kept := pool.Shares{own}, pool.Shares{own}
	for _, s := range shares(held) {
		if s.Key == own.Key {
			continue
		}
		if all = append(all, s); !forgotten(s.Key) {
			kept = append(kept, s)
		}
	}
	claim := pool.Shown(all.Value(p.limit), p.limit, 0) - (kept.Value(p.limit) - kept.Highest())
	if next.Share.Base != claim {
		return 0
	}
	return max(0, claim-all.Highest())
}
