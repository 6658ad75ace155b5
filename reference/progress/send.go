package progress

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const flagsPerMessage = message.MaxEntryBytes / message.FlagSize

// mayStart is asked before a push or a whole answer, which may then overdraw the budget. Rule pace.rate.
func (e *Engine) mayStart() bool { return e.pace.inCredit(e.now) == e.now }

func (e *Engine) sectionsDue() node.Time {
	due := e.stay.pushes.due()
	if slices.ContainsFunc(e.stay.members, (*member).asked) {
		due = e.now
	}
	if due == node.Never {
		return due
	}
	return max(due, e.pace.inCredit(e.now))
}

// sendEntries sends as many SECTIONs as the entries need. Rule section.own.
func (e *Engine) sendEntries(send Sender, to wire.MemberID, entries []message.Entry) {
	for len(entries) > 0 {
		e.counter++
		s := message.Section{Schema: e.Schema(), Counter: e.counter}
		for ; len(entries) > 0 && s.Add(entries[0]); entries = entries[1:] {
			if e.config.Trace {
				e.config.Report(EntrySent{To: to, Entry: entries[0], Contributor: e.contributor(entries[0])})
			}
		}
		body := s.Sign(e.room.context, e.room.self.Seat, e.room.self.Key).Append(nil)
		e.pace.overdraw(e.now, len(body))
		send(to, message.Message{Kind: message.KindSection, Body: body})
	}
}

func (e *Engine) contributor(entry message.Entry) wire.MemberID {
	if r, isRecord := entry.(message.Record); isRecord {
		return e.holder(message.IDOf(r.Key))
	}
	return 0
}
