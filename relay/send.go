package relay

import (
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// sendTo sends a datagram of the relay's own to a member. Rule guard.addressed.
func (r *Relay) sendTo(m *member, kind wire.Type, payload []byte) {
	header := wire.Header{Type: kind, Room: m.room.id, Destination: m.id, Sequence: m.room.sequence}
	r.send(m.address, &m.room.tagger, header, payload)
}

// answer sends to the address of a CONNECT, with the tag of its locator. Rule join.answers.
func (r *Relay) answer(a attempt, kind wire.Type, payload []byte) {
	r.send(a.from, a.tagger(), wire.Header{Type: kind}, payload)
}

// send frames and tags all that the relay makes itself. Rule guard.readable.
func (r *Relay) send(to node.Endpoint, tagger *wire.Tagger, header wire.Header, payload []byte) {
	header.Version = wire.ProtocolVersion
	datagram, _ := tagger.Pack(r.packed, header, payload) // the largest, a JOINED, has 330 bytes
	r.out.Send(to, datagram)
}

func (r *Relay) sendJoined(m *member, nonce wire.Nonce) {
	var entries [wire.MaxMembers]wire.Entry
	joined := wire.Joined{Member: m.id, Nonce: nonce, Token: m.tokens.current, Roster: m.room.roster(entries[:0])}
	m.room.sequence++
	r.sendTo(m, wire.TypeJoined, joined.Append(r.payload))
}

func (r *Relay) refuse(a attempt, why *refusal) {
	r.stats.Refused[why.reason]++
	r.answer(a, wire.TypeError, wire.Refusal{Reason: why.reason, Nonce: a.Nonce, Text: why.text}.Append(r.payload))
}

// answerOtherVersion has no nonce to echo and no locator to tag with. Like a CHALLENGE it goes to an unproven address,
// so it is paid for like one and is never larger than what came. Rule guard.version-answer.
func (r *Relay) answerOtherVersion(from node.Endpoint, d wire.Datagram) {
	answer := wire.Datagram{
		Header:  wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeError},
		Payload: wire.Refusal{Reason: refusedForVersion.reason, Text: refusedForVersion.text}.Append(r.payload),
	}
	if answer.Size() > d.Size() || !r.takeNewcomerChallenge(from) {
		r.drop(DropOtherVersion)
		return
	}
	r.stats.Refused[refusedForVersion.reason]++
	r.out.Send(from, answer.Append(r.packed))
}
