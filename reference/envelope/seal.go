package envelope

import (
	"crypto/cipher"
	"slices"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Route holds the two fields of the datagram's header that the seal covers.
type Route struct {
	Source      wire.MemberID
	Destination wire.MemberID
}

// Seal appends the envelope of m to b, which must not overlap m's body. Rule envelope.seal. Rule envelope.size.
func Seal(b []byte, key secret.Key, route Route, stamp Stamp, m message.Message) ([]byte, error) {
	if len(m.Body) > message.MaxBody {
		return b, wire.ErrTooLong
	}
	b = Envelope{Stamp: stamp}.Append(slices.Grow(b, Overhead+len(m.Body)))
	// The plaintext is put where its ciphertext belongs, and encrypted in place.
	plain := append(append(b, byte(m.Kind)), m.Body...)[len(b):]
	nonce, associated := binding(route, stamp)
	return newCipher(key).Seal(b, nonce, plain, associated), nil
}

// Open returns the message in e, in new memory. It fails with [ErrSeal] unless key, route and stamp are those that
// e was sealed with, and e is unchanged.
func Open(key secret.Key, route Route, e Envelope) (message.Message, error) {
	nonce, associated := binding(route, e.Stamp)
	plain, err := newCipher(key).Open(nil, nonce, e.Sealed, associated)
	if err != nil || len(plain) == 0 { // an Envelope that did not come from Parse may lack the kind
		return message.Message{}, ErrSeal
	}
	return message.Message{Kind: message.Kind(plain[0]), Body: plain[1:]}, nil
}

// binding ties a seal to its sender, its destination and its place in the session. Rule envelope.binding.
func binding(route Route, stamp Stamp) (nonce, associated []byte) {
	nonce = make([]byte, 0, chacha20poly1305.NonceSizeX)
	nonce = append(stamp.appendStamp(nonce), byte(route.Source))
	return nonce[:chacha20poly1305.NonceSizeX], []byte{byte(route.Destination), version}
}

func newCipher(key secret.Key) cipher.AEAD {
	aead, err := chacha20poly1305.NewX(key.Reveal())
	if err != nil {
		panic(err) // a Key always has the right size
	}
	return aead
}
