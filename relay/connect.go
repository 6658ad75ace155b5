package relay

import (
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// repeatLimit is for CONNECTs sent again. A game sends at most eight in a second.
var repeatLimit = limit{rate: 20, burst: 40}

// attempt is a CONNECT with what the relay knows about it.
type attempt struct {
	wire.Connect
	from     node.Endpoint
	sequence wire.Sequence
	room     *room   // nil if no open room has the locator
	member   *member // nil unless the client id and token are a member's
}

func (a attempt) tagger() *wire.Tagger { return wire.NewTagger(a.Locator) }

// connect makes its checks in the order of spec/relay.md. Rules join.malformed, join.tolerant, roster.names,
// roster.clean-names and roster.cut-characters.
func (r *Relay) connect(from node.Endpoint, d wire.Datagram) {
	request, err := wire.ParseConnect(d.Payload)
	if err != nil || !request.Intent.Valid() {
		r.drop(DropMalformed)
		return
	}
	a := attempt{Connect: request, from: from, sequence: d.Sequence, room: r.byLocator[request.Locator]}
	if a.room != nil {
		a.member = a.room.recognise(a)
	}
	switch sender := r.byAddress[from]; {
	case !r.proven(a):
		r.challenge(a)
	case !a.tagger().Verify(d): // Rule guard.connect-tag.
		r.refuse(a, refusedForTag)
	case sender != nil && sender.admittedBy(a):
		r.repeatJoined(sender, a)
	default:
		r.decide(a)
	}
}

// proven reports whether the sender is known to receive at its address. Rules rejoin.no-challenge and rejoin.challenge.
func (r *Relay) proven(a attempt) bool {
	inPlace := a.member != nil && a.member.address == a.from && a.member.session == a.Session
	return inPlace || r.cookies.proves(a.Cookie, a.from, r.now)
}

// repeatJoined answers again for a JOINED that may have been lost. Repeats have a budget of their own, so that they
// neither flood the member nor use up its datagrams. Rules join.repeat, member.repeats and member.repeats-apart.
func (r *Relay) repeatJoined(m *member, a attempt) {
	if !m.connects().repeats.take(r.now, repeatLimit, 1) {
		r.drop(DropRepeatLimit)
		return
	}
	m.heard = r.now
	r.sendJoined(m, a.Nonce)
}

// decide charges the network one join whatever the answer, unless it has just paid for the same refusal.
// Rules network.any-answer and network.asked-again.
func (r *Relay) decide(a attempt) {
	refusal := r.refusalOf(a)
	switch {
	case refusal != nil && r.refusals.has(a, refusal.reason):
		r.refuse(a, refusal)
	case !r.chargeJoin(a, refusal):
		r.refuse(a, refusedForJoins)
	case refusal != nil:
		r.refusals.add(r.now, a, refusal.reason)
		r.refuse(a, refusal)
	default:
		r.admit(a)
	}
}

func (r *Relay) chargeJoin(a attempt, refusal *refusal) bool {
	left, ok := r.networkJoins.take(r.now, NetworkOf(a.from.Remote))
	if !ok {
		r.report(Event{Kind: JoinsSpent, From: a.from.Remote})
		return false
	}
	purpose := "join"
	switch {
	case refusal != nil:
		purpose = "refusal: " + refusal.text
	case a.room == nil:
		purpose = "new room"
	case a.member != nil:
		purpose = "rejoin"
	}
	r.report(Event{Kind: JoinCharged, From: a.from.Remote, Purpose: purpose, JoinsLeft: left})
	return true
}
