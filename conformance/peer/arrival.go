package peer

import (
	"bytes"
	"fmt"
	"net/netip"
	"slices"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// maxInbox bounds the memory that a relay can make the tester use. The busiest scenario stays under a tenth of it.
const maxInbox = 1 << 20

// Arrival is a datagram that reached a player.
type Arrival struct {
	At    node.Time
	To    *Player
	Old   bool // it came to an address that the player has moved from
	Bytes []byte
	wire.Datagram
	// Flaw says why a game would not take it, or is empty.
	Flaw string
	// Routine marks the answer to a keep-alive or a knock.
	Routine bool

	// From the payload, where its type has them.
	Cookie wire.Cookie
	Token  wire.Token
	Member wire.MemberID
	Reason wire.Reason
	Nonce  wire.Nonce
	Roster wire.Roster
}

func (a *Arrival) String() string {
	if a.Flaw != "" {
		return fmt.Sprintf("%s, which a game drops: %s", trace.Describe(a.Bytes), a.Flaw)
	}
	return trace.Describe(a.Bytes)
}

func (p *Player) receive(a *Arrival, from netip.AddrPort, datagram []byte) {
	s := p.stage
	if len(s.Inbox) == maxInbox {
		s.broken = fmt.Errorf("the relay sent over %d datagrams in one scenario", maxInbox)
		return
	}
	a.Bytes = bytes.Clone(datagram)
	exchange := a.read(from)
	a.Routine = exchange != nil && exchange.routine
	newRoster := a.Type == wire.TypeRoster && !slices.Equal(a.Roster, p.Roster)
	frame := trace.Frame{At: a.At.Sub(s.began), Player: p.label(a.Old), Bytes: a.Bytes, Note: a.Flaw}
	frame.Routine = a.Flaw == "" && (a.Routine || a.Type == wire.TypeRoster && !newRoster)
	s.record.Add(frame)
	s.Inbox = append(s.Inbox, a)

	switch {
	case a.Flaw != "":
		p.flawed++
	case exchange != nil:
		exchange.Replies = append(exchange.Replies, a)
		if exchange.attempt != nil {
			exchange.attempt.take(a)
		}
	case newRoster && !a.Old && a.Room == p.Seat.RoomID:
		p.Roster = a.Roster
	}
}

// read checks the arrival as a game does (spec/relay.md), and returns the exchange that it belongs to, if any.
func (a *Arrival) read(from netip.AddrPort) *Exchange {
	s := a.To.stage
	var err error
	switch a.Datagram, err = wire.Parse(a.Bytes); {
	case err != nil:
		a.Flaw = "it is not well framed"
	case from != s.Relay:
		a.Flaw = fmt.Sprintf("it came from %s, and the player sends to %s", from, s.Relay)
	case a.Version != wire.ProtocolVersion:
		a.Flaw = "it is not of version 2"
	case a.readPayload() != nil:
		a.Flaw = "its payload does not parse"
	case !a.Roster.Valid():
		a.Flaw = "its roster has a number twice, or one outside 1 to 8"
	default:
		var exchange *Exchange
		exchange, a.Flaw = a.match()
		return exchange
	}
	return nil
}

func (a *Arrival) readPayload() (err error) {
	switch a.Type {
	case wire.TypeChallenge:
		var c wire.Challenge
		c, err = wire.ParseChallenge(a.Payload)
		a.Nonce, a.Cookie = c.Nonce, c.Cookie
	case wire.TypeJoined:
		var j wire.Joined
		j, err = wire.ParseJoined(a.Payload)
		a.Nonce, a.Member, a.Token, a.Roster = j.Nonce, j.Member, j.Token, j.Roster
	case wire.TypeError:
		var r wire.Refusal
		r, err = wire.ParseRefusal(a.Payload)
		a.Nonce, a.Reason = r.Nonce, r.Reason
	case wire.TypeRoster:
		a.Roster, err = wire.ParseRoster(a.Payload)
	case wire.TypePong:
		_, err = wire.ParsePing(a.Payload)
	default:
	}
	return err
}

const wrongTag = "its tag is not that of the room's locator"

func (a *Arrival) match() (exchange *Exchange, flaw string) {
	exchanges := a.To.stage.exchanges
	switch a.Type {
	case wire.TypeChallenge, wire.TypeJoined, wire.TypeError:
		return a.matchAnswer(exchanges[echo{nonce: a.Nonce}])
	case wire.TypeRoster:
		return nil, a.flawInRoom()
	case wire.TypePong:
		if exchange = exchanges[echoOf(a.Payload[:len(wire.Ping{})])]; exchange == nil {
			return nil, "it echoes no PING"
		}
		return exchange, a.flawInRoom()
	default:
		if exchange = exchanges[echoOf(a.Payload)]; exchange == nil {
			return nil, "no player sent this payload"
		}
		if sent, _ := wire.Parse(exchange.Bytes); route(a.Datagram) != route(sent) {
			return exchange, "its room id, source or destination is not as it was sent"
		}
		return exchange, ""
	}
}

func (a *Arrival) matchAnswer(exchange *Exchange) (*Exchange, string) {
	switch {
	case a.Reason == wire.OtherVersion, a.Reason == wire.Removed && exchange == nil: // these two answer no CONNECT
		return nil, ""
	case exchange == nil:
		return nil, "its nonce is not the CONNECT's"
	case !exchange.Room.Tagger.Verify(a.Datagram):
		return exchange, wrongTag
	case a.Type == wire.TypeJoined && (a.Room == 0 || !a.Member.Valid()):
		return exchange, "its room id is 0, or its member's number is outside 1 to 8"
	}
	return exchange, ""
}

// flawInRoom checks a ROSTER or PONG. One for a room that the player has just left, or is just entering, is in order.
func (a *Arrival) flawInRoom() string {
	p := a.To
	tagged := slices.IndexFunc(p.rooms, func(r *Room) bool { return r.Tagger.Verify(a.Datagram) })
	switch {
	case tagged < 0:
		return wrongTag
	case p.Present && p.rooms[tagged] == p.Seat.Room && a.Room != p.Seat.RoomID:
		return "its room id is not the one that JOINED gave"
	}
	return ""
}

func route(d wire.Datagram) wire.Header {
	return wire.Header{Room: d.Room, Source: d.Source, Destination: d.Destination}
}
