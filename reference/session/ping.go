package session

import (
	"encoding/binary"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const pingPeriod = 2 * time.Second

// Link is how well the relay answered the last 16 PINGs of this session. The newest is not lost until the next is sent.
type Link struct {
	RoundTrip      time.Duration // of the newest PING that was answered
	Answered, Lost int
}

// pings are the latest that were sent, newest first.
type pings [16]struct {
	token          wire.Ping
	at             node.Time
	roundTrip      time.Duration
	sent, answered bool
}

// ping sends a random token and keeps the time to itself. Rule stay.pings. Rule stay.ping-token.
func (c *Client) ping() {
	random := c.draw()
	if random == 0 {
		c.end(NoRandom)
		return
	}
	p := &c.stay.pings
	copy(p[1:], p[:])
	binary.LittleEndian.PutUint32(p[0].token[:], uint32(random))
	p[0].at, p[0].sent, p[0].answered = c.now, true, false
	c.stay.pingAt = c.now.Add(pingPeriod)
	c.sendFromSeat(wire.TypePing, wire.Relay, p[0].token.Append(c.payload))
}

// takePong takes any token as a sign of life, and only its own as a measurement.
func (c *Client) takePong(d wire.Datagram) error {
	token, err := wire.ParsePing(d.Payload)
	if err != nil {
		return err
	}
	c.noteLife()
	for i := range c.stay.pings {
		if p := &c.stay.pings[i]; p.sent && !p.answered && p.token == token {
			p.answered, p.roundTrip = true, c.now.Sub(p.at)
		}
	}
	return nil
}

// Link returns the round trip and the loss between this client and the relay.
func (c *Client) Link() Link {
	var link Link
	for age, p := range c.stay.pings {
		switch {
		case p.answered:
			if link.Answered++; link.Answered == 1 {
				link.RoundTrip = p.roundTrip
			}
		case p.sent && age > 0:
			link.Lost++
		}
	}
	return link
}
