package doctor

import (
	"encoding/binary"
	"net/netip"
	"time"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// trip is a datagram that should draw an answer, or come to the other visitor. Its number travels in it.
type trip struct {
	number int
	sent   node.Time
	back   bool
	took   time.Duration
}

func (e *exam) newTrip() *trip {
	t := &trip{number: len(e.trips), sent: e.Network.Now()}
	e.trips = append(e.trips, t)
	return t
}

// arrived notes the first answer to the trip of this number.
func (e *exam) arrived(number uint64, now node.Time) {
	if number < uint64(len(e.trips)) && !e.trips[number].back {
		t := e.trips[number]
		t.back, t.took = true, now.Sub(t.sent)
	}
}

// visitor is a player at a port of its own. It sends only what it is told to.
type visitor struct {
	*exam
	relay    netip.AddrPort
	port     node.Port
	client   wire.ClientID
	sequence wire.Sequence

	heard   Cause // the best sign so far of what is at the relay's address
	version wire.Version
	cookie  wire.Cookie
	// roundTrip is that of the latest CHALLENGE.
	roundTrip time.Duration

	request wire.Connect // the latest attempt's
	refusal wire.Reason
	room    wire.RoomID
	member  wire.MemberID
}

func (e *exam) newVisitor(relay netip.AddrPort) (*visitor, error) {
	local := netip.IPv6Unspecified()
	if relay.Addr().Is4() {
		local = netip.IPv4Unspecified()
	}
	v := &visitor{exam: e, relay: relay, client: wire.ClientID(e.Random.Uint64()), heard: Silent}
	var err error
	if v.port, err = e.Network.Attach(netip.AddrPortFrom(local, 0), v); err != nil {
		return nil, err
	}
	e.visitors = append(e.visitors, v)
	return v, nil
}

func (v *visitor) seated() bool { return v.member.Valid() }

// patience is how long to wait for the answer to a last datagram.
func (v *visitor) patience() time.Duration { return 500*time.Millisecond + v.roundTrip*3/2 }

func (v *visitor) pack(kind wire.Type, to wire.MemberID, payload []byte) []byte {
	header := wire.Header{Version: wire.ProtocolVersion, Type: kind, Destination: to, Sequence: v.sequence}
	if kind != wire.TypeConnect {
		v.sequence++
		header.Room, header.Source, header.Sequence = v.room, v.member, v.sequence
	}
	datagram, _ := v.tagger.Pack(nil, header, payload) // no payload here is too long
	return datagram
}

func (v *visitor) send(datagram []byte) { v.port.Send(node.Endpoint{Remote: v.relay}, datagram) }

func (v *visitor) connect(intent wire.Intent, t *trip) wire.Connect {
	return wire.Connect{
		Intent: intent, Locator: v.Room.Locator(), Client: v.client, Session: wire.Session(v.Random.Uint64()),
		Nonce: v.nonces + wire.Nonce(t.number), Name: "doctor",
	}
}

// knock is a CONNECT without a cookie. It draws a CHALLENGE, and costs no join.
func (v *visitor) knock(t *trip) []byte {
	return v.pack(wire.TypeConnect, wire.Relay, v.connect(wire.Join, t).Append(nil))
}

func (v *visitor) ping(t *trip) []byte {
	return v.pack(wire.TypePing, wire.Relay, binary.LittleEndian.AppendUint32(nil, uint32(t.number)))
}

// data is a sealed message in a datagram of this size, since a relay may refuse anything else.
func (v *visitor) data(t *trip, to *visitor, size byteCount) []byte {
	seal := func(body int) []byte {
		route, stamp := envelope.Route{Source: v.member, Destination: to.member}, envelope.Stamp{Session: v.request.Session, Counter: envelope.Counter(t.number)}
		payload, _ := envelope.Seal(nil, v.Room.MessageKey(), route, stamp, message.Message{Kind: message.KindSection, Body: make([]byte, body)}) // it fits
		return payload
	}
	return v.pack(wire.TypeData, to.member, seal(int(size)-wire.HeaderSize-len(seal(0))))
}

func (v *visitor) leave() {
	const copies = 6 // nothing answers a LEAVE, and the path may be bad
	for i := 0; v.seated() && i < copies; i++ {
		v.send(v.pack(wire.TypeLeave, wire.Relay, nil))
	}
	v.port.Close()
}

func (*visitor) Due() node.Time              { return node.Never }
func (*visitor) Wake(node.Time, node.Sender) {}

func (v *visitor) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	d, err := wire.Parse(datagram)
	tagged := err == nil && d.Version == wire.ProtocolVersion && v.tagger.Verify(d)
	switch {
	case from.Remote != v.relay:
		if tagged {
			v.hear(OtherSender)
		}
	case tagged && d.Type != wire.TypeConnect:
		v.take(now, d)
	case err == nil && refusesVersion(d):
		v.version = d.Version
		v.hear(OtherVersion)
	default:
		v.hear(NotARelay)
	}
}

func refusesVersion(d wire.Datagram) bool {
	refusal, err := wire.ParseRefusal(d.Payload)
	return d.Version != wire.ProtocolVersion || d.Type == wire.TypeError && err == nil && refusal.Reason == wire.OtherVersion
}

func (v *visitor) hear(sign Cause) {
	if v.heard != Answers {
		v.heard = sign
	}
}

func (v *visitor) take(now node.Time, d wire.Datagram) {
	switch d.Type {
	case wire.TypeChallenge:
		if c, err := wire.ParseChallenge(d.Payload); err == nil {
			v.takeChallenge(now, c)
		}
	case wire.TypeJoined:
		if j, err := wire.ParseJoined(d.Payload); err == nil && j.Nonce == v.request.Nonce {
			v.room, v.member = d.Room, j.Member
		}
	case wire.TypeError:
		if r, err := wire.ParseRefusal(d.Payload); err == nil && r.Reason == wire.OtherVersion {
			v.version = d.Version
			v.hear(OtherVersion)
		} else if err == nil && r.Nonce == v.request.Nonce {
			v.refusal = r.Reason
		}
	case wire.TypePong:
		if ping, err := wire.ParsePing(d.Payload); err == nil {
			v.arrived(uint64(binary.LittleEndian.Uint32(ping[:])), now)
		}
	case wire.TypeData:
		if sealed, err := envelope.Parse(d.Payload); err == nil {
			v.arrived(uint64(sealed.Counter), now)
		}
	default:
	}
}

func (v *visitor) takeChallenge(now node.Time, c wire.Challenge) {
	if number := uint64(c.Nonce - v.nonces); number < uint64(len(v.trips)) {
		v.arrived(number, now)
		v.heard, v.cookie, v.roundTrip = Answers, c.Cookie, v.trips[number].took
	}
}
