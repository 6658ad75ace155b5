package vectors

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

type signedString struct {
	about
	Of      string        `json:"of"`
	Secret  string        `json:"secret"`
	Member  wire.MemberID `json:"member,omitempty"`
	Session hex64         `json:"session,omitempty"`
	Key     hexBytes      `json:"public_key,omitempty"`
	Bytes   hexBytes      `json:"bytes"`
	Signed  hexBytes      `json:"signed,omitempty"`
}

func signedStrings() []signedString {
	context := room.Context()
	of := func(what string, b, signed []byte) signedString {
		return signedString{about: good(what, "layout.signed-"+what), Of: what, Secret: room.RevealGrouped(), Bytes: b, Signed: signed}
	}
	seated := func(v signedString) signedString {
		v.Member, v.Session = guestSeat.Member, hex64(guestSeat.Session)
		return v
	}
	digestBytes, sectionBytes := usualDigest().Bytes, usualSection().Bytes
	digest, _, err := message.ParseDigest(digestBytes)
	identity := seated(of("identity", digestBytes, must(digest, err).Identity.Signed(context, guestSeat)))
	section := seated(of("section", sectionBytes, must(message.ParseSection(sectionBytes)).Signed(context, guestSeat)))
	section.Key = new(guest.Public())[:]
	charter := of("charter", usualCharter().Append(nil), usualCharter().Signed(context))
	record := of("record", usualRecord().Append(nil), usualRecord().Signed(context))

	otherSecret := func(v *signedString) { v.Secret = otherRoom.RevealGrouped() }
	otherNumber := func(v *signedString) { v.Member++ }
	otherSession := func(v *signedString) { v.Session ^= 1 << 63 }
	return []signedString{
		identity,
		identity.uncovered("with another schema", 1),
		identity.uncovered("with other sums", len(digestBytes)-1),
		identity.spoiled("in another room", otherSecret),
		identity.spoiled("under another number", otherNumber),
		identity.spoiled("in another session", otherSession),
		identity.spoiled("with another session before", flipping(37)),
		identity.spoiled("with another name", flipping(46)),
		section,
		section.spoiled("in another room", otherSecret),
		section.spoiled("under another number", otherNumber),
		section.spoiled("in another session", otherSession),
		section.spoiled("with another schema", flipping(1)),
		section.spoiled("with another value", flipping(12)),
		section.spoiled("with another counter", flipping(len(sectionBytes)-72)),
		charter,
		charter.spoiled("in another room", otherSecret),
		charter.spoiled("with another epoch", flipping(0)),
		charter.spoiled("with another mode", flipping(5)),
		charter.spoiled("with another key removed", flipping(34)),
		record,
		record.spoiled("in another room", otherSecret),
		record.spoiled("in another category", flipping(1)),
		record.spoiled("of another counter", flipping(2)),
		record.spoiled("with other spends", flipping(54)),
	}
}

func flipping(offset int) func(*signedString) {
	return func(v *signedString) { v.Bytes = withByte(v.Bytes, offset, v.Bytes[offset]^1) }
}

// uncovered changes a byte that is not signed.
func (v signedString) uncovered(how string, offset int) signedString {
	v.Name += " " + how
	flipping(offset)(&v)
	return v
}

func (v signedString) spoiled(how string, spoil func(*signedString)) signedString {
	v.about, v.Signed = bad(v.Name+" "+how, v.Rule, errSignature), nil
	spoil(&v)
	return v
}
