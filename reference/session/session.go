// Package session is a client's side of co-op protocol 2, as described in spec/session.md: it gets into a room, stays
// there, and carries sealed messages. It knows nothing of what they say.
//
// A [Client] is a [node.Node]. Its commands only take note, and make it due at once; they act at the next Wake or
// Receive. So they need no clock, and may be given from inside [Config.Observe]. After a command from anywhere else,
// call Reschedule on the client's [node.Port].
package session

import (
	"crypto/rand"
	"io"
	"net/netip"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Config is what a client starts with.
type Config struct {
	// Name is the player's. It is cleaned and cut by [wire.CleanName].
	Name string
	// Relay is asked for the relay's address once for each attempt, and never while the client is idle.
	Relay node.Finder
	// Persistent makes the client wait for a missing room and make a lost one again. Without it, any ERROR is the end.
	Persistent bool
	// Random is crypto/rand's unless set. Set it only in a simulation: a session drawn twice repeats the seal's nonces.
	Random io.Reader
	// Observe, if set, is told what happens. It may give commands and read the client, but not call Receive or Wake.
	Observe func(now node.Time, event Event)
}

// Client is one start of a game. It is not safe for concurrent use.
type Client struct {
	config   Config
	id       wire.ClientID // drawn for the first attempt
	sequence wire.Sequence // of the next datagram or attempt
	relay    netip.AddrPort

	view    View
	key     secret.Key
	tagger  *wire.Tagger
	orders  orders
	outbox  []parcel
	attempt attempt // while connecting or rejoining
	stay    stay    // while in the room or rejoining
	windows [wire.MaxMembers + 1]window
	stats   Stats

	renameAt       node.Time // when the present name will have stood long enough
	displaceableAt node.Time // when a roster may next cause a rejoin

	// The call in progress, so that each rule need not hand these on.
	now node.Time
	out node.Sender

	payload, packed []byte // reused by every datagram that the client makes
}

// New returns an idle client.
func New(config Config) *Client {
	config.Name = wire.CleanName(config.Name)
	if config.Random == nil {
		config.Random = rand.Reader
	}
	if config.Observe == nil {
		config.Observe = func(node.Time, Event) {}
	}
	return &Client{
		config:  config,
		payload: make([]byte, 0, wire.MaxPayload),
		packed:  make([]byte, 0, wire.MaxDatagram),
	}
}

// Receive handles one datagram.
func (c *Client) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	c.now, c.out = now, out
	c.obey()
	c.stats.count(c.take(from, datagram))
}

// Due returns the time of the next timer. An idle client has none. Rule connect.off.
func (c *Client) Due() node.Time {
	switch {
	case c.orders != orders{} || len(c.outbox) > 0:
		return 0
	case c.view.State == Idle:
		return node.Never
	case c.view.State == InRoom:
		return min(c.stay.pingAt, c.silenceDue(), c.displacementDue(), c.renameDue())
	}
	return c.attempt.due
}

// Wake carries out the commands, and then what is due.
func (c *Client) Wake(now node.Time, out node.Sender) {
	c.now, c.out = now, out
	c.obey()
	if c.view.State == InRoom {
		c.keepSeat()
	}
	if c.view.State.asking() && now >= c.attempt.due {
		c.ask()
	}
}

// take returns why a datagram is dropped, or nil. Rule connect.relay-only.
func (c *Client) take(from node.Endpoint, datagram []byte) error {
	d, err := wire.Parse(datagram)
	switch {
	case err != nil:
		return errForeign
	case from.Remote != c.relay:
		return errSender
	case d.Version != wire.ProtocolVersion:
		return c.takeOtherVersion(d)
	case c.view.State.asking():
		return c.takeAnswer(d)
	case c.view.State == InRoom:
		return c.takeInRoom(d)
	}
	return errUnexpected
}

func (c *Client) report(event Event) { c.config.Observe(c.now, event) }
