package session

import (
	"time"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const silenceLimit = 8 * time.Second

// stay is the time from one JOINED to the next.
type stay struct {
	token   wire.Token
	counter envelope.Counter // of the next message
	heardAt node.Time        // the last sign of life

	pingAt node.Time
	pings  pings

	rosterNumber wire.Sequence
	rosterAt     node.Time
	displaced    bool // the last ROSTER lists another session under this client's number
}

// takeInRoom takes no ERROR, since the attempt that one could answer is over. Rule refusal.in-room.
func (c *Client) takeInRoom(d wire.Datagram) error {
	switch {
	case d.Room != c.view.Room:
		return errUnexpected
	case d.Type == wire.TypeData: // the seal vouches for it, and the tag would add nothing
		return c.takeData(d)
	case !c.tagger.Verify(d): // Rule list.tag.
		return errTag
	case d.Type == wire.TypeRoster:
		return c.takeRoster(d)
	case d.Type == wire.TypePong:
		return c.takePong(d)
	}
	return errUnexpected
}

// noteLife is for a PONG, a well-formed ROSTER and a delivered message, and nothing else. Rule stay.life-signs.
func (c *Client) noteLife() { c.stay.heardAt = c.now }

// Rule stay.silence. Rule stay.silence-time.
func (c *Client) silenceDue() node.Time { return c.stay.heardAt.Add(silenceLimit) }

// keepSeat fires the timers of a client in the room.
func (c *Client) keepSeat() {
	switch {
	case c.now >= c.silenceDue():
		c.rejoin(Silence)
	case c.now >= c.displacementDue():
		c.displaceableAt = c.now.Add(displacementGap)
		c.rejoin(Displaced)
	case c.now >= c.renameDue():
		c.rejoin(Renamed)
	case c.now >= c.stay.pingAt:
		c.ping()
	}
}
