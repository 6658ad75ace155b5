package progress

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
)

// answers are the sections that one member is owed.
type answers struct {
	owed   uint64 // a bit for each section
	theirs *message.Sums
	from   message.SectionIndex
	mayAsk [message.Sections]node.Time
}

// ask owes the sections that differ, apart from those just answered. Rule digest.answer.
func (a *answers) ask(now node.Time, ours, theirs *message.Sums) {
	a.owed, a.theirs = 0, theirs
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
			section := m.answers.next(e.now)
			e.sendEntries(send, m.Seat.Member, lacking(e.store.Entries(section, e.room.book.Modes), m.answers.theirs[section]))
		} else {
			m.answers.owed = 0
		}
	}
}

// lacking returns all of a section's entries, unless the member's sum shows that just one of their messages was lost.
func lacking(entries []message.Entry, theirs message.Sum) []message.Entry {
	missing := sumOf(entries) - theirs
	for part := range slices.Chunk(entries, flagsPerMessage) {
		if sumOf(part) == missing {
			return part
		}
	}
	return entries
}

func sumOf(entries []message.Entry) (sum message.Sum) {
	for _, entry := range entries {
		sum += entry.Sum()
	}
	return sum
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
