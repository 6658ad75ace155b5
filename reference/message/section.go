package message

import (
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const (
	sectionTail = 8 + len(eddsa.Signature{})
	// SectionOverhead is the size of a SECTION without entries.
	SectionOverhead = 6 + sectionTail
	// MaxEntryBytes is the room for entries in one SECTION.
	MaxEntryBytes = MaxBody - SectionOverhead
)

// SectionCounter numbers a sender's SECTIONs. Unlike the envelope's counter, it is signed.
type SectionCounter uint64

// Section carries entries. They stay bytes until [Section.Entries], since the signature covers even those that do
// not parse.
type Section struct {
	Schema    Schema
	Count     uint8
	Packed    []byte
	Counter   SectionCounter
	Signature eddsa.Signature
}

// ParseSection reads a SECTION's body, all but its entries. Packed is a part of body.
// Rule layout.section. Rule layout.bad-section.
func ParseSection(body []byte) (Section, error) {
	r := reader{rest: body}
	r.require(len(body) >= SectionOverhead, wire.ErrTooShort)
	r.require(len(body) <= MaxBody, wire.ErrTooLong)
	s := Section{Schema: r.schema(), Count: r.uint8()}
	if r.fault != nil {
		return Section{}, r.fault
	}
	s.Packed = r.bytes(len(r.rest) - sectionTail)
	s.Counter, s.Signature = SectionCounter(r.uint64()), r.signature()
	return s, nil
}

// Entries returns the entries up to the first fault, and that fault. It ignores bytes after the last one.
// Rule layout.bad-entry.
func (s Section) Entries() ([]Entry, error) {
	r, entries := reader{rest: s.Packed}, make([]Entry, 0, s.Count)
	for range s.Count {
		entry := r.entry()
		if r.fault != nil {
			break
		}
		entries = append(entries, entry)
	}
	return entries, r.fault
}

// Add appends an entry, and reports whether it fitted.
func (s *Section) Add(e Entry) bool {
	packed := e.Append(s.Packed)
	if len(packed) > MaxEntryBytes {
		return false
	}
	s.Packed = packed
	s.Count++
	return true
}

// Append writes the body.
func (s Section) Append(b []byte) []byte { return append(s.appendUnsigned(b), s.Signature[:]...) }

func (s Section) appendUnsigned(b []byte) []byte {
	return le.AppendUint64(append(append(s.Schema.append(b), s.Count), s.Packed...), uint64(s.Counter))
}

// Signed returns the bytes that the sender signs. Rule layout.signed-section.
func (s Section) Signed(room secret.Context, seat Seat) []byte {
	return s.appendUnsigned(seat.append(signedHead("nx2navi-coop/4 section", room)))
}

// Sign returns the section as this key's, from one seat.
func (s Section) Sign(room secret.Context, seat Seat, key eddsa.PrivateKey) Section {
	s.Signature = key.Sign(s.Signed(room, seat))
	return s
}
