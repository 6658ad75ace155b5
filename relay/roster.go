package relay

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// Nothing is acknowledged, so a roster is sent again. Rules roster.repeats and roster.periodic.
const (
	firstRepeat    = 250 * time.Millisecond
	secondRepeat   = 750 * time.Millisecond
	rosterInterval = 5 * time.Second
)

// rosterTimes says when a room's roster goes out next.
type rosterTimes struct {
	first, second, periodic node.Time
}

func (t *rosterTimes) next() node.Time { return min(t.first, t.second, t.periodic) }

func (t *rosterTimes) changed(now node.Time) {
	t.first, t.second = now.Add(firstRepeat), now.Add(secondRepeat)
}

// sent notes that a timer sent the roster: one datagram serves all that were due.
func (t *rosterTimes) sent(now node.Time) {
	if t.first <= now {
		t.first = node.Never
	}
	if t.second <= now {
		t.second = node.Never
	}
	t.periodic = now.Add(rosterInterval)
}

// rosterChanged tells every live member but the one whose JOINED has just told it. Rule roster.on-change.
func (r *Relay) rosterChanged(room *room, told *member) {
	r.sendRosters(room, told)
	room.rosterDue.changed(r.now)
	r.schedule(room)
}

func (r *Relay) sendRosters(room *room, except *member) {
	var entries [wire.MaxMembers]wire.Entry
	payload := room.roster(entries[:0]).Append(r.payload)
	room.sequence++ // Rule roster.sequence.
	for m := range room.live() {
		if m != except {
			r.sendTo(m, wire.TypeRoster, payload)
		}
	}
}

// roster appends the live members. Rules roster.contents and roster.privacy.
func (room *room) roster(entries wire.Roster) wire.Roster {
	for m := range room.live() {
		entry := wire.Entry{Member: m.id, Session: m.session, Name: m.name}
		if m.away {
			entry.Marks |= wire.Away
		}
		if m.maker() {
			entry.Marks |= wire.Maker
		}
		entries = append(entries, entry)
	}
	return entries
}
