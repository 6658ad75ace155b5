package load

import "example.com/coopspec/reference/wire"

// floodOnce sends one datagram of the plan's flood.
func (c *crowd) floodOnce() {
	c.tally.Flooded++
	stranger := floodAddress(c.tally.Flooded)
	switch c.plan.Flood {
	case Garbage:
		c.garbage()
	case Connects:
		m := &c.rooms[c.random.IntN(len(c.rooms))].members[0]
		connect := wire.Connect{Intent: wire.Create, Locator: m.room.locator, Client: wire.ClientID(c.random.Uint64()), Name: "Stranger"}
		if c.tally.Flooded%2 == 0 { // a room that is not open; the tag is not read before the challenge
			_, _ = c.source.Read(connect.Locator[:])
		}
		c.sendFrom(stranger, c.connectOf(m, connect))
	case Token:
		m := c.nextToRejoin()
		if before := &c.rooms[(c.rejoiner+len(c.rooms)-1)%len(c.rooms)]; before.joining != nil {
			m = before.joining // it stays the target until it is back
		}
		c.sendFrom(stranger, c.connectOf(m, m.connect))
	case Repeats:
		m := &c.rooms[0].members[0]
		c.sendFrom(m.address, c.connectOf(m, m.connect))
	case NoFlood:
	}
}

func (c *crowd) garbage() {
	m := &c.rooms[c.random.IntN(len(c.rooms))].members[c.random.IntN(c.plan.Members)]
	noise := c.noise[c.random.IntN(len(c.noise)/2):]
	forgery := wire.Datagram{Header: m.header(wire.TypeData), Tag: wire.Tag(noise), Payload: noise[:c.random.IntN(wire.MaxPayload+1)]}
	switch stranger := floodAddress(c.random.IntN(floodNetworks)); c.tally.Flooded % 4 {
	case 0:
		c.sendFrom(stranger, noise[:c.random.IntN(wire.MaxDatagram*5/4)])
	case 1:
		c.sendFrom(stranger, forgery.Append(c.packed))
	case 2: // the dearest to turn down, since only its tag is wrong
		c.sendFrom(m.address, forgery.Append(c.packed))
	default:
		forgery.Version++
		c.sendFrom(stranger, forgery.Append(c.packed))
	}
}
