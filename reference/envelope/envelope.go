// Package envelope seals and opens the payload of a DATA datagram, as laid out in spec/envelope.md.
//
// A receiver calls [Parse], checks the session and the counter by its own rules, and only then pays for [Open].
package envelope

import (
	"encoding/binary"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/coopspec/reference/wire"
)

// Overhead is how many bytes an envelope adds to a message's body, and so the size of the smallest one.
const Overhead = clearSize + 1 + chacha20poly1305.Overhead

// The faults of an envelope, besides those of package wire.
const (
	ErrVersion wire.Fault = "wrong version"
	ErrSeal    wire.Fault = "broken seal"
)

const (
	version   = 1
	clearSize = 13 // the version, the session and the counter
)

var le = binary.LittleEndian

// Counter numbers the messages of a session.
type Counter uint32

// FirstCounter is the counter of a session's first message.
const FirstCounter Counter = 1

// Stamp is the part of an envelope that anyone can read. A sender must never seal two messages under one stamp:
// the nonce is made of it.
type Stamp struct {
	Session wire.Session
	Counter Counter
}

// Envelope is a message that is not yet opened. Until it is, the stamp is only a claim.
type Envelope struct {
	Stamp
	Sealed []byte // the ciphertext of the kind and the body, then the Poly1305 tag
}

// Parse reads the outer fields. Sealed is a part of payload. Rule envelope.layout. Rule envelope.malformed.
func Parse(payload []byte) (Envelope, error) {
	switch {
	case len(payload) < Overhead:
		return Envelope{}, wire.ErrTooShort
	case payload[0] != version:
		return Envelope{}, ErrVersion
	}
	stamp := Stamp{Session: wire.Session(le.Uint64(payload[1:])), Counter: Counter(le.Uint32(payload[9:]))}
	return Envelope{Stamp: stamp, Sealed: payload[clearSize:]}, nil
}

// Append writes the payload.
func (e Envelope) Append(b []byte) []byte {
	return append(e.appendStamp(append(b, version)), e.Sealed...)
}

func (s Stamp) appendStamp(b []byte) []byte {
	return le.AppendUint32(le.AppendUint64(b, uint64(s.Session)), uint32(s.Counter))
}
