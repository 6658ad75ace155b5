package relay

import (
	"iter"
	"net/netip"
	"slices"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const maxSessions = 4096 // Rule join.session-memory.

type room struct {
	// What forwarding needs comes first, to be fetched together.
	members    [wire.MaxMembers]*member // by number less one; live or kept
	tagger     wire.Tagger
	forwarding roomShare

	id       wire.RoomID
	locator  wire.Locator
	madeFrom netip.Prefix

	admitted int // new members so far
	sessions recent[wire.Session]
	removed  recent[bar]

	sequence   wire.Sequence // of the last JOINED or ROSTER. Nothing else moves it: rule roster.steady-sequence.
	rosterDue  rosterTimes
	emptySince node.Time // Never while a member is live
	timer      node.Alarm[*room]

	rejoinsAbroad share
}

func (r *Relay) openRoom(a attempt) *room {
	opened := &room{
		locator:    a.Locator,
		tagger:     *wire.NewTagger(a.Locator),
		madeFrom:   NetworkOf(a.from.Remote),
		rosterDue:  rosterTimes{periodic: r.now.Add(rosterInterval)},
		emptySince: node.Never,
	}
	opened.timer.Owner = opened
	for opened.id == 0 || r.byID[opened.id] != nil {
		opened.id = wire.RoomID(r.random.Uint64())
	}
	r.byID[opened.id], r.byLocator[opened.locator] = opened, opened
	r.madeFrom[opened.madeFrom]++
	r.forwarding.open(r.now, &opened.forwarding)
	r.report(Event{Kind: RoomMade, Room: opened.id})
	return opened
}

// closeRoom forgets a room that has no live member.
func (r *Relay) closeRoom(room *room) {
	delete(r.byID, room.id)
	delete(r.byLocator, room.locator)
	if r.madeFrom[room.madeFrom]--; r.madeFrom[room.madeFrom] == 0 {
		delete(r.madeFrom, room.madeFrom)
	}
	r.timers.Set(&room.timer, node.Never)
	r.forwarding.close(&room.forwarding)
	r.report(Event{Kind: RoomClosed, Room: room.id})
}

// shared reports whether anyone but its maker was ever in the room.
func (room *room) shared() bool { return room.admitted > 1 }

// member returns the live or kept member with this number, or nil.
func (room *room) member(id wire.MemberID) *member {
	if !id.Valid() {
		return nil
	}
	return room.members[id-1]
}

// live yields the members of the roster, by rising number.
func (room *room) live() iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, m := range &room.members {
			if m != nil && m.live && !yield(m) {
				return
			}
		}
	}
}

func (room *room) liveCount() int {
	count := 0
	for range room.live() {
		count++
	}
	return count
}

// recent remembers the last values added. Only joins search it, and they are rare, so it saves the memory of a map.
type recent[Value comparable] []Value

func (r recent[Value]) has(v Value) bool { return slices.Contains(r, v) }

// with returns r with v as its youngest value, unless it has v already. Rule join.session-forgotten.
func (r recent[Value]) with(v Value, capacity int) recent[Value] {
	if r.has(v) {
		return r
	}
	if len(r) == capacity {
		r = slices.Delete(r, 0, 1)
	}
	return append(r, v)
}
