package session

import (
	"cmp"
	"errors"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Why a Create or Join is refused.
var (
	ErrNoRelay  = errors.New("no relay is set: give its address first")
	ErrNoSecret = errors.New("joining needs the room's secret: ask its maker")
)

// orders is what the commands since the last call come to. However many there were, it is at most one end and then
// one beginning, so there is no queue that could refuse a Leave.
type orders struct {
	end     Cause
	intent  wire.Intent
	secret  secret.Secret
	renamed bool
}

// Create leaves any room and makes the one with this secret. For the zero Secret it draws a new one.
func (c *Client) Create(room secret.Secret) error { return c.orderEntry(wire.Create, room) }

// Join leaves any room and enters the one with this secret.
func (c *Client) Join(room secret.Secret) error {
	if room.IsZero() {
		return ErrNoSecret
	}
	return c.orderEntry(wire.Join, room)
}

// Leave sends what is waiting, says goodbye and makes the client idle.
func (c *Client) Leave() { c.orderEnd(LeaveRequested) }

// TurnOff is Leave for a game that exits or turns co-op off.
func (c *Client) TurnOff() { c.orderEnd(TurnedOff) }

// SetRelay makes the client idle without a goodbye. Later attempts go to this relay; nil is none.
func (c *Client) SetRelay(relay node.Finder) {
	c.config.Relay = relay
	c.orderEnd(RelayChanged)
}

// Rename gives the player another name. In a room that takes a rejoin, once the name has stood for a second.
func (c *Client) Rename(name string) {
	if name = wire.CleanName(name); name != c.config.Name {
		c.config.Name, c.orders.renamed = name, true
	}
}

func (c *Client) orderEntry(intent wire.Intent, room secret.Secret) error {
	if c.config.Relay == nil {
		return ErrNoRelay
	}
	c.orderEnd(LeaveRequested)
	c.orders.intent, c.orders.secret = intent, room
	return nil
}

func (c *Client) orderEnd(cause Cause) {
	c.orders = orders{end: cmp.Or(c.orders.end, cause), renamed: c.orders.renamed}
}

func (c *Client) obey() {
	c.emptyOutbox()
	o := c.orders
	c.orders = orders{}
	if o.renamed {
		c.renameAt = c.now.Add(nameSettles)
	}
	if o.end != "" && c.view.State != Idle {
		c.leave(o.end, o.intent.Valid())
	}
	if o.intent.Valid() && c.orders.end == "" { // or the observer has just changed its mind
		c.begin(o.intent, o.secret)
	}
}
