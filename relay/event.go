package relay

import (
	"net/netip"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// EventKind says what happened, in the words of the log.
type EventKind string

// What happens to a room.
const (
	RoomMade   EventKind = "made"
	RoomClosed EventKind = "closed"
)

// What happens to a member.
const (
	MemberJoined   EventKind = "joined"
	MemberRejoined EventKind = "rejoined"
	MemberLeft     EventKind = "left"
	MemberMoved    EventKind = "went to another room"
	MemberReplaced EventKind = "was replaced from its own address"
	MemberRemoved  EventKind = "was removed by the maker"
	MemberDropped  EventKind = "was dropped for silence"
)

// What happens to a network's joins.
const (
	JoinCharged EventKind = "join charged"
	JoinsSpent  EventKind = "no joins left"
)

// Event is something that an operator may want to know. It has no field for a locator, token, cookie, client id or
// session, so no log can hold one. Rule log.no-locator.
type Event struct {
	Kind EventKind
	At   node.Time
	From netip.AddrPort // of the member or the CONNECT

	Room      wire.RoomID
	OpenRooms int

	Member wire.MemberID
	Name   string // cleaned
	Live   int    // members in the room afterwards

	Purpose   string // of a join that was charged
	JoinsLeft float64
}

func (r *Relay) report(e Event) {
	e.At, e.OpenRooms = r.now, len(r.byID)
	r.config.Observe(e)
}

func (r *Relay) reportMember(kind EventKind, m *member) {
	r.report(Event{Kind: kind, From: m.address.Remote, Room: m.room.id, Member: m.id, Name: m.name, Live: m.room.liveCount()})
}
