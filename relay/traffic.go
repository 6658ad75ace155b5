package relay

import (
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

var (
	memberDatagramLimit = limit{rate: 200, burst: 400}            // Rule member.datagrams.
	memberByteLimit     = limit{rate: 64 << 10, burst: 128 << 10} // Rule member.bytes.
)

// fromMember handles every type but CONNECT. raw is d as it came.
func (r *Relay) fromMember(from node.Endpoint, d wire.Datagram, raw []byte) {
	m := r.senderOf(from, d)
	if m == nil || !m.affords(r.now, d) {
		return
	}
	if !m.live { // a kept member's LEAVE
		r.forget(m)
		return
	}
	r.hear(m)
	if d.Type == wire.TypeData {
		r.forward(m, d.Destination, raw)
		return
	}
	m.bytes.take(r.now, memberByteLimit, float64(d.Size()))
	switch d.Type {
	case wire.TypePing:
		r.pong(m, d.Payload)
	case wire.TypeLeave:
		r.leave(m, MemberLeft)
	case wire.TypeKick:
		r.kick(m, d.Payload)
	default: // Rule guard.other-types.
	}
}

// senderOf returns the member that really sent d, or nil. Nothing is charged before the tag is checked, or forgeries
// would use up a member's budget. Rules guard.sender, guard.tag and member.forgeries.
func (r *Relay) senderOf(from node.Endpoint, d wire.Datagram) *member {
	room := r.byID[d.Room]
	if room == nil {
		return nil
	}
	m := room.member(d.Source)
	if m == nil || m.address != from || !m.live && d.Type != wire.TypeLeave || !room.tagger.Verify(d) {
		return nil
	}
	return m
}

// affords charges one datagram, and reports whether the member also has the bytes for one copy of it.
func (m *member) affords(now node.Time, d wire.Datagram) bool {
	return m.datagrams.take(now, memberDatagramLimit, 1) && m.bytes.left(now, memberByteLimit) >= float64(d.Size())
}

// hear notes a sign of life. Rule timer.away.
func (r *Relay) hear(m *member) {
	m.heard = r.now
	m.tokens.settle()
	if m.away {
		m.away = false
		r.rosterChanged(m.room, nil)
	}
}

// pong echoes a PING. Rule forward.ping.
func (r *Relay) pong(m *member, payload []byte) {
	if ping, err := wire.ParsePing(payload); err == nil {
		r.sendTo(m, wire.TypePong, ping.Append(r.payload))
	}
}

// forward copies a DATA to its receivers, all or none. The sender pays for every copy at once, so that one over its
// limit still gets its limit. Rules forward.everyone, forward.one, member.copies and member.over-limit.
func (r *Relay) forward(sender *member, destination wire.MemberID, datagram []byte) {
	room := sender.room
	receivers := make([]*member, 0, wire.MaxMembers)
	for m := range room.live() {
		if m != sender && (destination == wire.Everyone || destination == m.id) {
			receivers = append(receivers, m)
		}
	}
	cost := float64(len(datagram) * max(len(receivers), 1))
	if !sender.bytes.take(r.now, memberByteLimit, cost) || len(receivers) == 0 {
		return
	}
	if r.forwarding.take(r.now, &room.forwarding, cost) {
		for _, m := range receivers {
			r.out.Send(m.address, datagram)
		}
	}
}
