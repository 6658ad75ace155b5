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
	if m == nil {
		return
	}
	if !m.affords(r.now, d) {
		r.drop(DropMemberLimit)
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
		r.drop(DropOtherType)
	}
}

// senderOf returns the member that really sent d, or nil. Nothing is charged before the tag is checked, or forgeries
// would use up a member's budget. Rules guard.sender, guard.tag, member.forgeries and guard.sender-port.
func (r *Relay) senderOf(from node.Endpoint, d wire.Datagram) *member {
	var m *member
	if room := r.byID[d.Room]; room != nil {
		m = room.member(d.Source)
	}
	switch {
	case m == nil || m.address != from || !m.live && d.Type != wire.TypeLeave:
		r.drop(DropStranger)
	case !m.room.tagger.Verify(d):
		r.drop(DropBadTag)
	default:
		return m
	}
	return nil
}

// affords charges one datagram, and reports whether the member also has the bytes for one copy of it. Rule
// member.own-budget.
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

// pong echoes a PING. Rules forward.ping and forward.ping-size.
func (r *Relay) pong(m *member, payload []byte) {
	ping, err := wire.ParsePing(payload)
	if err != nil {
		r.drop(DropMalformed)
		return
	}
	r.sendTo(m, wire.TypePong, ping.Append(r.payload))
}

// forward copies a DATA to its receivers, all or none. The sender pays for every copy at once, so that one over its
// limit still gets its limit. Rules forward.everyone, forward.one, member.copies, member.over-limit, forward.nobody,
// forward.members-only, forward.unchanged and forward.opaque.
func (r *Relay) forward(sender *member, destination wire.MemberID, datagram []byte) {
	room := sender.room
	receivers := make([]*member, 0, wire.MaxMembers)
	for m := range room.live() {
		if m != sender && (destination == wire.Everyone || destination == m.id) {
			receivers = append(receivers, m)
		}
	}
	cost := float64(len(datagram) * max(len(receivers), 1))
	switch {
	case !sender.bytes.take(r.now, memberByteLimit, cost):
		r.drop(DropMemberLimit)
	case len(receivers) == 0:
		r.drop(DropNoReceiver)
	case !r.forwarding.take(r.now, &room.forwarding, cost):
		r.drop(DropForwardingLimit)
	default:
		r.stats.Copies += uint64(len(receivers))
		r.stats.CopiedBytes += uint64(cost)
		for _, m := range receivers {
			r.out.Send(m.address, datagram)
		}
	}
}
