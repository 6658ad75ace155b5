package message

import (
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Identity says which key and name are behind a seat.
type Identity struct {
	Key       eddsa.PublicKey
	Before    wire.Session // the one that this key held in the room before, or 0
	Name      string       // as signed: [wire.CleanName] it before showing it
	Signature eddsa.Signature
}

// Signed returns the bytes that the key's holder signs. Rule layout.signed-identity.
func (i Identity) Signed(room secret.Context, seat Seat) []byte {
	b := le.AppendUint64(seat.append(signedHead("nx2navi-coop/4 member", room)), uint64(i.Before))
	return i.appendName(append(b, i.Key[:]...))
}

// Sign returns the identity as this key's, for one seat.
func (i Identity) Sign(room secret.Context, seat Seat, key eddsa.PrivateKey) Identity {
	i.Key = key.Public()
	i.Signature = key.Sign(i.Signed(room, seat))
	return i
}

func (i Identity) appendName(b []byte) []byte { return append(append(b, byte(len(i.Name))), i.Name...) }

// Digest says who its sender is, under which rules it plays, and what it holds.
type Digest struct {
	Schema   Schema
	Identity Identity
	Charter  *Charter // nil for none
	Sums     Sums
}

// Reach says how much of a DIGEST could be read. A game acts on the parts before a fault.
type Reach uint8

// Each reach includes those before it.
const (
	ReachNothing Reach = iota
	ReachIdentity
	ReachCharter
	ReachSums
)

// ParseDigest reads a DIGEST's body front to back, and ignores trailing bytes. With an error, the parts up to the
// reach are still good. Rule layout.digest. Rule layout.bad-digest.
func ParseDigest(body []byte) (Digest, Reach, error) {
	r := reader{rest: body}
	d := Digest{Schema: r.schema(), Identity: r.identity()}
	hasCharter := r.uint8() != 0
	if r.fault != nil {
		return Digest{}, ReachNothing, r.fault
	}
	if hasCharter {
		if d.Charter = r.charter(); r.fault != nil {
			return Digest{Schema: d.Schema, Identity: d.Identity}, ReachIdentity, r.fault
		}
	}
	sums := r.sums()
	if r.fault != nil {
		return d, ReachCharter, r.fault
	}
	d.Sums = sums
	return d, ReachSums, nil
}

func (r *reader) identity() Identity {
	i := Identity{Key: r.key(), Before: wire.Session(r.uint64())}
	size := r.uint8()
	r.require(size <= wire.MaxName, wire.ErrNameTooLong)
	i.Name = string(r.bytes(int(size)))
	i.Signature = r.signature()
	return i
}

func (r *reader) sums() (sums Sums) {
	r.require(r.uint8() == Sections, ErrSumCount)
	for i := range sums {
		sums[i] = Sum(r.uint32())
	}
	return sums
}

// Append writes the body.
func (d Digest) Append(b []byte) []byte {
	b = append(d.Schema.append(b), d.Identity.Key[:]...)
	b = d.Identity.appendName(le.AppendUint64(b, uint64(d.Identity.Before)))
	b = append(b, d.Identity.Signature[:]...)
	if d.Charter == nil {
		b = append(b, 0)
	} else {
		b = d.Charter.Append(append(b, 1))
	}
	b = append(b, Sections)
	for _, sum := range d.Sums {
		b = le.AppendUint32(b, uint32(sum))
	}
	return b
}
