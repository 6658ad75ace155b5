package progress

import (
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// MaxStrikes is the number of refused values that gets a member ignored.
const MaxStrikes = 32

// member is all that a game knows of another, for one session.
type member struct {
	identity.Member
	conduct

	bytes      budget
	checks     budget
	lastFailed []byte // the key, signature and bytes of that check
	copiedKey  bool   // it has presented this game's own

	otherSchema message.Schema // that it plays under, unchecked; 0 for none
}

// conduct is what a member did under one key.
type conduct struct {
	hadSay  bool
	carries message.KeyID // the signer of its charter, unchecked; 0 for none
	sums    *message.Sums // of its last digest
	window  window
	strikes int

	owedDigest bool
	mayEcho    node.Time
	answers    answers
	askUntil   node.Time // it has just given a new flag, and may have more
}

func newMember(now node.Time, seat message.Seat) *member {
	return &member{
		Member: identity.Appear(now, seat),
		bytes:  newBudget(byteRate, byteBurst),
		checks: newBudget(checkRate, checkBurst),
	}
}

// Rule strike.limit.
func (m *member) ignored() bool { return m.strikes >= MaxStrikes }

// Rule section.identified. Rule charter.removed.
func (e *Engine) inGoodStanding(m *member) bool {
	return m.Status(e.now) == identity.Identified && !m.ignored() && !e.room.book.Removed(m.ID)
}

// member returns nil for this game's own number, and for one that is not in the roster.
func (e *Engine) member(id wire.MemberID) *member {
	if e.stay != nil {
		for _, m := range e.stay.members {
			if m.Seat.Member == id {
				return m
			}
		}
	}
	return nil
}

// holder returns the number of the member with a key, this game included, or 0.
func (e *Engine) holder(key message.KeyID) wire.MemberID {
	if key == e.room.self.ID {
		return e.room.self.Seat.Member
	}
	for _, m := range e.stay.members {
		if m.ID == key && key != 0 {
			return m.Seat.Member
		}
	}
	return 0
}

// Trusted returns the key of a member in good standing whom the player has accepted, or 0.
func (e *Engine) Trusted(id wire.MemberID) message.KeyID {
	if m := e.member(id); m != nil && e.inGoodStanding(m) && e.room.accepted.has(m.ID) {
		return m.ID
	}
	return 0
}
