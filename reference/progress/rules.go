package progress

import (
	"slices"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/message"
)

// consider looks at a charter only as a digest brings it. One that is ignored now will come again.
// Rule charter.signature. Rule charter.restarted-maker.
func (e *Engine) consider(m *member, c *message.Charter) {
	book := e.room.book
	genuine := func() bool { return e.check(m, c.Maker, c.Signed(e.room.context), c.Signature) == passed }
	if book.Outdates(c) {
		if e.splitBy(c) && genuine() {
			e.mend(c)
		}
		return
	}
	if m.carries != e.situation().Trusted() || !genuine() {
		return
	}
	replaced := book.InForce
	e.adopt(c)
	if replaced != nil && book.Outdates(replaced) && e.splitBy(replaced) {
		e.mend(replaced)
	}
}

func (e *Engine) situation() charter.Situation {
	s := charter.Situation{
		Pinned: e.room.accepted.signer, Own: e.room.self.ID, InForce: e.room.book.Signer,
		MadeRoom: e.stay.created && e.stay.marked == e.room.self.Seat.Member,
	}
	for _, m := range e.stay.members {
		s.Waiting = s.Waiting || m.IsNew(e.now) && !m.hadSay
		if m.Seat.Member == e.stay.marked {
			s.OtherMarked, s.MarkedKey = true, m.ID
		}
		if m.carries != 0 && !m.ignored() && !e.room.book.Removed(m.ID) && !slices.Contains(s.Carried, m.carries) {
			s.Carried = append(s.Carried, m.carries)
		}
	}
	return s
}

func (e *Engine) adopt(c *message.Charter) {
	book := e.room.book
	before, modes := book.InForce, book.Modes
	book.Adopt(c)
	if before != nil && before.Maker == c.Maker {
		e.followCharter(before)
	} else {
		e.startPools()
	}
	e.keepNow()
	e.store.Review()
	if before == nil || modes != book.Modes || before.PoolsEpoch != c.PoolsEpoch {
		e.stay.caughtUp = false
	}
	e.stay.digestToAll = true
	e.config.Report(RulesAdopted{
		Modes: book.Modes, Signer: book.Signer, From: e.holder(book.Signer), Epoch: c.Epoch, PoolsEpoch: c.PoolsEpoch,
		Admitted: slices.Clone(c.Admitted), Removed: slices.Clone(c.Removed),
	})
}
