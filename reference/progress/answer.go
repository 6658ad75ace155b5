package progress

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
)

// answers are the sections that one member is owed.
type answers struct {
	owed   uint64 // a bit for each section
	from   message.SectionIndex
	mayAsk [message.Sections]node.Time
}

// ask owes the sections that differ, apart from those just answered. Rule digest.answer.
func (a *answers) ask(now node.Time, ours, theirs *message.Sums) {
	a.owed = 0
	for section := range ours {
		if ours[section] != theirs[section] && now >= a.mayAsk[section] {
			a.owed |= 1 << section
		}
	}
}

// next goes round from the lowest section, so that low ones that keep differing cannot starve the high ones.
func (a *answers) next(now node.Time) message.SectionIndex {
	section := a.from
	for a.owed>>section&1 == 0 {
		section = (section + 1) % message.Sections
	}
	a.owed &^= 1 << section
	a.from, a.mayAsk[section] = (section+1)%message.Sections, now.Add(repeatGap)
	if a.owed == 0 {
		a.from = 0
	}
	return section
}

func (m *member) asked() bool { return m.answers.owed != 0 }

// sendAnswers needs no acceptance, which guards only what comes in. Rule digest.answer.
func (e *Engine) sendAnswers(send Sender) {
	for m := e.nextInTurn(); m != nil && e.mayStart(); m = e.nextInTurn() {
		e.stay.lastServed = m.Seat.Member
		if e.inGoodStanding(m) {
			e.sendEntries(send, m.Seat.Member, e.store.Entries(m.answers.next(e.now), e.room.book.Modes))
		} else {
			m.answers.owed = 0
		}
	}
}

// nextInTurn gives each member one section at a time, so that none can take the whole budget. Rule pace.turns.
func (e *Engine) nextInTurn() (first *member) {
	for _, m := range e.stay.members {
		if m.asked() && m.Seat.Member > e.stay.lastServed {
			return m
		}
		if m.asked() && first == nil {
			first = m
		}
	}
	return first
}
