package session

import (
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// takeData makes the receiver's checks, cheapest first. Only a message whose seal opens can touch the window, so a
// forgery costs the true message nothing. Rule check.order.
func (c *Client) takeData(d wire.Datagram) error {
	sender, listed := c.otherMember(d.Source)
	if !listed || !c.isDestination(d.Destination) {
		return errSender
	}
	e, err := envelope.Parse(d.Payload) // Rule check.size.
	if err != nil {
		return err
	}
	if !inListedSession(sender, e) {
		return errSender
	}
	window := c.windowOf(sender)
	if window.repeats(e.Stamp) {
		return errReplay
	}
	m, err := c.open(d.Header, e)
	if err != nil {
		return errTag
	}
	if !window.admit(e.Stamp) {
		return errReplay
	}
	c.deliver(Delivered{sender.Member, sender.Session, d.Destination, m})
	return nil
}

// Rule check.sender.
func (c *Client) otherMember(member wire.MemberID) (wire.Entry, bool) {
	entry, listed := c.view.Roster.Find(member)
	return entry, listed && member != c.view.Member
}

// Rule check.destination.
func (c *Client) isDestination(destination wire.MemberID) bool {
	return destination == c.view.Member || destination == wire.Everyone
}

// inListedSession refuses whatever was recorded before its sender last joined. Rule check.session.
func inListedSession(sender wire.Entry, e envelope.Envelope) bool { return e.Session == sender.Session }

// windowOf goes by the member's number, and no roster or rejoin clears it. Rule replay.per-sender.
func (c *Client) windowOf(sender wire.Entry) *window { return &c.windows[sender.Member] }

// Rule check.seal.
func (c *Client) open(header wire.Header, e envelope.Envelope) (message.Message, error) {
	return envelope.Open(c.key, envelope.Route{Source: header.Source, Destination: header.Destination}, e)
}

// deliver hands on every kind but POS, known or not, and answers none. Rule check.kinds. Rule check.pos.
func (c *Client) deliver(m Delivered) {
	c.noteLife()
	if m.Kind != message.KindPos {
		c.report(m)
	}
}
