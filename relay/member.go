package relay

import (
	"cmp"
	"slices"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// defaultName stands in a roster for an empty name.
const defaultName = "Player"

// member is live, or kept for a rejoin after it was dropped for silence. Members are most of a relay's memory, and
// fetching them is much of its time, so what each datagram needs comes first and what few need is made on demand.
type member struct {
	address    node.Endpoint // of the CONNECT that last admitted it
	id         wire.MemberID
	live, away bool
	sequence   wire.Sequence // of that CONNECT
	room       *room
	heard      node.Time

	datagrams, bytes bucket
	tokens           tokens

	order          int // 1 for the first member that the room admitted, its maker
	client         wire.ClientID
	session        wire.Session
	name           string
	connectBudgets *connectBudgets
}

// connectBudgets pay for a member's CONNECTs after the first.
type connectBudgets struct {
	repeats                            bucket
	challengesAtHome, challengesAbroad bucket
	rejoinsAtHome                      share
}

func (m *member) connects() *connectBudgets {
	if m.connectBudgets == nil {
		m.connectBudgets = &connectBudgets{}
	}
	return m.connectBudgets
}

// maker reports whether m made the room. The mark never passes on. Rule roster.maker.
func (m *member) maker() bool { return m.order == 1 }

// admittedBy reports whether a is the CONNECT that last admitted m, sent again.
func (m *member) admittedBy(a attempt) bool {
	return m.room == a.room && m.client == a.Client && m.sequence == a.sequence
}

// admit gives a place to an attempt that nothing refuses. Rules join.create, join.enter and rejoin.same-member.
func (r *Relay) admit(a attempt) {
	room := a.room
	if room == nil {
		room = r.openRoom(a)
	}
	room.sessions = room.sessions.with(a.Session, maxSessions)

	m, event := a.member, MemberRejoined
	if m == nil {
		m, event = room.newMember(a.Client, r.drawToken()), MemberJoined
	} else if m.address != a.from || m.session != a.Session {
		m.tokens.renew(a.Token, m.address.Remote.Addr(), r.drawToken())
	}
	r.vacate(a.from, m)
	r.delist(m)
	m.address, m.session, m.sequence = a.from, a.Session, a.sequence
	m.name = cmp.Or(wire.CleanName(a.Name), defaultName)
	m.live, m.away, m.heard = true, false, r.now
	r.byAddress[a.from], room.emptySince = m, node.Never

	r.stats.Admitted++
	r.reportMember(event, m)
	r.sendJoined(m, a.Nonce)
	r.rosterChanged(room, m)
}

// vacate takes an address from whichever other member has it. Rules join.one-room and join.same-ip.
func (r *Relay) vacate(address node.Endpoint, comer *member) {
	switch holder := r.byAddress[address]; {
	case holder == nil || holder == comer:
	case holder.room == comer.room:
		r.forget(holder)
		r.reportMember(MemberReplaced, holder)
	default:
		r.leave(holder, MemberMoved)
	}
}

// newMember takes the lowest free number, or else that of the kept member heard longest ago. Rule roster.numbers.
func (room *room) newMember(client wire.ClientID, token wire.Token) *member {
	place := slices.Index(room.members[:], nil)
	if place < 0 {
		kept := slices.DeleteFunc(slices.Clone(room.members[:]), func(m *member) bool { return m.live })
		place = int(slices.MinFunc(kept, func(a, b *member) int {
			return cmp.Or(cmp.Compare(a.heard, b.heard), cmp.Compare(a.order, b.order))
		}).id) - 1
	}
	room.admitted++
	m := &member{room: room, id: wire.MemberID(place + 1), order: room.admitted, client: client, tokens: tokens{current: token}}
	room.members[place] = m
	return m
}

// leave ends a live member's stay. Rule roster.leave.
func (r *Relay) leave(m *member, how EventKind) {
	r.forget(m)
	r.reportMember(how, m)
	room := m.room
	if room.liveCount() == 0 {
		if !room.shared() {
			r.closeRoom(room)
			return
		}
		room.emptySince = r.now
	}
	r.rosterChanged(room, nil)
}

// delist takes a member out of the roster, and keeps its number and token.
func (r *Relay) delist(m *member) {
	if m.live {
		m.live = false
		delete(r.byAddress, m.address)
	}
}

// forget frees a member's number and voids its token.
func (r *Relay) forget(m *member) {
	r.delist(m)
	m.room.members[m.id-1] = nil
}
