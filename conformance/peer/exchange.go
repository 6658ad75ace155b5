package peer

import (
	"bytes"
	"slices"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// SmallestMessage is the size of a DATA whose sealed message has a kind and no body.
const SmallestMessage = wire.HeaderSize + envelope.Overhead

// Exchange is one datagram with all that it drew, anywhere: answers with its nonce, PONGs with its bytes, or copies.
type Exchange struct {
	From  *Player
	Room  *Room
	Bytes []byte
	Note  string
	// FromOldAddress sends it from where the player was before its last move.
	FromOldAddress bool
	// Reply is the type that it should draw, once for each of Receivers.
	Reply     wire.Type
	Receivers []*Player

	SentAt  node.Time // first
	Sends   int
	Replies []*Arrival

	routine bool
	attempt *Attempt
}

// echo is what ties a reply to its exchange.
type echo struct {
	nonce wire.Nonce
	tail  [16]byte // of a payload, which for a sealed message is its Poly1305 tag
}

func echoOf(payload []byte) (e echo) {
	copy(e.tail[:], payload[max(0, len(payload)-len(e.tail)):])
	return e
}

// Send sends the datagram, for the first time or again.
func (e *Exchange) Send() *Exchange {
	if e.Sends++; e.Sends == 1 {
		e.SentAt = e.From.stage.Now()
	}
	e.From.send(trace.Frame{Bytes: e.Bytes, Note: e.Note, Routine: e.routine}, e.FromOldAddress)
	return e
}

// Reached reports whether the player got the reply at its present address.
func (e *Exchange) Reached(p *Player) bool {
	return slices.ContainsFunc(e.Replies, func(a *Arrival) bool { return a.To == p && !a.Old && a.Type == e.Reply })
}

// Lacking returns the first receiver that is still without its reply, or nil.
func (e *Exchange) Lacking() *Player {
	for _, p := range e.Receivers {
		if !e.Reached(p) {
			return p
		}
	}
	return nil
}

// Drew returns the replies, and whatever else arrived with the start of its payload, however malformed.
func (e *Exchange) Drew() []*Arrival {
	start := e.Bytes[min(wire.HeaderSize, len(e.Bytes)):min(wire.HeaderSize+len(echo{}.tail), len(e.Bytes))]
	drew := slices.Clone(e.Replies)
	for _, a := range e.From.stage.Inbox {
		if a.Flaw != "" && len(start) > 0 && len(a.Bytes) > wire.HeaderSize && bytes.HasPrefix(a.Bytes[wire.HeaderSize:], start) {
			drew = append(drew, a)
		}
	}
	return drew
}

// Quietly keeps the exchange out of traces, as one that only tests whether the relay is there.
func (e *Exchange) Quietly() *Exchange {
	e.routine = true
	return e
}

// Complete waits for the replies of all exchanges, and sends again those that lack one. It returns the first that
// still does after three tries, or nil.
func (s *Stage) Complete(exchanges ...*Exchange) *Exchange {
	open := slices.Clone(exchanges)
	complete := func() bool {
		open = slices.DeleteFunc(open, func(e *Exchange) bool { return e.Lacking() == nil })
		return len(open) == 0
	}
	again := func() {
		for _, e := range open {
			e.renumber()
			e.Send()
		}
	}
	if s.await(complete, again) || complete() {
		return nil
	}
	return open[0]
}

// renumber gives a member's datagram its next sequence, as a game would: a relay may drop one that it has seen.
func (e *Exchange) renumber() {
	if d, err := wire.Parse(e.Bytes); err == nil && d.Type != wire.TypeConnect {
		e.Bytes = e.From.Datagram(d.Type, d.Destination, d.Payload)
	}
}

// await waits for an answer through three tries, the first of which has been made.
func (s *Stage) await(answered func() bool, again func()) bool {
	for try := 1; try <= tries; try++ {
		if try > 1 {
			again()
		}
		if s.Wait(answered, s.Patience()) {
			if try > 1 {
				s.noteLoss()
			}
			return true
		}
	}
	return false
}

// Datagram returns a datagram from the player's seat, with the right tag.
func (p *Player) Datagram(kind wire.Type, destination wire.MemberID, payload []byte) []byte {
	p.sequence++
	d := wire.Datagram{Payload: payload, Header: wire.Header{
		Version: wire.ProtocolVersion, Type: kind, Room: p.Seat.RoomID, Source: p.Seat.Member, Destination: destination, Sequence: p.sequence,
	}}
	d.Tag = p.Seat.Room.Tagger.Tag(d)
	return d.Append(make([]byte, 0, d.Size()))
}

// NewExchange prepares a datagram from the player's seat, to be known again by its payload.
func (p *Player) NewExchange(kind wire.Type, destination wire.MemberID, payload []byte) *Exchange {
	e := &Exchange{From: p, Room: p.Seat.Room, Bytes: p.Datagram(kind, destination, payload), Reply: kind}
	p.stage.exchanges[echoOf(payload)] = e
	return e
}

// NewPing prepares a PING.
func (p *Player) NewPing() *Exchange {
	payload := p.stage.Bytes(len(wire.Ping{}))
	for p.stage.exchanges[echoOf(payload)] != nil {
		payload = p.stage.Bytes(len(payload))
	}
	e := p.NewExchange(wire.TypePing, wire.Relay, payload)
	e.Reply, e.Receivers = wire.TypePong, []*Player{p}
	return e
}

// NewMessage prepares a DATA of this whole size. At a size that no sealed message has, its payload is random.
func (p *Player) NewMessage(destination wire.MemberID, size int, receivers []*Player) *Exchange {
	var payload []byte
	if size >= SmallestMessage && size <= wire.MaxDatagram {
		p.counter++
		payload, _ = envelope.Seal(nil, p.Seat.Room.key, // fails only for a size outside that range
			envelope.Route{Source: p.Seat.Member, Destination: destination},
			envelope.Stamp{Session: p.Seat.Session, Counter: p.counter},
			message.Message{Kind: message.FirstTestKind, Body: make([]byte, size-SmallestMessage)})
	} else {
		payload = p.stage.Bytes(size - wire.HeaderSize)
	}
	e := p.NewExchange(wire.TypeData, destination, payload)
	e.Receivers = receivers
	return e
}

// SendTwice sends a datagram that gets no answer as the game does: twice.
func (p *Player) SendTwice(kind wire.Type, payload []byte) {
	datagram := p.Datagram(kind, wire.Relay, payload)
	p.Send(datagram, "")
	p.Send(datagram, "")
}

// SendLeave leaves without waiting for anything.
func (p *Player) SendLeave() {
	p.SendTwice(wire.TypeLeave, nil)
	p.Gone()
}

// Leave leaves, and returns when the relay has had its chance to act on it.
func (p *Player) Leave() {
	for range tries {
		p.SendLeave()
		ping := p.NewPing().Quietly().Send()
		if !p.Knock() || ping.Lacking() != nil {
			return
		}
	}
}

// Knock sends a CONNECT that changes nothing, and reports whether anything at all answered it. What the player sent
// before has then been handled.
func (p *Player) Knock() bool {
	s := p.stage
	s.pace(p.Site.challenges)
	flawed := p.flawed
	knock := p.NewConnect(p.NewRequest(wire.Create, s.NewRoom())).Quietly().Send()
	return s.await(func() bool { return len(knock.Replies) > 0 || p.flawed > flawed }, func() { knock.Send() })
}
