package message

import (
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// The most keys on a charter's two lists.
const (
	MaxAdmitted = 24
	MaxRemoved  = 16
)

type (
	// Epoch numbers a maker's charters.
	Epoch uint32
	// PoolsEpoch counts the resets of a room's pools.
	PoolsEpoch uint32
)

// Charter is a room's rules, as its maker signed them. Its modes are as they came, even if they are not allowed.
type Charter struct {
	Epoch      Epoch
	Modes      Modes
	PoolsEpoch PoolsEpoch
	Admitted   []KeyID // to the pools
	Removed    []KeyID // oldest first
	Maker      eddsa.PublicKey
	Signature  eddsa.Signature
}

// Rule layout.charter.
func (r *reader) charter() *Charter {
	c := &Charter{Epoch: Epoch(r.uint32())}
	r.require(r.uint8() == uint8(Categories), ErrCategory)
	for i := range c.Modes {
		c.Modes[i] = Mode(r.uint8())
	}
	c.PoolsEpoch = PoolsEpoch(r.uint32())
	c.Admitted, c.Removed = r.keyIDs(MaxAdmitted), r.keyIDs(MaxRemoved)
	c.Maker, c.Signature = r.key(), r.signature()
	return c
}

func (r *reader) keyIDs(limit uint8) (ids []KeyID) {
	count := r.uint8()
	r.require(count <= limit, wire.ErrTooMany)
	for range min(count, limit) {
		ids = append(ids, KeyID(r.uint64()))
	}
	return ids
}

func (r *reader) key() eddsa.PublicKey { return eddsa.PublicKey(r.bytes(len(eddsa.PublicKey{}))) }

func (r *reader) signature() eddsa.Signature { return eddsa.Signature(r.bytes(len(eddsa.Signature{}))) }

// Append writes the charter.
func (c Charter) Append(b []byte) []byte { return append(c.appendUnsigned(b), c.Signature[:]...) }

func (c Charter) appendUnsigned(b []byte) []byte {
	b = append(le.AppendUint32(b, uint32(c.Epoch)), byte(Categories))
	for _, mode := range c.Modes {
		b = append(b, byte(mode))
	}
	b = le.AppendUint32(b, uint32(c.PoolsEpoch))
	for _, ids := range [][]KeyID{c.Admitted, c.Removed} {
		b = append(b, byte(len(ids)))
		for _, id := range ids {
			b = le.AppendUint64(b, uint64(id))
		}
	}
	return append(b, c.Maker[:]...)
}

// Signed returns the bytes that the maker signs. Rule layout.signed-charter.
func (c Charter) Signed(room secret.Context) []byte {
	return c.appendUnsigned(signedHead("nx2navi-coop/3 rules", room))
}

// Sign returns the charter as this maker's.
func (c Charter) Sign(room secret.Context, maker eddsa.PrivateKey) *Charter {
	c.Maker = maker.Public()
	c.Signature = maker.Sign(c.Signed(room))
	return &c
}
