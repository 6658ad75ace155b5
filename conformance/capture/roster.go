package capture

import (
	"slices"

	"example.com/coopspec/reference/wire"
)

// rosterPeriod is a little more than the longest time between two rosters. Rule roster.periodic.
const rosterPeriod Seconds = 6

func (a *analysis) roster(o *opening, l *link, d datagram) {
	roster, err := wire.ParseRoster(d.Payload)
	if !a.parsed(d, relayOf(o.room, d.relay), err) || !a.checkRoster(o, d, roster) {
		return
	}
	if l == nil || a.inOrder(l, d, roster) {
		a.takeRoster(o, d, roster)
	}
}

// checkRoster reports whether a game takes the roster.
func (a *analysis) checkRoster(o *opening, d datagram, roster wire.Roster) bool {
	by, makers := relayOf(o.room, d.relay), 0
	if !roster.Valid() {
		a.accuse("payload.roster-numbers", by, "a roster has a number twice, or one outside 1 to %d", wire.MaxMembers)
		return false
	}
	for _, e := range roster {
		if e.Marks.Has(wire.Maker) {
			makers++
		}
		if s := o.all[e.Session]; (s == nil || s.name != e.Name) && wire.CleanName(e.Name) != e.Name {
			a.accuse("roster.clean-names", by, "member %d's name has characters that must be replaced", e.Member)
		}
	}
	if makers > 1 {
		a.accuse("roster.maker", by, "a roster marks %d members as the maker", makers)
	}
	return true
}

// inOrder reports whether a roster is later than the last one on its link.
func (a *analysis) inOrder(l *link, d datagram, roster wire.Roster) bool {
	own, _ := roster.Find(l.seat.member)
	sameSeat := own.Session == l.seat.session && own.Session != 0
	age := a.now.since(l.roster)
	if l.roster.Seen() && !d.Sequence.Follows(l.rosterNumber) && age < 2*rosterPeriod {
		if sameSeat && age > transit {
			a.accuse("roster.sequence", l.sender(d), "a ROSTER has the sequence %d after %d in frame %d", d.Sequence, l.rosterNumber, l.roster.Frame)
		}
		return false
	}
	if l.suspicion != nil && sameSeat && a.now.since(l.suspicion.Moment) > 0 {
		a.file(*l.suspicion)
	}
	l.roster, l.rosterNumber, l.suspicion = a.now, d.Sequence, nil
	return true
}

// stale reports whether a roster has been overtaken by one to another member.
func (a *analysis) stale(o *opening, number wire.Sequence) bool {
	if o.replaced.Seen() {
		return a.now.since(o.replaced) < transit
	}
	return o.roster.Seen() && a.now.since(o.roster) < transit && o.rosterNumber.Follows(number)
}

func (a *analysis) takeRoster(o *opening, d datagram, roster wire.Roster) {
	if a.stale(o, d.Sequence) {
		return
	}
	a.enter(o)
	before := o.seats
	for member, s := range before {
		if e, listed := roster.Find(wire.MemberID(member)); s != nil && (!listed || s.session != e.Session && s.session != 0) {
			o.seats[member] = nil
		}
	}
	for _, e := range roster {
		s := o.seats[e.Member]
		if s == nil {
			s = a.arrive(o, e, before[e.Member])
		}
		if s != nil {
			a.list(s, e)
		}
	}
	for member, s := range before {
		if s != nil && o.seats[member] != s {
			a.unlist(s)
		}
	}
	o.roster, o.rosterNumber = a.now, d.Sequence
}

func (a *analysis) list(s *seat, e wire.Entry) {
	if !s.listed.Seen() {
		s.setSession(e.Session)
		s.name, s.player.Name = e.Name, a.censor.name(e.Name)
	}
	if s.marks = e.Marks; s.over() {
		return
	}
	s.listed = a.now
	switch away := e.Marks.Has(wire.Away); {
	case away && !s.away.Seen() && a.limits.events.take():
		s.away, s.Away = a.now, append(s.Away, Span{From: a.now.Seconds})
		s.ignored = s.sent.Seen() && a.now.since(s.sent) < lull
		a.tell(s.player.room, Silent, s.player, "has fallen silent: the relay marks it as away")
	case !away && s.away.Seen():
		s.closeAway(a.now)
		s.away = Moment{}
		a.tell(s.player.room, Heard, s.player, "is heard again")
	}
}

