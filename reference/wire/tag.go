package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
)

// Tag shows that a datagram's sender knows the room's locator.
type Tag [8]byte

// Tagger makes and checks the tags of one room, without allocating. It is not safe for concurrent use.
type Tagger struct {
	mac     hash.Hash
	scratch [sha256.Size]byte
}

// NewTagger returns the Tagger of the room with this locator.
func NewTagger(locator Locator) *Tagger {
	return &Tagger{mac: hmac.New(sha256.New, locator[:])}
}

// Tag returns the tag that d should have. Rule datagram.tag.
func (t *Tagger) Tag(d Datagram) Tag {
	t.mac.Reset()
	t.mac.Write(d.appendBeforeTag(t.scratch[:0]))
	t.mac.Write(d.Payload)
	return Tag(t.mac.Sum(t.scratch[:0]))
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
