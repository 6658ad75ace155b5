package secret

import (
	"encoding/binary"

	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/wire"
)

// Locator returns the relay's name for the room. Rule secret.locator.
func (s Secret) Locator() wire.Locator {
	return wire.Locator(keyedHash(len(wire.Locator{}), s.Reveal(), "nx2navi-coop/2 room"))
}

// MessageKey returns the key that seals the players' messages. Rule secret.message-key.
func (s Secret) MessageKey() Key {
	return NewKey([KeySize]byte(keyedHash(KeySize, s.Reveal(), "nx2navi-coop/2 messages")))
}

// Context ties a signature to one room.
type Context [16]byte

// Context returns the room's. Unlike the locator and the message key, it is keyed with the dashes. Rule signature.context.
func (s Secret) Context() Context {
	return Context(keyedHash(len(Context{}), s.RevealGrouped(), "nx2navi-coop/3 sign"))
}

// SigningKey returns a player's key for this room, from the seed of its start or the one that a maker keeps.
// Rule signature.key.
func (s Secret) SigningKey(seed eddsa.Seed) eddsa.PrivateKey {
	return eddsa.NewKey(eddsa.Seed(keyedHash(len(seed), string(seed[:]), s.RevealGrouped())))
}

// Label tells rooms apart in a log: three symbols and an ellipsis, none of them taken from the secret.
type Label string

// Label returns the room's label. Rule secret.label.
func (s Secret) Label() Label {
	const base = uint32(len(Alphabet))
	v := binary.LittleEndian.Uint32(keyedHash(4, "nx2navi co-op room label", s.Reveal())) & 0xffffff
	return Label([]byte{Alphabet[v%base], Alphabet[v/base%base], Alphabet[v/base/base%base]}) + "…"
}

func keyedHash(size int, key, message string) []byte {
	h, err := blake2b.New(size, []byte(key))
	if err != nil {
		panic(err) // only for a size or a key over 64 bytes
	}
	h.Write([]byte(message))
	return h.Sum(nil)
}