func (a *analysis) unlist(s *seat) {
	s.unlisted = a.now
	r := s.player.room
	switch {
	case s.over():
	case s.bye.Seen():
		a.tell(r, Left, s.player, "leaves")
	case s.removal().Seen():
		a.tell(r, Removed, s.player, "is removed")
	case s.away.Seen():
		a.tell(r, Dropped, s.player, "is dropped for its silence")
	default:
		a.tell(r, Gone, s.player, "is no longer in the roster")
	}
	a.end(s)
}

// arrive seats a session that a roster lists for the first time. replaced had its number in the roster before.
func (a *analysis) arrive(o *opening, e wire.Entry, replaced *seat) *seat {
	t, _ := a.attempts.Peek(e.Session)
	p := a.recognise(o, e, t, replaced)
	var last *seat
	if p != nil {
		last = p.seat()
	}
	s := a.seatPlayer(o, p, e.Member, e.Session)
	if s == nil {
		return nil
	}
	if t != nil {
		a.admit(s, t)
	}
	if last != nil {
		a.tellReturn(s, last, e, t)
	} else {
		a.tellArrival(s, e, t)
	}
	return s
}

func (a *analysis) admit(s *seat, t *attempt) {
	if !t.admitted && t.challenges == 1 && t.proven.Seen() {
		s.player.ToPlayer.add(t.proven.since(t.challenged))
	}
	t.admitted, t.player, s.player.client = true, s.player, t.client
	s.client = t.client
	t.credit()
	a.bind(s, t.address, t.relay)
	s.sent, s.got = t.last, a.now
}

// recognise returns the player of a new session, or nil for a new one. Without its CONNECT, that goes by the name.
func (a *analysis) recognise(o *opening, e wire.Entry, t *attempt, replaced *seat) *player {
	if t != nil && t.player != nil && t.player.room == o.room {
		return t.player
	}
	could := func(p *player) bool {
		s := p.seat()
		return o.seats[s.member] != s && (t == nil || p.client == t.client || p.client == 0 && (t.hasToken || s.opening != o))
	}
	if replaced != nil && could(replaced.player) {
		unbroken := a.now.since(o.roster) < rosterPeriod && !replaced.over() && !replaced.bye.Seen() && !replaced.away.Seen()
		if replaced.name == e.Name || unbroken {
			return replaced.player
		}
	}
	for _, p := range slices.Backward(o.room.players) {
		if s := p.seat(); could(p) && s.name == e.Name && (t != nil || !s.leave.Seen() && !s.removal().Seen()) {
			return p
		}
	}
	return nil
}

func (a *analysis) tellArrival(s *seat, e wire.Entry, t *attempt) {
	r, o := s.player.room, s.opening
	switch {
	case t != nil && t.hasToken:
		a.tell(r, Rejoined, s.player, "rejoins as member %d, from %s", e.Member, t.address)
	case t != nil && t.intent == wire.Create:
		a.tell(r, Created, s.player, "creates room %s as member %d, from %s", o.id, e.Member, t.address)
	case t != nil:
		a.tell(r, Joined, s.player, "joins as member %d, from %s", e.Member, t.address)
	case o.roster.Seen():
		a.tell(r, Joined, s.player, "joins as member %d", e.Member)
	default:
		a.tell(r, Present, s.player, "is in the room as member %d", e.Member)
	}
}

func (a *analysis) tellReturn(s, last *seat, e wire.Entry, t *attempt) {
	r, p := s.player.room, s.player
	switch {
	case t != nil && t.intent == wire.Create && !t.hasToken:
		a.tell(r, Created, p, "creates the room again, as %s, and is member %d", s.opening.id, e.Member)
	case s.member != last.member:
		a.tell(r, Rejoined, p, "rejoins as member %d, and was member %d", e.Member, last.member)
	default:
		a.tell(r, Rejoined, p, "rejoins as member %d", e.Member)
	}
	if s.link != nil && last.link != nil && s.link.address != last.link.address {
		a.tell(r, Moved, p, "moves from %s to %s", last.link.address, s.link.address)
	}
	if last.listed.Seen() && last.name != e.Name {
		a.tell(r, Renamed, p, "takes this name, and was %q", a.censor.name(last.name))
	}
	sameGame := t != nil && t.client == last.client && last.opening == s.opening
	if sameGame && last.notice.Seen() && t.began.after(last.notice) && a.now.since(last.notice) > transit {
		a.accuse("removal.refused-again", relayOf(r, t.relay), "a game that was removed in frame %d is admitted again", last.notice.Frame)
	}
}
