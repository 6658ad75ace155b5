package session

import "example.com/coopspec/reference/envelope"

// SkipTo gives the next message this counter, which would otherwise take months of sending.
func (c *Client) SkipTo(counter envelope.Counter) { c.stay.counter = counter }
