package vectors

import (
	"math"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

var broadcast = envelope.Route{Source: 3, Destination: wire.Everyone}

type envelopesFile struct {
	Envelopes []sealed `json:"envelopes"`
}

type sealed struct {
	about
	Key         hexBytes      `json:"message_key"`
	Source      wire.MemberID `json:"source"`
	Destination wire.MemberID `json:"destination"`
	Bytes       hexBytes      `json:"bytes,omitempty"`
	Fields      *sealedFields `json:"fields,omitempty"`
}

type sealedFields struct {
	Session hex64            `json:"session"`
	Counter envelope.Counter `json:"counter"`
	Kind    message.Kind     `json:"kind"`
	Body    hexBytes         `json:"body"`
}

func seal(what about, route envelope.Route, counter envelope.Counter, m message.Message) sealed {
	key := room.MessageKey()
	v := sealed{what, key.Reveal(), route.Source, route.Destination, nil, &sealedFields{hex64(theSession), counter, m.Kind, m.Body}}
	if what.Failure == "" {
		v.Bytes = must(envelope.Seal(nil, key, route, envelope.Stamp{Session: theSession, Counter: counter}, m))
	}
	return v
}

func greeting() sealed {
	m := message.Message{Kind: message.FirstTestKind, Body: []byte("good morning")}
	return seal(good("a broadcast", "envelope.seal"), broadcast, envelope.FirstCounter, m)
}

func envelopes() envelopesFile {
	const binding = "envelope.binding"
	ofSize := func(what about, size int) sealed {
		return seal(what, broadcast, envelope.Counter(2+size), message.Message{Kind: message.FirstTestKind, Body: counting(0, size)})
	}
	spoiled := func(why about, spoil func(*sealed)) sealed {
		v := greeting()
		v.about, v.Fields = why, nil
		spoil(&v)
		return v
	}
	broken := func(name string, spoil func(*sealed)) sealed {
		return spoiled(bad(name, binding, envelope.ErrSeal), spoil)
	}
	changed := func(name string, offset int) sealed { return broken(name, func(v *sealed) { v.Bytes[offset] ^= 1 }) }
	return envelopesFile{[]sealed{
		greeting(),
		seal(good("a goodbye to one member, with the last counter", "envelope.seal"),
			envelope.Route{Source: 8, Destination: 1}, math.MaxUint32, message.Message{Kind: message.KindBye}),
		seal(good("a kind without a meaning", "envelope.kinds"), broadcast, 0x01020304, message.Message{Kind: 99, Body: counting(1, 3)}),
		ofSize(good("an empty body", "envelope.size"), 0),
		ofSize(good("a body of 1146 bytes", "envelope.size"), message.MaxBody),
		ofSize(bad("a body of 1147 bytes", "envelope.size", wire.ErrTooLong), message.MaxBody+1),
		spoiled(bad("29 bytes", "envelope.malformed", wire.ErrTooShort), func(v *sealed) { v.Bytes = v.Bytes[:29] }),
		spoiled(bad("version 0", "envelope.malformed", envelope.ErrVersion), func(v *sealed) { v.Bytes[0] = 0 }),
		spoiled(bad("version 2", "envelope.malformed", envelope.ErrVersion), func(v *sealed) { v.Bytes[0] = 2 }),
		broken("cut to 30 bytes", func(v *sealed) { v.Bytes = v.Bytes[:30] }),
		broken("a byte added", func(v *sealed) { v.Bytes = append(v.Bytes, 0) }),
		broken("another room's key", func(v *sealed) { v.Key = otherRoom.MessageKey().Reveal() }),
		broken("another source", func(v *sealed) { v.Source = 4 }),
		broken("another destination", func(v *sealed) { v.Destination = 1 }),
		changed("session changed", 8),
		changed("counter changed", 12),
		changed("kind changed", 13),
		changed("body changed", 14),
		changed("tag changed", 41),
	}}
}
