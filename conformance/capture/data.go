package capture

import (
	"encoding/binary"
	"hash/maphash"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

// data handles a message on its way to the relay, or a copy on its way from there.
func (a *analysis) data(o *opening, d datagram) {
	e, fault := envelope.Parse(d.Payload)
	now := sighting{Moment: a.now, counter: e.Counter, whole: uint32(maphash.Bytes(a.seed, a.bytes)), up: d.up}
	var first *sighting
	if s := o.all[e.Session]; fault == nil && s != nil && s.window.slots != nil {
		if slot := s.window.slot(e.Counter); slot.Seen() && slot.counter == e.Counter {
			first = slot
		}
	}
	if same := first != nil && first.whole == now.whole; !same && !o.room.tagged(d.Datagram) {
		if l := o.links[d.player]; l != nil && first != nil && first.up && !d.up {
			a.altered(l, d, first)
		} else {
			a.mistagged(o, d)
		}
		return
	}
	l := a.carry(o, d)
	if fault != nil {
		if l != nil && d.up {
			a.accuse("envelope.malformed", l.sender(d), "a DATA holds no envelope: %v", fault)
		}
		return
	}
	sender := a.senderOf(o, d, e.Session)
	if sender == nil || d.up && (l == nil || l.seat.player != sender.player) {
		return // no game takes it
	}
	now.seal = binary.LittleEndian.Uint16(e.Sealed[len(e.Sealed)-2:])
	if first == nil {
		first = a.firstSight(sender, d, e, now)
	} else {
		a.secondSight(sender, l, d, first, now)
	}
	if !d.up && first != nil {
		a.copied(sender, l, d, first)
	}
}

// senderOf returns nil for a session that no roster in the capture has listed under the datagram's source.
func (a *analysis) senderOf(o *opening, d datagram, session wire.Session) *seat {
	s := o.all[session]
	if s == nil && d.Source.Valid() && !o.roster.Seen() {
		if s = o.seats[d.Source]; s == nil && !d.up {
			s = a.assume(o, d.Source, d.relay)
		}
		if s == nil || s.session != 0 {
			return nil
		}
		s.setSession(session)
	}
	if s == nil || s.member != d.Source {
		return nil
	}
	return s
}

// firstSight takes a message that the window does not hold. It returns nil for one that is too old to go there.
func (a *analysis) firstSight(s *seat, d datagram, e envelope.Envelope, now sighting) *sighting {
	slot := s.window.slot(e.Counter)
	if slot.Seen() && lead(slot.counter, e.Counter) > 0 {
		if age := a.now.since(slot.Moment); age > transit && (d.up || !slot.up) {
			a.accuse("replay.lone-older", s.player.party(), "message %d comes %v after message %d of frame %d: a replay, or a counter that went back",
				e.Counter, age, slot.counter, slot.Frame)
		}
		return nil
	}
	*slot = now
	if s.window.count(e.Counter, &s.player.Messages); d.up {
		s.opening.expectCopies(s, d.Destination, slot)
	}
	if len(d.Payload) == envelope.Overhead && d.Destination == wire.Everyone { // a BYE alone has no body
		s.bye.keepFirst(a.now)
	} else {
		s.bye = Moment{}
	}
	if r := s.player.room; r.sealed != nil {
		a.unseal(s, d, e)
	}
	return slot
}

func (o *opening) expectCopies(from *seat, to wire.MemberID, m *sighting) {
	if o.seats[from.member] != from || from.notice.Seen() || from.leave.Seen() {
		return
	}
	for _, s := range o.seats {
		if s != nil && s != from && s.link != nil && !s.over() && (to == wire.Everyone || to == s.member) {
			m.due |= only(s.member)
			s.player.Copies.expect(1)
		}
	}
}

// secondSight looks at a message whose counter has been seen before.
func (a *analysis) secondSight(s *seat, l *link, d datagram, first *sighting, now sighting) {
	switch {
	case s.player.room.tagger == nil && first.whole != now.whole: // one of the two may be a stranger's forgery
	case first.seal != now.seal && (d.up || !first.up):
		a.accuse("send.counter", s.player.party(), "counter %d seals another message than in frame %d", now.counter, first.Frame)
	case first.whole != now.whole && first.up && !d.up && l != nil:
		a.altered(l, d, first)
	case d.up && first.up:
		a.again(s, s.player, first)
	}
}

func (a *analysis) altered(l *link, d datagram, original *sighting) {
	a.accuse("forward.unchanged", l.sender(d), "a copy differs from what was sent in frame %d", original.Frame)
}

// again tells a network's repeat, which is counted for a player, from a replay.
func (a *analysis) again(sender *seat, on *player, first *sighting) {
	if age := a.now.since(first.Moment); age > transit {
		a.accuse("replay.repeat", sender.player.party(), "message %d of frame %d is sent again, %v later", first.counter, first.Frame, age)
	} else {
		on.Repeats++
	}
}

// copied notes that the relay has passed a message on, over l if that is known.
func (a *analysis) copied(sender *seat, l *link, d datagram, m *sighting) {
	if !sender.over() {
		sender.copied = a.now
	}
	if l == nil {
		return
	}
	to := l.seat
	a.checkReceiver(sender, l, d)
	switch bit := only(to.member); {
	case m.copies&bit == 0:
		if m.copies |= bit; m.due&bit != 0 && to.player.Copies.Missing > 0 {
			to.player.Copies.Missing--
		}
	case !m.up: // else it was counted on its way to the relay
		a.again(sender, to.player, m)
	}
}

// checkReceiver only suspects: the address may have another seat by now, from frames that are missing.
func (a *analysis) checkReceiver(sender *seat, l *link, d datagram) {
	to := l.seat
	switch {
	case l.suspicion != nil || !l.roster.Seen() || to.over() || a.now.since(to.From) < transit:
	case sender == to:
		c := a.charge(findingKey{"forward.everyone", l.sender(d)}, "member %d gets its own message back", to.member)
		l.suspicion = &c
	case d.Destination != wire.Everyone && d.Destination != to.member:
		c := a.charge(findingKey{"forward.one", l.sender(d)}, "a message for member %d goes to member %d", d.Destination, to.member)
		l.suspicion = &c
	}
}
