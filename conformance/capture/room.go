package capture

import (
	"bytes"
	"fmt"
	"net/netip"

	"example.com/coopspec/reference/wire"
)

// A relay is known by its port alone, so that IPv4 and IPv6 players share a room.
type (
	roomKey struct {
		locator wire.Locator
		port    uint16
	}
	openingKey struct {
		id   wire.RoomID
		port uint16
	}
)

// room is the story of one locator.
type room struct {
	*Room
	tagger  *wire.Tagger // nil until the locator is known
	sample  *wire.Datagram
	current *opening
	players []*player
	sealed  *sealed // nil without the secret
}

// opening is the time in which a relay holds a room under one id.
type opening struct {
	id    wire.RoomID
	room  *room
	seats [wire.MaxMembers + 1]*seat // by number, as the last roster has them
	all   map[wire.Session]*seat
	links map[netip.AddrPort]*link

	roster       Moment // the last that was taken
	rosterNumber wire.Sequence
	lost         Evidence // the first sign that the relay has it no more
	replaced     Moment
}

func (a *analysis) tell(r *room, kind Kind, who *player, format string, args ...any) {
	if a.limits.events.take() {
		r.Events = append(r.Events, Event{Moment: a.now, Kind: kind, Text: fmt.Sprintf(format, args...), who: who})
	}
}

// openingOf returns nil if there are too many.
func (a *analysis) openingOf(d datagram) *opening {
	if o := a.openings[openingKey{d.Room, d.relay.Port()}]; o != nil {
		return o
	}
	return a.open(d)
}

// open starts to follow a room id. It is of a known room if a locator that is at hand fits the datagram's tag.
func (a *analysis) open(d datagram) *opening {
	if !a.limits.openings.take() {
		return nil
	}
	o := &opening{id: d.Room, all: map[wire.Session]*seat{}, links: map[netip.AddrPort]*link{}}
	locator, known := a.locatorOf(d)
	if known {
		o.room = a.located[roomKey{locator, d.relay.Port()}]
	}
	if o.room == nil {
		o.room = &room{Room: &Room{Relay: d.relay, Players: []*Player{}, Events: []Event{}, Disconnects: []Disconnect{}}, current: o}
		a.rooms = append(a.rooms, o.room)
		if known {
			a.locate(o.room, locator)
		}
	}
	o.room.IDs = append(o.room.IDs, d.Room.String())
	a.openings[openingKey{d.Room, d.relay.Port()}] = o
	return o
}

func (a *analysis) locatorOf(d datagram) (wire.Locator, bool) {
	if t, asked := a.attemptAt.Peek(d.player); asked && t.fits(d.Datagram) {
		return t.locator, true
	}
	return a.locator, !a.Secret.IsZero() && wire.NewTagger(a.locator).Verify(d.Datagram)
}

func (a *analysis) locate(r *room, locator wire.Locator) {
	r.tagger, r.sample = wire.NewTagger(locator), nil
	if key := (roomKey{locator, r.Relay.Port()}); a.located[key] == nil {
		a.located[key] = r
	}
	if !a.Secret.IsZero() && locator == a.locator {
		r.sealed = newSealed(r, a.Secret)
	}
}

// tagged reports whether a datagram's tag is right, or cannot be checked. A room that the capture came late to keeps
// one datagram, by which a later CONNECT can be matched to it.
func (r *room) tagged(d wire.Datagram) bool {
	if r.tagger != nil {
		return r.tagger.Verify(d)
	}
	if r.sample == nil && d.Type != wire.TypeData {
		sample := d
		sample.Payload = bytes.Clone(d.Payload)
		r.sample = &sample
	}
	return true
}

// enter makes o the room's present opening, now that the relay has sent a roster for it.
func (a *analysis) enter(o *opening) {
	old := o.room.current
	if old == o {
		return
	}
	o.room.current, o.replaced, old.replaced = o, Moment{}, a.now
	a.tell(o.room, MadeAgain, nil, "the relay has the room under a new id, %s: room %s is gone", o.id, old.id)
	for i, s := range old.seats {
		if s == nil {
			continue
		}
		if s.unanswered(a.now) && !old.lost.Seen() {
			old.lost = Evidence{a.now, fmt.Sprintf("the room is open again under another id, %s", o.id)}
		}
		a.end(s)
		old.seats[i] = nil
	}
}
