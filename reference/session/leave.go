package session

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// sentTwice is for a goodbye and a KICK, which nothing acknowledges.
const sentTwice = 2

// leave carries out a command that ends the session. A client that moves on or is turned off keeps its windows.
func (c *Client) leave(cause Cause, movingOn bool) {
	if cause != RelayChanged {
		c.sayGoodbye()
	}
	windows := c.windows
	c.end(cause)
	if movingOn || cause == TurnedOff {
		c.windows = windows
	}
}

// Rule leave.goodbye.
func (c *Client) sayGoodbye() {
	for range sentTwice {
		if c.view.State == InRoom {
			c.seal(wire.Everyone, message.Message{Kind: message.KindBye})
		}
		if c.view.State.Seated() {
			c.sendFromSeat(wire.TypeLeave, wire.Relay, nil)
		}
	}
}

// end makes the client idle, persistent or not, until the next Create or Join. Rule leave.ends.
func (c *Client) end(cause Cause) {
	was := c.view.State
	c.view, c.attempt, c.stay, c.outbox = View{}, attempt{}, stay{}, nil
	clear(c.windows[:])
	c.report(Ended{was, cause})
}

func (c *Client) kick(entry wire.Entry) {
	for range sentTwice {
		c.sendFromSeat(wire.TypeKick, wire.Relay, wire.Kick{Member: entry.Member, Session: entry.Session}.Append(c.payload))
	}
	c.report(Removing{entry})
}
