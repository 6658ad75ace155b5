package capture

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"slices"

	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/reference/wire"
)

// relayHost is an address that has been seen in a relay's part.
type relayHost struct {
	spoke   Moment // its last datagram, for any room
	bounced Moment // the last ICMP error that said that nothing listens there
}

// datagram is a datagram with its direction worked out.
type datagram struct {
	wire.Datagram
	player, relay netip.AddrPort
	up            bool // to the relay
}

func (d datagram) traffic() Traffic { return Traffic{1, d.Size()} }

func (a *analysis) packet(p packets.Packet) {
	a.now = Moment{p.Frame, seconds(p.At)}
	switch {
	case p.Bounced:
		a.bounce(p.To)
	case !bytes.HasPrefix(p.Payload, magic):
	case p.Partial:
		a.limits.partial++
	default:
		for part := range slices.Chunk(p.Payload, segmentSize(p.Payload)) {
			p.Payload = part
			a.sort(p)
		}
	}
}

var magic = wire.Datagram{}.Append(nil)[:2]

// segmentSize splits what a network card's offload has joined: a capture at either end shows that as one packet.
func segmentSize(payload []byte) int {
	const lengthOffset = 10
	if len(payload) >= wire.HeaderSize {
		size := wire.HeaderSize + int(binary.LittleEndian.Uint16(payload[lengthOffset:]))
		if size+wire.HeaderSize <= len(payload) && bytes.HasPrefix(payload[size:], magic) {
			return size
		}
	}
	return len(payload)
}

func (a *analysis) bounce(closed netip.AddrPort) {
	if host := a.relays[closed]; host != nil {
		host.bounced = a.now
	} else if l := a.links[closed]; l != nil {
		l.seat.bounced.keepFirst(a.now)
	}
}

// sort counts a datagram, and learns from its type which end is the relay.
func (a *analysis) sort(p packets.Packet) {
	a.bytes = p.Payload
	d, err := wire.Parse(p.Payload)
	if err != nil {
		a.misframed(p, err)
		return
	}
	a.report.Datagrams++
	if d.Version != wire.ProtocolVersion {
		a.otherVersion(p, d)
		return
	}
	a.types[d.Type]++
	switch d.Type {
	case wire.TypeConnect, wire.TypePing, wire.TypeLeave, wire.TypeKick:
		a.learnRelay(p.To)
		a.handle(datagram{d, p.From, p.To, true})
	case wire.TypeChallenge, wire.TypeJoined, wire.TypeError, wire.TypeRoster, wire.TypePong:
		a.learnRelay(p.From)
		a.handle(datagram{d, p.To, p.From, false})
	default:
		if !a.place(p, d) {
			a.postpone(p)
		}
	}
}

// place handles a datagram whose type goes both ways, and reports whether its direction is known.
func (a *analysis) place(p packets.Packet, d wire.Datagram) bool {
	toRelay, fromRelay := a.relays[p.To] != nil, a.relays[p.From] != nil
	switch {
	case toRelay && (!fromRelay || a.openings[openingKey{d.Room, p.To.Port()}] != nil):
		a.handle(datagram{d, p.From, p.To, true})
	case fromRelay:
		a.handle(datagram{d, p.To, p.From, false})
	}
	return toRelay || fromRelay
}

func (a *analysis) postpone(p packets.Packet) {
	if len(a.waiting) == maxWaiting {
		a.limits.unplaced++
		return
	}
	p.Payload = bytes.Clone(p.Payload)
	a.waiting = append(a.waiting, p)
}

func (a *analysis) learnRelay(address netip.AddrPort) {
	if a.relays[address] != nil || len(a.relays) == maxRelays {
		return
	}
	a.relays[address] = &relayHost{}
	now, atHand := a.now, a.bytes
	a.waiting = slices.DeleteFunc(a.waiting, func(p packets.Packet) bool {
		a.now, a.bytes = Moment{p.Frame, seconds(p.At)}, p.Payload
		d, _ := wire.Parse(p.Payload) // it parsed before it was put here
		return a.place(p, d)
	})
	a.now, a.bytes = now, atHand
}

func (a *analysis) handle(d datagram) {
	host := a.relays[d.relay]
	if host == nil {
		a.limits.openings.refused++
		return
	}
	switch {
	case d.Type == wire.TypeConnect:
		a.connect(d)
	case d.Type == wire.TypeChallenge:
		a.challenge(d)
	case d.Type == wire.TypeJoined:
		a.joined(d)
	case d.Type == wire.TypeError:
		a.refusal(d)
	case d.Room != 0:
		a.inRoom(d)
	}
	if !d.up {
		host.spoke = a.now
	}
}

// misframed names a fault only between a member and its relay: elsewhere the two letters are chance.
func (a *analysis) misframed(p packets.Packet, fault error) {
	for _, d := range []datagram{{player: p.From, relay: p.To, up: true}, {player: p.To, relay: p.From}} {
		if l := a.links[d.player]; l != nil && l.relay == d.relay {
			a.accuse("datagram.framing", l.sender(d), "a datagram is not well framed: %v", fault)
		}
	}
}

func (a *analysis) otherVersion(p packets.Packet, d wire.Datagram) {
	a.limits.foreign++
	if t, asking := a.attemptAt.Peek(p.To); asking && d.Type == wire.TypeError && t.relay == p.From && !t.challenged.Seen() {
		a.refuse(t, wire.OtherVersion)
	}
}
