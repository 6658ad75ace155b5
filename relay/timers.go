package relay

import (
	"time"

	"example.com/coopspec/reference/node"
)

// Counted from the last time that a member was heard.
const (
	awayAfter = 8 * time.Second  // Rule timer.away.
	dropAfter = 15 * time.Second // Rule timer.drop.
	keepFor   = time.Minute      // Rule timer.kept.
)

// Counted from the moment that a room has no live member.
const (
	closeSharedAfter = 10 * time.Minute // Rule timer.shared-room.
	closeLoneAfter   = time.Minute      // Rule timer.lone-room.
)

// tick fires a room's timers that are due, and sends at most one roster for them all.
func (r *Relay) tick(room *room) {
	changed := false
	for _, m := range &room.members {
		if m != nil && r.now >= m.due() {
			changed = changed || m.live
			r.timeOut(m)
		}
	}
	if room.emptySince == node.Never && room.liveCount() == 0 {
		room.emptySince = r.now
	}
	if r.now >= room.closesAt() {
		r.closeRoom(room)
		return
	}
	if changed {
		room.rosterDue.changed(r.now)
	}
	if changed || r.now >= room.rosterDue.next() {
		r.sendRosters(room, nil)
		room.rosterDue.sent(r.now)
	}
	r.schedule(room)
}

// timeOut takes a silent member one step further: away, dropped, forgotten. Rule timer.away-time.
func (r *Relay) timeOut(m *member) {
	switch {
	case !m.live:
		r.forget(m)
	case r.now.Sub(m.heard) >= dropAfter:
		r.delist(m)
		r.stats.TimedOut++
		r.reportMember(MemberDropped, m)
	default:
		m.away = true
	}
}

func (m *member) due() node.Time {
	switch {
	case !m.live:
		return m.heard.Add(keepFor)
	case m.away:
		return m.heard.Add(dropAfter)
	}
	return m.heard.Add(awayAfter)
}

func (room *room) closesAt() node.Time {
	switch {
	case room.emptySince == node.Never:
		return node.Never
	case room.shared():
		return room.emptySince.Add(closeSharedAfter)
	}
	return room.emptySince.Add(closeLoneAfter)
}

// schedule sets the room's timer. Hearing a member only puts its time off, so traffic need not touch the timer: it
// rings early and finds nothing to do.
func (r *Relay) schedule(room *room) {
	due := min(room.rosterDue.next(), room.closesAt())
	for _, m := range &room.members {
		if m != nil {
			due = min(due, m.due())
		}
	}
	r.timers.Set(&room.timer, max(due, r.now+1)) // never twice in one wake
}
