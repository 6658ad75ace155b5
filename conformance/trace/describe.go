package trace

import (
	"fmt"
	"strings"

	"example.com/coopspec/reference/wire"
)

// Describe decodes a datagram into one line that is safe to print. Random values are cut to their first hex digits.
func Describe(datagram []byte) string {
	d, err := wire.Parse(datagram)
	if err != nil {
		return fmt.Sprintf("%d bytes, not well framed (%v): %.24x", len(datagram), err, datagram)
	}
	if d.Version != wire.ProtocolVersion {
		return fmt.Sprintf("%s of version %d, %d bytes", d.Type, d.Version, d.Size())
	}
	payload, err := describePayload(d)
	if err != nil {
		payload = fmt.Sprintf("with a payload that does not parse (%v): %.24x", err, d.Payload)
	}
	head := d.Type.String()
	if d.Room != 0 || d.Source != 0 || d.Destination != 0 {
		head += fmt.Sprintf(" room %s %d>%d", d.Room, d.Source, d.Destination)
	}
	return strings.TrimSpace(head + " " + payload)
}

func describePayload(d wire.Datagram) (string, error) {
	switch d.Type {
	case wire.TypeConnect:
		c, err := wire.ParseConnect(d.Payload)
		return fmt.Sprintf("%s %q seq %d locator %s client %s session %s nonce %s cookie %s token %s", c.Intent, c.Name, d.Sequence,
			blob(c.Locator), number(c.Client), number(c.Session), number(c.Nonce), blob(c.Cookie), blob(c.Token)), err
	case wire.TypeChallenge:
		c, err := wire.ParseChallenge(d.Payload)
		return fmt.Sprintf("nonce %s cookie %s", number(c.Nonce), blob(c.Cookie)), err
	case wire.TypeJoined:
		j, err := wire.ParseJoined(d.Payload)
		return fmt.Sprintf("seq %d as member %d nonce %s token %s %s", d.Sequence, j.Member, number(j.Nonce), blob(j.Token), Roster(j.Roster)), err
	case wire.TypeError:
		r, err := wire.ParseRefusal(d.Payload)
		return fmt.Sprintf("%d (%s) nonce %s %q", r.Reason, r.Reason, number(r.Nonce), wire.Clean(r.Text, wire.MaxErrorText)), err
	case wire.TypeRoster:
		r, err := wire.ParseRoster(d.Payload)
		return fmt.Sprintf("seq %d %s", d.Sequence, Roster(r)), err
	case wire.TypeKick:
		k, err := wire.ParseKick(d.Payload)
		return fmt.Sprintf("member %d session %s", k.Member, number(k.Session)), err
	case wire.TypePing, wire.TypePong:
		return fmt.Sprintf("%.8x", d.Payload), nil
	case wire.TypeLeave:
		return "", nil
	default:
		return fmt.Sprintf("seq %d, %d bytes", d.Sequence, d.Size()), nil
	}
}

// Roster puts a roster into words, such as `[1 "Mira" maker session 3f09, 2 "Tomas" away session 77c2]`.
func Roster(roster wire.Roster) string {
	entries := make([]string, len(roster))
	for i, e := range roster {
		entries[i] = fmt.Sprintf("%d %q", e.Member, e.Name)
		if e.Marks.Has(wire.Maker) {
			entries[i] += " maker"
		}
		if e.Marks.Has(wire.Away) {
			entries[i] += " away"
		}
		entries[i] += " session " + number(e.Session)
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

func number[Number ~uint64](n Number) string {
	if n == 0 {
		return "0"
	}
	return fmt.Sprintf("%016x", uint64(n))[:4]
}

func blob[Blob ~[16]byte](b Blob) string {
	if b == (Blob{}) {
		return "none"
	}
	return fmt.Sprintf("%02x%02x", b[0], b[1])
}
