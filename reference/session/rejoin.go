package session

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	displacementGap = 15 * time.Second
	nameSettles     = time.Second // so that typing a name does not rejoin at each letter
)

// rejoin asks for the same place in a new session. It says no goodbye, which would void the token. Rule return.token.
func (c *Client) rejoin(why Trigger) {
	c.view.State, c.outbox = Rejoining, nil
	if c.newAttempt(wire.Join, c.stay.token) {
		c.report(RejoinBegan{why, c.config.Name})
	}
}

// displacementDue is when to replace a session that the others refuse, since their rosters list another. The gap keeps
// forged rosters from using up the network's joins. Rule return.displaced. Rule return.once-in-15-s.
func (c *Client) displacementDue() node.Time {
	if !c.stay.displaced {
		return node.Never
	}
	return c.displaceableAt
}

// renameDue is when to tell the relay a new name, which only a CONNECT can do. Rule return.rename.
func (c *Client) renameDue() node.Time {
	if c.config.Name == c.view.Name || c.orders.renamed {
		return node.Never
	}
	return c.renameAt
}

// roomGone has a persistent creator make the room again, and any other persistent client wait for that.
// Rule return.lost-room.
func (c *Client) roomGone() {
	room, intent := c.view.Secret, wire.Join
	if !c.config.Persistent {
		c.report(RoomGone{Room: room.Label()})
		c.end(RoomLost)
		return
	}
	if c.view.Creator {
		intent = wire.Create
	}
	if c.newAttempt(intent, wire.Token{}) {
		c.view, c.stay = View{State: Connecting, Secret: room}, stay{}
		c.report(RoomGone{room.Label(), intent})
	}
}
