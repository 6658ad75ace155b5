package message

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/wire"
)

// KeyID names a key in charters, and to people as its fingerprint. 0 names none.
type KeyID uint64

// ErrFingerprint is the fault of a text that is no fingerprint.
const ErrFingerprint wire.Fault = "no fingerprint"

// IDOf returns a key's id. Rule signature.key-id.
func IDOf(key eddsa.PublicKey) KeyID {
	hash := blake2b.Sum256(key[:])
	return KeyID(le.Uint64(hash[:]))
}

// String returns the fingerprint. Rule signature.fingerprint.
func (id KeyID) String() string {
	return fmt.Sprintf("%04x-%04x-%04x-%04x", uint16(id>>48), uint16(id>>32), uint16(id>>16), uint16(id))
}

var fingerprint = regexp.MustCompile(`^[[:xdigit:]]{4}(-*[[:xdigit:]]{4}){3}$`)

// ParseFingerprint reads a fingerprint as a player typed it. Rule signature.typed-fingerprint.
func ParseFingerprint(text string) (KeyID, error) {
	id, _ := strconv.ParseUint(strings.ReplaceAll(text, "-", ""), 16, 64) // the pattern is the stricter check
	if id == 0 || !fingerprint.MatchString(text) {
		return 0, fmt.Errorf("%w: it has 16 hex digits, such as 4988-2e69-44c7-c1ef", ErrFingerprint)
	}
	return KeyID(id), nil
}
