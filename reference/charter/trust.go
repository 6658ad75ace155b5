package charter

import (
	"slices"

	"example.com/coopspec/reference/message"
)

// Situation is all that decides whose rules count. A key of 0 is none.
type Situation struct {
	Pinned  message.KeyID // the signer that the player accepted
	Own     message.KeyID
	InForce message.KeyID // the signer of the charter in force

	MadeRoom    bool            // this game created the room, and the relay marks it as the maker
	OtherMarked bool            // the relay marks another member
	MarkedKey   message.KeyID   // of that member, once it is identified
	Waiting     bool            // a member that has just appeared has not had its say
	Carried     []message.KeyID // the signers that members carry, each once; removed and ignored members aside
}

// Trusted returns the one key whose charter may be adopted now, or 0. The relay's mark on a game that did not
// create the room counts for nothing.
// Rule charter.pinned. Rule charter.own-room. Rule charter.own-mark. Rule charter.waits.
func (s Situation) Trusted() message.KeyID {
	switch {
	case s.Pinned != 0:
		return s.Pinned
	case s.MadeRoom:
		return s.Own
	case s.Waiting:
		return 0
	case s.OtherMarked:
		return s.markedMaker()
	}
	return s.withoutMaker()
}

// The mark cannot outvote a member. Rule charter.marked-maker.
func (s Situation) markedMaker() message.KeyID {
	if s.carriesOtherThan(s.MarkedKey) {
		return 0
	}
	return s.MarkedKey
}

// Rule charter.no-maker. Rule charter.maker-left.
func (s Situation) withoutMaker() message.KeyID {
	switch {
	case len(s.Carried) > 1:
		return 0
	case s.InForce != 0 || len(s.Carried) == 0:
		return s.InForce
	}
	return s.Carried[0]
}

// Disagree reports whether more than one key signs rules in the room. Rule charter.disagree.
func (s Situation) Disagree() bool {
	return len(s.Carried) > 1 || s.InForce != 0 && s.carriesOtherThan(s.InForce)
}

func (s Situation) carriesOtherThan(key message.KeyID) bool {
	return slices.ContainsFunc(s.Carried, func(signer message.KeyID) bool { return signer != key })
}
