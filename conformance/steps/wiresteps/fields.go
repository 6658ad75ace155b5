package wiresteps

import (
	"fmt"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// field is something that a parser found, with its value as the features write it.
type field struct{ name, value string }

func (f field) String() string { return fmt.Sprintf("the field %q with the value %s", f.name, f.value) }

func plain[Value any](name string, value Value) field { return field{name, fmt.Sprint(value)} }

func wide[Number ~uint64](name string, n Number) field {
	return field{name, fmt.Sprintf("0x%016x", uint64(n))}
}

func text(name, value string) field { return field{name, fmt.Sprintf("%q", value)} }

func opaque(name string, b []byte) field { return field{name, fmt.Sprintf("[% x]", b)} }

// reader parses bytes, and writes what it found back.
type reader func(b []byte) answer

var readers = map[string]reader{
	"datagram":  readerOf(wire.Parse, datagramFields),
	"CONNECT":   readerOf(wire.ParseConnect, connectFields),
	"CHALLENGE": readerOf(wire.ParseChallenge, challengeFields),
	"JOINED":    readerOf(wire.ParseJoined, joinedFields),
	"ERROR":     readerOf(wire.ParseRefusal, refusalFields),
	"ROSTER":    readerOf(wire.ParseRoster, rosterFields),
	"PING":      readerOf(wire.ParsePing, pingFields),
	"PONG":      readerOf(wire.ParsePing, pingFields),
	"KICK":      readerOf(wire.ParseKick, kickFields),
	"envelope":  readerOf(envelope.Parse, stampFields),
	"POS":       readerOf(message.ParsePose, poseFields),
	"DIGEST":    readDigest,
	"SECTION":   readSection,
	"charter":   readerOf(parseCharter, charterFields),
	"entry":     readerOf(parseEntry, entryFields),
}

func readerOf[Parsed interface{ Append(b []byte) []byte }](parse func([]byte) (Parsed, error), fields func(Parsed) []field) reader {
	return func(b []byte) answer {
		parsed, err := parse(b)
		if err != nil {
			return answer{err: err}
		}
		return answer{fields: fields(parsed), bytes: parsed.Append(nil)}
	}
}

func datagramFields(d wire.Datagram) []field {
	return []field{
		plain("version", d.Version), plain("type", d.Type), plain("room id", uint32(d.Room)),
		plain("source", d.Source), plain("destination", d.Destination), plain("length", len(d.Payload)),
		plain("sequence", d.Sequence), opaque("tag", d.Tag[:]), opaque("payload", d.Payload),
	}
}

func connectFields(c wire.Connect) []field {
	return []field{
		plain("intent", c.Intent), plain("flags", c.Flags), opaque("locator", c.Locator[:]),
		wide("client id", c.Client), wide("session", c.Session), wide("nonce", c.Nonce),
		plain("name length", len(c.Name)), text("name", c.Name), opaque("cookie", c.Cookie[:]), opaque("token", c.Token[:]),
	}
}

func challengeFields(c wire.Challenge) []field {
	return []field{wide("nonce", c.Nonce), opaque("cookie", c.Cookie[:])}
}

func joinedFields(j wire.Joined) []field {
	return append(rosterFields(j.Roster), plain("member", j.Member), wide("nonce", j.Nonce), opaque("token", j.Token[:]))
}

func refusalFields(r wire.Refusal) []field {
	return []field{plain("reason", r.Reason), wide("nonce", r.Nonce), plain("text length", len(r.Text)), text("text", r.Text)}
}

func rosterFields(r wire.Roster) []field {
	fields := []field{plain("count", len(r))}
	for i, e := range r {
		of := fmt.Sprintf("entry %d: ", i+1)
		marks := either(e.Marks.Has(wire.Maker), "maker", "guest") + ", " + either(e.Marks.Has(wire.Away), "away", "present")
		fields = append(fields,
			plain(of+"member", e.Member), field{of + "flags", marks}, wide(of+"session", e.Session),
			plain(of+"name length", len(e.Name)), text(of+"name", e.Name))
	}
	return fields
}

func pingFields(p wire.Ping) []field { return []field{opaque("echo", p[:])} }

func kickFields(k wire.Kick) []field {
	return []field{plain("member", k.Member), wide("session", k.Session)}
}

func stampFields(e envelope.Envelope) []field {
	return []field{wide("session", e.Session), plain("counter", e.Counter)}
}

func poseFields(p message.Pose) []field {
	flags := either(p.Flags&message.Adult != 0, "adult", "child") + ", " +
		either(p.Flags&message.InWorld != 0, "in the world", "not in the world")
	fields := []field{
		plain("counter", p.Counter), plain("clock", p.Clock), {"flags", flags},
		plain("area length", len(p.Area)), text("area", p.Area),
		plain("x", p.X), plain("y", p.Y), plain("z", p.Z), plain("yaw", p.Yaw), plain("slots", len(p.Slots)),
	}
	for i, s := range p.Slots {
		of := fmt.Sprintf("slot %d: ", i+1)
		fields = append(fields, plain(of+"name length", len(s.Animation)), text(of+"name", s.Animation), plain(of+"frame", s.Frame))
	}
	return fields
}

func either(first bool, ifSo, ifNot string) string {
	if first {
		return ifSo
	}
	return ifNot
}
