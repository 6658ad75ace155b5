package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
)

// Tag shows that a datagram's sender knows the room's locator.
type Tag [8]byte

// Tagger makes and checks the tags of one room, without allocating.
type Tagger struct {
	locator Locator
}

// NewTagger returns the Tagger of the room with this locator.
func NewTagger(locator Locator) *Tagger { return &Tagger{locator} }

// The pads of HMAC (RFC 2104).
var (
	innerPad = [sha256.BlockSize]byte(bytes.Repeat([]byte{0x36}, sha256.BlockSize))
	outerPad = [sha256.BlockSize]byte(bytes.Repeat([]byte{0x5c}, sha256.BlockSize))
)

// Tag returns the tag that d should have: the start of its HMAC-SHA-256 under the locator. Rule datagram.tag.
//
// Package hmac keeps five objects for each key, and a busy relay spent more on fetching those than on hashing.
func (t *Tagger) Tag(d Datagram) Tag {
	inner := t.hash(innerPad, d.appendBeforeTag(make([]byte, 0, tagOffset)), d.Payload)
	outer := t.hash(outerPad, inner[:])
	return Tag(outer[:])
}

// hash returns the SHA-256 of the padded locator and the parts.
func (t *Tagger) hash(pad [sha256.BlockSize]byte, parts ...[]byte) (sum [sha256.Size]byte) {
	subtle.XORBytes(pad[:], pad[:], t.locator[:])
	h := sha256.New()
	h.Write(pad[:])
	for _, part := range parts {
		h.Write(part)
	}
	h.Sum(sum[:0])
	return sum
}

// Verify reports whether d has the right tag.
func (t *Tagger) Verify(d Datagram) bool {
	want := t.Tag(d)
	return hmac.Equal(want[:], d.Tag[:])
}

// Pack appends the tagged datagram to b. It refuses a payload that no receiver would take.
// Rule datagram.send-limit.
func (t *Tagger) Pack(b []byte, header Header, payload []byte) ([]byte, error) {
	if len(payload) > MaxPayload {
		return b, ErrTooLong
	}
	d := Datagram{Header: header, Payload: payload}
	d.Tag = t.Tag(d)
	return d.Append(b), nil
}
