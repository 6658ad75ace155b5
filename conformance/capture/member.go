package capture

import "example.com/coopspec/reference/wire"

// inRoom handles what passes between a member and the relay.
func (a *analysis) inRoom(d datagram) {
	o := a.openingOf(d)
	switch {
	case o == nil:
	case d.Type == wire.TypeData:
		a.data(o, d)
	case !o.room.tagged(d.Datagram):
		a.mistagged(o, d)
	case d.Type == wire.TypeRoster:
		a.roster(o, o.links[d.player], d)
		a.carry(o, d) // only now, since the roster may be the first word of its receiver
	default:
		if l := a.carry(o, d); l != nil {
			a.control(l, d)
		}
	}
}

func (a *analysis) carry(o *opening, d datagram) *link {
	l := a.linkOf(o, d)
	if l != nil {
		l.count(d, a.now)
	}
	return l
}

// mistagged accuses only on a known link: elsewhere the id may be another room's.
func (a *analysis) mistagged(o *opening, d datagram) {
	switch l := o.links[d.player]; {
	case l == nil:
	case d.up:
		a.accuse("send.sealed", l.sender(d), "a %s lacks the room's tag", d.Type)
	case d.Type == wire.TypeData:
		a.accuse("guard.tag", l.sender(d), "the relay passes on a DATA that lacks the room's tag")
	default:
		a.accuse("guard.readable", l.sender(d), "a %s lacks the room's tag", d.Type)
	}
}

func (a *analysis) control(l *link, d datagram) {
	switch s := l.seat; d.Type {
	case wire.TypePing, wire.TypePong:
		if token, err := wire.ParsePing(d.Payload); a.parsed(d, l.sender(d), err) {
			l.ping(d.up, token, a.now)
		}
	case wire.TypeLeave:
		if !s.leave.Seen() && !s.over() {
			s.leave = a.now
			a.end(s)
			a.tell(s.player.room, Left, s.player, "leaves")
		}
	case wire.TypeKick:
		if k, err := wire.ParseKick(d.Payload); a.parsed(d, l.sender(d), err) {
			a.kick(s, k)
		}
	default:
		a.accuse("datagram.types", l.sender(d), "there is no %s", d.Type)
	}
}

// ping is a PING on its way.
type ping struct {
	Moment
	token    wire.Ping
	answered bool
}

// ping notes a PING, or pairs a PONG with the latest that has its token.
func (l *link) ping(up bool, token wire.Ping, now Moment) {
	p := l.seat.player
	if up {
		if last := l.pings[0]; !last.Seen() || last.token != token || now.since(last.Moment) > transit/2 { // else a repeat
			copy(l.pings[1:], l.pings[:])
			l.pings[0] = ping{Moment: now, token: token}
			p.Pings.expect(1)
		}
		return
	}
	for i := range l.pings {
		if sent := &l.pings[i]; sent.Seen() && sent.token == token {
			if !sent.answered {
				sent.answered = true
				p.Pings.Missing--
				p.ToRelay.add(now.since(sent.Moment))
			}
			return
		}
	}
}

func (a *analysis) kick(by *seat, k wire.Kick) {
	target := by.opening.all[k.Session]
	if target == nil || target.member != k.Member || target.kick.Seen() {
		return
	}
	if by.marks.Has(wire.Maker) || !by.listed.Seen() { // the relay heeds nobody else
		target.kick = a.now
	}
	a.tell(by.player.room, Kicked, by.player, "asks the relay to remove %s, member %d", target.player.called(), k.Member)
}

func (a *analysis) noticeOfRemoval(d datagram) {
	l := a.links[d.player]
	if l == nil || l.relay != d.relay || !l.seat.player.room.tagged(d.Datagram) {
		return
	}
	l.count(d, a.now)
	if s := l.seat; !s.notice.Seen() {
		if s.notice = a.now; !s.over() {
			a.tell(s.player.room, Removed, s.player, "is removed")
		}
		a.end(s)
		a.tell(s.player.room, Refused, s.player, "is sent error 8, the notice of its removal")
	}
}
