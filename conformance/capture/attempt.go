package capture

import (
	"fmt"
	"net/netip"
	"slices"

	"example.com/coopspec/reference/wire"
)

// attempt is one effort to get into a room, however many CONNECTs it takes.
type attempt struct {
	address, relay netip.AddrPort
	locator        wire.Locator
	client         wire.ClientID
	nonce          wire.Nonce
	sequence       wire.Sequence
	name           string
	intent         wire.Intent
	hasToken       bool
	admitted       bool
	player         *player // nil for a newcomer

	began, last    Moment // CONNECTs
	challenged     Moment // the first CHALLENGE
	challenges     int
	proven         Moment // the first CONNECT with a cookie
	refused        Moment
	reason         wire.Reason
	sent, received Traffic // not yet credited to a player
	connects       int
}

func (t *attempt) fits(d wire.Datagram) bool { return wire.NewTagger(t.locator).Verify(d) }

func (t *attempt) party() party {
	if t.player != nil {
		return t.player.party()
	}
	return party{address: t.address}
}

func (t *attempt) count(d datagram) {
	if d.up {
		t.sent.add(d.traffic())
	} else {
		t.received.add(d.traffic())
	}
	t.credit()
}

func (t *attempt) credit() {
	if t.player != nil {
		t.player.Sent.add(t.sent)
		t.player.Received.add(t.received)
		t.sent, t.received = Traffic{}, Traffic{}
	}
}

func (a *analysis) connect(d datagram) {
	c, err := wire.ParseConnect(d.Payload)
	if !a.parsed(d, party{address: d.player}, err) || !a.checkConnect(d, c) {
		return
	}
	t, known := a.attempts.Get(c.Session)
	switch {
	case !known:
		t = a.begin(d, c)
		a.attempts.Add(c.Session, t)
	case t.nonce != c.Nonce && t.sequence == d.Sequence:
		a.accuse("connect.same-attempt", t.party(), "a CONNECT has another nonce than frame %d, of the same attempt", t.began.Frame)
	case t.nonce != c.Nonce:
		a.accuse("connect.fresh-ids", t.party(), "a new attempt has the session of frame %d", t.began.Frame)
	}
	t.nonce, t.sequence, t.last = c.Nonce, d.Sequence, a.now
	if !t.admitted {
		t.address = d.player
	}
	a.attemptAt.Add(d.player, t)
	t.connects++
	t.count(d)
	if c.Cookie != (wire.Cookie{}) && !t.proven.Seen() {
		t.proven = a.now
		if t.challenges != 1 { // it may answer any of them
			t.challenges = 0
		}
	}
}

// checkConnect reports whether a relay would act on the CONNECT.
func (a *analysis) checkConnect(d datagram, c wire.Connect) bool {
	by := party{address: d.player}
	if a.censor.finds(c.Name) {
		a.accuse("send.no-secret", by, "the name in a CONNECT holds the secret, which anyone on the path can now read")
	}
	switch {
	case !wire.NewTagger(c.Locator).Verify(d.Datagram):
		a.accuse("connect.request", by, "a CONNECT's tag does not fit the locator in it")
	case !c.Intent.Valid():
		a.accuse("connect.request", by, "a CONNECT has %s, which is neither to create nor to join", c.Intent)
	case c.Client == 0 || c.Session == 0 || c.Nonce == 0:
		a.accuse("connect.request", by, "a CONNECT's client id, session or nonce is 0")
		return true
	default:
		return true
	}
	return false
}

func (a *analysis) begin(d datagram, c wire.Connect) *attempt {
	t := &attempt{
		address: d.player, relay: d.relay, locator: c.Locator, client: c.Client, name: a.censor.name(c.Name),
		intent: c.Intent, hasToken: c.Token != wire.Token{}, began: a.now,
	}
	a.secretAsked = a.secretAsked || c.Locator == a.locator
	if t.player = a.asker(t); t.player == nil {
		return t
	}
	t.player.client = t.client
	if s := t.player.seat(); t.hasToken && s.rejoin == nil && s.opening.all[c.Session] == nil {
		s.rejoin = t
		a.end(s)
		why := ""
		if s.unanswered(a.now) {
			why = fmt.Sprintf(", since the relay has been silent from frame %d at %v", s.lastGot().Frame, s.lastGot().Seconds)
		}
		a.tell(t.player.room, Asked, t.player, "asks to rejoin%s", why)
	}
	return t
}

