package load

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	turnInterval = time.Millisecond

	// A member pings only if it has sent nothing for a while, so that a measurement is of DATA.
	pingAfter = 4 * time.Second
	pingRound = 2 * time.Second // in which each member is looked at once

	// A DATA's payload starts with the time at which it was sent and its room's place.
	stampSize = 8 + 4
)

// crowd is all players of a load, as one [node.Node].
type crowd struct {
	plan   Plan
	relay  netip.AddrPort
	source *rand.ChaCha8
	random *rand.Rand

	rooms        []room
	opened       int
	joining      map[*room]struct{}
	lastAdmitted node.Time
	failure      error

	playing                             bool
	began                               node.Time
	pings, datas, flood, churn, rejoins pace
	pinged, spoken, rejoiner            int // cursors
	tally                               Tally
	delays                              delays

	// The call in progress.
	now node.Time
	out node.Sender
	due node.Time

	payload, noise, scratch, packed []byte
}

func newCrowd(plan Plan, relay netip.AddrPort) *crowd {
	source := rand.NewChaCha8([32]byte{})
	c := &crowd{
		plan: plan, relay: relay, source: source, random: rand.New(source),
		rooms: make([]room, plan.Rooms), joining: map[*room]struct{}{},
		pings:   pace{perSecond: float64(plan.Rooms*plan.Members) / pingRound.Seconds()},
		datas:   pace{perSecond: float64(plan.Rate)},
		churn:   pace{perSecond: plan.Churn},
		payload: make([]byte, plan.Bytes), noise: make([]byte, 4*wire.MaxDatagram),
		scratch: make([]byte, 0, wire.MaxPayload), packed: make([]byte, 0, wire.MaxDatagram),
	}
	_, _ = source.Read(c.noise) // never fails
	if plan.Flood != NoFlood {
		c.flood.perSecond = float64(plan.FloodRate)
		c.rejoins.perSecond = min(1, float64(plan.Rooms)/4) // within a network's joins
	}
	for place := range c.rooms {
		r := &c.rooms[place]
		r.place, r.members = place, make([]member, plan.Members)
		for seat := range r.members {
			r.members[seat] = member{room: r, seat: seat}
		}
	}
	return c
}

func (c *crowd) settled() bool { return c.opened == len(c.rooms) && len(c.joining) == 0 }

func (c *crowd) play(now node.Time) { c.playing, c.began, c.tally = true, now, Tally{} }

func (c *crowd) Due() node.Time { return c.due }

func (c *crowd) Wake(now node.Time, out node.Sender) {
	c.tally.HeldUp = max(c.tally.HeldUp, now.Sub(c.due))
	c.now, c.out, c.due = now, out, now.Add(turnInterval)
	c.keepJoining()
	for range c.pings.due(time.Duration(now)) {
		if m := c.next(&c.pinged); m.seat < m.room.seated && m != m.room.joining && now.Sub(m.spoke) >= pingAfter {
			c.say(m, wire.TypePing, wire.Ping{}.Append(c.scratch))
		}
	}
	if !c.playing {
		return
	}
	elapsed := now.Sub(c.began)
	for range c.flood.due(elapsed) {
		c.floodOnce()
	}
	for range c.datas.due(elapsed) {
		c.speak(c.next(&c.spoken))
	}
	for range c.rejoins.due(elapsed) {
		if m := c.nextToRejoin(); m.room.inPlay() {
			c.rejoin(m)
		}
		c.rejoiner++
	}
	for range c.churn.due(elapsed) {
		c.change()
	}
}

// next goes through all rooms for each seat.
func (c *crowd) next(cursor *int) *member {
	*cursor++
	return &c.rooms[*cursor%len(c.rooms)].members[*cursor/len(c.rooms)%c.plan.Members]
}

func (c *crowd) nextToRejoin() *member {
	return &c.rooms[c.rejoiner%len(c.rooms)].members[c.plan.Members-1]
}

// speak leaves out a room that is changing, where it is not sure who should get a copy.
func (c *crowd) speak(m *member) {
	if !m.room.inPlay() {
		return
	}
	binary.LittleEndian.PutUint64(c.payload, uint64(c.now))
	binary.LittleEndian.PutUint32(c.payload[8:], uint32(m.room.place))
	c.say(m, wire.TypeData, c.payload)
	c.tally.Sent++
	c.tally.Expected += c.plan.Members - 1
}

func (m *member) header(kind wire.Type) wire.Header {
	header := wire.Header{Version: wire.ProtocolVersion, Type: kind, Room: m.room.id, Source: m.id}
	if kind == wire.TypeData {
		header.Destination = wire.Everyone
	}
	return header
}

func (c *crowd) say(m *member, kind wire.Type, payload []byte) {
	m.spoke = c.now
	c.sendFrom(m.address, c.pack(m.room.tagger, m.header(kind), payload))
}

func (c *crowd) pack(tagger *wire.Tagger, header wire.Header, payload []byte) []byte {
	header.Version = wire.ProtocolVersion
	datagram, _ := tagger.Pack(c.packed, header, payload) // Validate bounds the size
	return datagram
}

func (c *crowd) sendFrom(address netip.Addr, datagram []byte) {
	c.out.Send(node.Endpoint{Remote: c.relay, Local: address}, datagram)
}

func (c *crowd) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	c.now, c.out = now, out
	d, err := wire.Parse(datagram)
	if err != nil || from.Remote != c.relay {
		return
	}
	c.tally.Received++
	switch r := c.roomAt(from.Local); {
	case r == nil:
	case d.Type == wire.TypeData:
		if len(d.Payload) == c.plan.Bytes && int(binary.LittleEndian.Uint32(d.Payload[8:])) == r.place {
			c.tally.Delivered++
			c.delays.add(now.Sub(node.Time(binary.LittleEndian.Uint64(d.Payload))), c.random)
		}
	case r.joining != nil:
		c.answer(r.joining, d)
	}
}
