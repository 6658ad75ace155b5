package vectors

import (
	"slices"

	"example.com/coopspec/reference/wire"
)

// wrongTag is the failure of a datagram that parses and does not verify.
const wrongTag wire.Fault = "wrong tag"

const roomID wire.RoomID = 0x8badf00d

type datagramsFile struct {
	Framing []parsed[datagramFields] `json:"framing"`
	Tags    []tagged                 `json:"tags"`
}

type datagramFields struct {
	Version     wire.Version  `json:"version"`
	Type        wire.Type     `json:"type"`
	Room        wire.RoomID   `json:"room"`
	Source      wire.MemberID `json:"source"`
	Destination wire.MemberID `json:"destination"`
	Sequence    wire.Sequence `json:"sequence"`
	Tag         hexBytes      `json:"tag"`
	Payload     hexBytes      `json:"payload"`
}

type tagged struct {
	about
	Locator hexBytes `json:"locator"`
	Bytes   hexBytes `json:"bytes"`
}

func datagrams() datagramsFile { return datagramsFile{Framing: framing(), Tags: tags()} }

func datagram(t wire.Type, id wire.RoomID, source, destination wire.MemberID, payload []byte) wire.Datagram {
	d := wire.Datagram{Payload: payload, Header: wire.Header{
		Version: wire.ProtocolVersion, Type: t, Room: id, Source: source, Destination: destination,
		Sequence: 0xc0010200 + wire.Sequence(t),
	}}
	d.Tag = wire.NewTagger(room.Locator()).Tag(d)
	return d
}

func oneOfEachType() []wire.Datagram {
	return []wire.Datagram{
		datagram(wire.TypeConnect, 0, 0, 0, firstConnect.Append(nil)),
		datagram(wire.TypeChallenge, 0, 0, 0, theChallenge.Append(nil)),
		datagram(wire.TypeJoined, roomID, 0, 3, theJoined.Append(nil)),
		datagram(wire.TypeError, 0, 0, 0, theRefusal.Append(nil)),
		datagram(wire.TypeRoster, roomID, 0, 1, theRoster.Append(nil)),
		datagram(wire.TypePing, roomID, 3, 0, thePing.Append(nil)),
		datagram(wire.TypePong, roomID, 0, 3, thePing.Append(nil)),
		datagram(wire.TypeLeave, roomID, 3, 0, nil),
		datagram(wire.TypeKick, roomID, 1, 0, theKick.Append(nil)),
		datagram(wire.TypeData, roomID, broadcast.Source, broadcast.Destination, greeting().Bytes),
	}
}

func framed(what about, d wire.Datagram) parsed[datagramFields] {
	fields := datagramFields{d.Version, d.Type, d.Room, d.Source, d.Destination, d.Sequence, d.Tag[:], d.Payload}
	return parsed[datagramFields]{about: what, Bytes: d.Append(nil), Fields: &fields}
}

func framing() []parsed[datagramFields] {
	const rule = "datagram.framing"
	var all []parsed[datagramFields]
	for _, d := range oneOfEachType() {
		all = append(all, framed(good(d.Type.String(), "datagram.types"), d))
	}
	data := func(what about, payloadSize int) parsed[datagramFields] {
		return framed(what, datagram(wire.TypeData, roomID, 8, 1, counting(0, payloadSize)))
	}
	sample := data(about{}, 30)
	otherVersion := wire.Datagram{Header: wire.Header{Version: 3, Type: wire.TypeError}, Payload: counting(1, 3)}
	return append(all,
		data(good("24 bytes", rule), 0),
		data(good("1200 bytes", rule), wire.MaxPayload),
		framed(good("another version", "datagram.any-version"), otherVersion),
		framed(good("an unused type and odd members", "datagram.any-version"), datagram(4, 0, 9, 254, nil)),
		framed(good("a LEAVE with trailing bytes", "payload.trailing-bytes"), datagram(wire.TypeLeave, roomID, 3, 0, counting(1, 2))),
		sample.resized(0, bad("empty", rule, wire.ErrTooShort)),
		data(about{}, 0).resized(23, bad("23 bytes", rule, wire.ErrTooShort)),
		data(about{}, wire.MaxPayload+1).rejected(bad("1201 bytes", rule, wire.ErrTooLong)),
		sample.resized(53, bad("a byte fewer than the length says", rule, wire.ErrLength)),
		sample.resized(55, bad("a byte more than the length says", rule, wire.ErrLength)),
		sample.changed(11, 1, bad("the length's high byte set", rule, wire.ErrLength)),
		sample.changed(0, 'n', bad("the magic's first byte", rule, wire.ErrMagic)),
		sample.changed(1, 'c', bad("the magic's second byte", rule, wire.ErrMagic)),
	)
}

func tags() []tagged {
	const rule = "datagram.tag"
	locator, otherLocator := room.Locator(), otherRoom.Locator()
	var all []tagged
	for _, d := range oneOfEachType() {
		all = append(all, tagged{good(d.Type.String(), rule), locator[:], d.Append(nil)})
	}
	ping := datagram(wire.TypePing, roomID, 3, 0, thePing.Append(nil)).Append(nil)
	changed := func(name string, offset int) tagged {
		return tagged{bad(name, rule, wrongTag), locator[:], withByte(ping, offset, ping[offset]^1)}
	}
	return append(all,
		changed("version changed", 2),
		changed("type changed", 3),
		changed("room changed", 4),
		changed("source changed", 8),
		changed("destination changed", 9),
		changed("sequence changed", 15),
		changed("first byte of the tag changed", 16),
		changed("last byte of the tag changed", 23),
		changed("payload changed", 27),
		tagged{bad("a tag of zeros", rule, wrongTag), locator[:], slices.Concat(ping[:16], make([]byte, 8), ping[24:])},
		tagged{bad("another room's locator", rule, wrongTag), otherLocator[:], ping},
	)
}