// asker returns the player who makes an attempt, if it has been in that room.
func (a *analysis) asker(t *attempt) *player {
	var atAddress *player
	if l := a.links[t.address]; l != nil {
		atAddress = l.seat.player
		if r := atAddress.room; r.sample != nil && t.fits(*r.sample) {
			a.locate(r, t.locator)
		}
	}
	r := a.located[roomKey{t.locator, t.relay.Port()}]
	if r == nil {
		return nil
	}
	if i := slices.IndexFunc(r.players, func(p *player) bool { return p.client == t.client }); i >= 0 {
		return r.players[i]
	}
	if atAddress != nil && atAddress.room == r && atAddress.client == 0 && t.hasToken {
		return atAddress
	}
	return nil
}

// answered returns the attempt that a datagram with this nonce answers, if the game would take it.
func (a *analysis) answered(d datagram, nonce wire.Nonce) *attempt {
	t, asked := a.attemptAt.Peek(d.player)
	if !asked || t.nonce != nonce {
		return nil
	}
	t.count(d)
	if !t.fits(d.Datagram) {
		a.accuse("join.answers", relayOf(nil, d.relay), "a %s lacks the tag of the locator in frame %d", d.Type, t.last.Frame)
		return nil
	}
	return t
}

func (a *analysis) challenge(d datagram) {
	c, err := wire.ParseChallenge(d.Payload)
	if !a.parsed(d, relayOf(nil, d.relay), err) {
		return
	}
	if t := a.answered(d, c.Nonce); t != nil && !t.proven.Seen() {
		t.challenged.keepFirst(a.now)
		t.challenges++
	}
}

func (a *analysis) refusal(d datagram) {
	r, err := wire.ParseRefusal(d.Payload)
	switch {
	case !a.parsed(d, relayOf(nil, d.relay), err):
	case r.Reason == wire.Removed && r.Nonce == 0:
		a.noticeOfRemoval(d)
	default:
		if t := a.answered(d, r.Nonce); t != nil {
			a.refuse(t, r.Reason)
		}
	}
}

func (a *analysis) refuse(t *attempt, reason wire.Reason) {
	if t.admitted || t.reason == reason {
		return
	}
	t.refused, t.reason = a.now, reason
	if t.player == nil {
		if r := a.located[roomKey{t.locator, t.relay.Port()}]; r != nil {
			a.tell(r, Refused, nil, "%q at %s is refused: error %d, %s", t.name, t.address, reason, reason)
		}
		return
	}
	a.tell(t.player.room, Refused, t.player, "is refused: error %d, %s", reason, reason)
	if o := t.player.seat().opening; reason == wire.NoSuchRoom && t.hasToken && !o.lost.Seen() {
		o.lost = Evidence{a.now, "the relay answers a rejoin with error 1, no such room"}
	}
}

func (a *analysis) joined(d datagram) {
	j, err := wire.ParseJoined(d.Payload)
	if !a.parsed(d, relayOf(nil, d.relay), err) {
		return
	}
	t := a.answered(d, j.Nonce)
	own, listed := j.Roster.Find(j.Member)
	switch {
	case d.Room == 0 || !j.Member.Valid():
		a.accuse("connect.bad-joined", relayOf(nil, d.relay), "a JOINED gives room %s and number %d", d.Room, j.Member)
		return
	case !listed:
		a.accuse("roster.contents", relayOf(nil, d.relay), "a JOINED's roster lacks the member whom it admits")
	}
	if t != nil {
		defer func() { t.admitted = true }() // also if there are too many rooms to follow this one
	}
	o := a.openingOf(d)
	switch {
	case o == nil || t == nil:
	case o.room.tagger == nil:
		a.locate(o.room, t.locator)
	case !o.room.tagged(d.Datagram): // the relay has given the id to another room
		o = a.open(d)
	}
	if o == nil || !o.room.tagged(d.Datagram) || !a.checkRoster(o, d, j.Roster) {
		return
	}
	a.takeRoster(o, d, j.Roster)
	if s := o.all[own.Session]; s != nil {
		a.settle(s, d, t)
	}
}

// settle puts a seat at the address that its JOINED went to.
func (a *analysis) settle(s *seat, d datagram, t *attempt) {
	if old := s.link; old != nil && s.opening.links[d.player] == nil && a.now.since(s.From) > transit {
		a.tell(s.player.room, Moved, s.player, "moves from %s to %s", old.address, d.player)
	}
	l := a.bind(s, d.player, d.relay)
	if l == nil {
		return
	}
	if t == nil {
		l.count(d, a.now)
	}
	if !l.roster.Seen() {
		l.roster, l.rosterNumber = a.now, d.Sequence
	}
}
