package capture

import (
	"net/netip"
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// player is one start of a game in one room.
type player struct {
	*Player
	room   *room
	client wire.ClientID // 0 unless a CONNECT was captured
	seats  []*seat
	links  int
	sums   *message.Sums // of its last digest
	claims []doubtfulClaim
}

func (p *player) seat() *seat { return p.seats[len(p.seats)-1] }

// seat is one session in one opening, with all that can explain its end.
type seat struct {
	*Stay
	player  *player
	opening *opening
	member  wire.MemberID
	session wire.Session // 0 until a roster or a message shows it
	name    string       // as the roster has it
	marks   wire.Marks
	client  wire.ClientID // 0 unless its own CONNECT was captured; the player's may be a guess
	link    *link         // nil if its own datagrams are not in the capture
	window  window
	signer  *signer // nil until it is identified

	// The last of each before the stay ended.
	sent, got, copied, listed Moment

	away      Moment // the roster that marked it, until one does not
	bye       Moment // a message of a BYE's size
	leave     Moment
	kick      Moment
	notice    Moment // of its removal
	unlisted  Moment
	bounced   Moment // an ICMP error from its address
	resumed   Moment // its first datagram after the end
	stray     Moment // a datagram in its name from another address, since the last from its own
	strayFrom netip.AddrPort
	relay     relayHost // as it was at the end

	ignored bool // it was sending when the relay marked it as away
	faded   bool // only the capture's end has ended it

	rejoin *attempt
	next   *seat
}

// link is the path between a seat's address and the relay.
type link struct {
	seat           *seat
	address, relay netip.AddrPort
	pings          [4]ping // the latest
	roster         Moment
	rosterNumber   wire.Sequence
	suspicion      *charge // holds if the next roster shows that the address still has this seat
}

func (s *seat) over() bool { return s.Until.Seen() }

// end notes the first sign that a stay is over.
func (a *analysis) end(s *seat) {
	if s.over() {
		return
	}
	s.Until = a.now
	s.closeAway(a.now)
	if s.link != nil {
		s.relay = *a.relays[s.link.relay]
	}
}

func (s *seat) closeAway(now Moment) {
	if s.away.Seen() {
		s.Away[len(s.Away)-1].Until = now.Seconds
	}
}

// seatPlayer starts a stay, of a new player if p is nil. It returns nil if there are too many.
func (a *analysis) seatPlayer(o *opening, p *player, member wire.MemberID, session wire.Session) *seat {
	if p == nil && len(o.room.players) == maxPlayersPerRoom {
		a.limits.seats.refused++
		return nil
	}
	if !a.limits.seats.take() {
		return nil
	}
	s := &seat{Stay: &Stay{Member: int(member), From: a.now}, player: p, opening: o, member: member}
	if p == nil {
		s.player = &player{Player: &Player{}, room: o.room}
		o.room.players = append(o.room.players, s.player)
	} else {
		a.end(p.seat())
		p.seat().next = s
	}
	s.player.seats, s.player.Stays = append(s.player.seats, s), append(s.player.Stays, s.Stay)
	o.seats[member] = s
	s.setSession(session)
	return s
}

func (s *seat) setSession(session wire.Session) {
	if s.session = session; session != 0 {
		s.opening.all[session] = s
	}
}

// assume seats a member who is heard before any roster, as when the capture began late.
func (a *analysis) assume(o *opening, member wire.MemberID, address netip.AddrPort) *seat {
	var known *player
	if l := a.links[address]; l != nil && l.seat.player.room == o.room {
		known = l.seat.player
	} else if o != o.room.current {
		return nil // only a roster's names can tell which of the earlier players it is
	}
	s := a.seatPlayer(o, known, member, 0)
	if s != nil && known == nil {
		a.tell(o.room, Present, s.player, "is in the room as member %d", member)
	}
	return s
}

// bind returns nil for a player with too many addresses.
func (a *analysis) bind(s *seat, address, relay netip.AddrPort) *link {
	l := s.opening.links[address]
	if l != nil && l.seat == s {
		return l
	}
	if p := s.player; s.link != nil { // a seat's first is always kept
		if p.links == maxLinksPerPlayer || !a.limits.seats.take() {
			return nil
		}
		p.links++
	}
	l = &link{seat: s, address: address, relay: relay}
	s.link, s.opening.links[address], a.links[address] = l, l, l
	if !slices.Contains(s.player.Addresses, address) {
		s.player.Addresses = append(s.player.Addresses, address)
	}
	return l
}

// linkOf returns the link that a datagram is on, or nil for a stranger's.
func (a *analysis) linkOf(o *opening, d datagram) *link {
	member := d.Destination
	if d.up {
		member = d.Source
	}
	l := o.links[d.player]
	if !member.Valid() {
		return l
	}
	s := o.seats[member]
	switch {
	case l != nil && (s == nil || s == l.seat || s.link != nil):
		return l
	case l != nil && s.player != l.seat.player && (d.up || d.Type == wire.TypeData):
		return l // a removed player goes on under a number that is now another's
	case s == nil && !o.roster.Seen():
		s = a.assume(o, member, d.player)
	case s != nil && s.link != nil && d.up:
		s.stray.keepFirst(a.now)
		s.strayFrom = d.player
		return nil
	}
	if s == nil {
		return nil
	}
	return a.bind(s, d.player, d.relay)
}

// count credits a datagram to the link's player.
func (l *link) count(d datagram, now Moment) {
	s := l.seat
	if d.up {
		s.player.Sent.add(d.traffic())
	} else {
		s.player.Received.add(d.traffic())
	}
	switch {
	case s.over() && d.up:
		s.resumed.keepFirst(now)
	case s.over():
	case d.up:
		s.sent, s.stray, s.bounced = now, Moment{}, Moment{}
	default:
		s.got = now
	}
}
