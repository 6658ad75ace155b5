package session

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// OutboxSize is how many messages and removals can wait for the next Wake.
const OutboxSize = 256

// lastCounter leaves room for a goodbye.
const lastCounter envelope.Counter = math.MaxUint32 - sentTwice

// Why a Send or Kick is refused.
var (
	ErrNotInRoom  = errors.New("not in a room: wait until one is entered")
	ErrNoMember   = errors.New("no other member of the room has this number")
	ErrOutboxFull = errors.New("too many messages are waiting: let the network run before sending more")
	ErrPos        = errors.New("a position is never sent: use another kind of message")
	ErrNotCreator = errors.New("only the player who made the room can remove a member")
)

// parcel is a message that waits to be sent, or else a removal.
type parcel struct {
	to      wire.MemberID
	message message.Message
	remove  wire.Entry
}

// Send copies a message for one member or for [wire.Everyone]. It goes out once, in the present session or not at
// all, and may be lost. Rule check.pos.
func (c *Client) Send(to wire.MemberID, m message.Message) error {
	switch _, listed := c.otherMember(to); {
	case len(m.Body) > message.MaxBody:
		return fmt.Errorf("a body of %d bytes is %w: the most is %d", len(m.Body), wire.ErrTooLong, message.MaxBody)
	case m.Kind == message.KindPos:
		return ErrPos
	case !c.staying():
		return ErrNotInRoom
	case !listed && to != wire.Everyone:
		return ErrNoMember
	}
	m.Body = bytes.Clone(m.Body)
	return c.post(parcel{to: to, message: m})
}

// Kick asks the relay to remove a member, in the session that is listed for it now.
func (c *Client) Kick(member wire.MemberID) error {
	entry, listed := c.otherMember(member)
	switch {
	case !c.staying():
		return ErrNotInRoom
	case !c.view.Creator:
		return ErrNotCreator
	case !listed:
		return ErrNoMember
	}
	return c.post(parcel{to: wire.Relay, remove: entry})
}

func (c *Client) staying() bool { return c.view.State == InRoom && c.orders.end == "" }

func (c *Client) post(p parcel) error {
	if len(c.outbox) == OutboxSize {
		c.stats.OutboxFull++
		return ErrOutboxFull
	}
	c.outbox = append(c.outbox, p)
	return nil
}

// emptyOutbox rejoins rather than let the counter wrap, which would use a nonce twice. Rule send.counter.
func (c *Client) emptyOutbox() {
	for i := 0; i < len(c.outbox); i++ { // the observer may add to it, and a rejoin drops it
		switch p := c.outbox[i]; {
		case p.to == wire.Relay:
			c.kick(p.remove)
		case c.stay.counter > lastCounter:
			c.rejoin(CounterSpent)
		default:
			c.seal(p.to, p.message)
		}
	}
	c.outbox = c.outbox[:0]
}

// seal sends a message under the session's next counter. Rule send.sealed.
func (c *Client) seal(to wire.MemberID, m message.Message) {
	stamp := envelope.Stamp{Session: c.view.Session, Counter: c.stay.counter}
	c.stay.counter++
	payload, _ := envelope.Seal(c.payload, c.key, envelope.Route{Source: c.view.Member, Destination: to}, stamp, m) // Send checked the size
	c.sendFromSeat(wire.TypeData, to, payload)
}

func (c *Client) sendFromSeat(t wire.Type, to wire.MemberID, payload []byte) {
	c.transmit(wire.Header{Type: t, Room: c.view.Room, Source: c.view.Member, Destination: to, Sequence: c.nextSequence()}, payload)
}

// transmit tags a datagram with the locator, which is all that the relay learns of the secret. Rule send.no-secret.
func (c *Client) transmit(header wire.Header, payload []byte) {
	header.Version = wire.ProtocolVersion
	datagram, _ := c.tagger.Pack(c.packed, header, payload) // no payload made here is too long
	c.stats.Sent++
	c.out.Send(node.Endpoint{Remote: c.relay}, datagram)
}

func (c *Client) nextSequence() wire.Sequence {
	c.sequence++
	return c.sequence - 1
}
