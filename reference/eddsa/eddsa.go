// Package eddsa is Ed25519 with BLAKE2b-512 in place of SHA-512, as laid out in spec/signatures.md.
// crypto/ed25519 neither makes nor accepts these signatures.
package eddsa

import (
	"unique"

	"filippo.io/edwards25519"
	"golang.org/x/crypto/blake2b"
)

type (
	// Seed is all that a key is made from.
	Seed [32]byte
	// PublicKey is a point of the curve, if it is a key at all.
	PublicKey [32]byte
	// Signature is the point R and then the scalar s.
	Signature [64]byte
)

// PrivateKey signs. Printing one shows only its public half. The zero value is no key, and signing with it panics.
type PrivateKey struct {
	public PublicKey
	// A string, since fmt follows a pointer to an array under some verbs, but never one to a string.
	expanded unique.Handle[string]
}

// NewKey returns the key of a seed. Rule signature.scheme.
func NewKey(seed Seed) PrivateKey {
	expanded := blake2b.Sum512(seed[:])
	k := PrivateKey{expanded: unique.Make(string(expanded[:]))}
	k.public = PublicKey(new(edwards25519.Point).ScalarBaseMult(k.scalar()).Bytes())
	return k
}

// Public returns the key that checks k's signatures.
func (k PrivateKey) Public() PublicKey { return k.public }

func (k PrivateKey) scalar() *edwards25519.Scalar {
	expanded := []byte(k.expanded.Value())
	a, _ := new(edwards25519.Scalar).SetBytesWithClamping(expanded[:32]) // fails only for another length
	return a
}

// Sign returns the signature of a message, which is always the same. Rule signature.scheme.
func (k PrivateKey) Sign(message []byte) Signature {
	expanded := []byte(k.expanded.Value())
	r := hashToScalar(expanded[32:], message)
	R := new(edwards25519.Point).ScalarBaseMult(r).Bytes()
	s := new(edwards25519.Scalar).MultiplyAdd(hashToScalar(R, k.public[:], message), k.scalar(), r)
	return Signature(append(R, s.Bytes()...))
}

// Verify reports whether the signature passes. It is as lenient as the game: a stricter check would refuse a record
// that games pass on, and blame the honest members who do.
// Rule signature.binding. Rule signature.refused. Rule signature.lenient.
func Verify(key PublicKey, message []byte, signature Signature) bool {
	A, errA := new(edwards25519.Point).SetBytes(key[:])
	R, errR := new(edwards25519.Point).SetBytes(signature[:32])
	s, errS := new(edwards25519.Scalar).SetCanonicalBytes(signature[32:])
	if errA != nil || errR != nil || errS != nil {
		return false
	}
	k := hashToScalar(signature[:32], key[:], message)
	p := new(edwards25519.Point).VarTimeDoubleScalarBaseMult(k, A.Negate(A), s)
	return p.MultByCofactor(p.Subtract(p, R)).Equal(edwards25519.NewIdentityPoint()) == 1
}

func hashToScalar(parts ...[]byte) *edwards25519.Scalar {
	h, _ := blake2b.New512(nil) // fails only for a long key
	for _, part := range parts {
		h.Write(part)
	}
	s, _ := new(edwards25519.Scalar).SetUniformBytes(h.Sum(nil)) // fails only for another length
	return s
}
