package message

import (
	"fmt"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
)

// Hash names a flag or a counter.
type Hash uint32

func (h Hash) String() string { return fmt.Sprintf("%08x", uint32(h)) }

// Value is a flag's: 1 for "done", or a count.
type Value uint32

// Entry is a [Flag] or a [Record].
type Entry interface {
	// Append writes the entry, with its type.
	Append(b []byte) []byte
	// Section returns where the entry counts, and Sum with how much.
	Section() SectionIndex
	Sum() Sum
}

// The sizes of the two entries, in bytes.
const (
	FlagSize   = 10
	RecordSize = 122
)

const (
	typeFlag   = 1
	typeRecord = 5
	baseBias   = 1 << 31
)

// Flag is one piece of progress.
type Flag struct {
	Category Category
	Hash     Hash
	Value    Value
}

// Append writes the entry.
func (f Flag) Append(b []byte) []byte {
	return le.AppendUint32(le.AppendUint32(append(b, typeFlag, byte(f.Category)), uint32(f.Hash)), uint32(f.Value))
}

// RecordSequence numbers one key's records of one pool.
type RecordSequence uint32

// Record is what one key has brought to a pool, gained and spent.
type Record struct {
	Category   Category
	Hash       Hash
	Key        eddsa.PublicKey
	PoolsEpoch PoolsEpoch
	Sequence   RecordSequence
	Base       int32
	Gains      uint32
	Spends     uint32
	Signature  eddsa.Signature
}

// Append writes the entry.
func (r Record) Append(b []byte) []byte {
	b = append(r.appendCounter(append(b, typeRecord)), r.Key[:]...)
	return append(r.appendNumbers(b), r.Signature[:]...)
}

func (r Record) appendCounter(b []byte) []byte {
	return le.AppendUint32(append(b, byte(r.Category)), uint32(r.Hash))
}

func (r Record) appendNumbers(b []byte) []byte {
	for _, number := range []uint32{uint32(r.PoolsEpoch), uint32(r.Sequence), uint32(r.Base) + baseBias, r.Gains, r.Spends} {
		b = le.AppendUint32(b, number)
	}
	return b
}

// Signed returns the bytes that the contributor signs. Rule layout.signed-record.
func (r Record) Signed(room secret.Context) []byte {
	return r.appendNumbers(r.appendCounter(signedHead("nx2navi-coop/3 pool", room)))
}

// Sign returns the record as this key's.
func (r Record) Sign(room secret.Context, key eddsa.PrivateKey) Record {
	r.Key, r.Signature = key.Public(), key.Sign(r.Signed(room))
	return r
}

// Rule layout.flag. Rule layout.record.
func (r *reader) entry() Entry {
	entryType, category, hash := r.uint8(), Category(r.uint8()), Hash(r.uint32())
	r.require(entryType == typeFlag || entryType == typeRecord, ErrEntryType)
	r.require(category < Categories, ErrCategory)
	if entryType == typeFlag {
		return Flag{category, hash, Value(r.uint32())}
	}
	return Record{
		Category: category, Hash: hash, Key: r.key(), PoolsEpoch: PoolsEpoch(r.uint32()), Sequence: RecordSequence(r.uint32()),
		Base: int32(r.uint32() - baseBias), Gains: r.uint32(), Spends: r.uint32(), Signature: r.signature(),
	}
}
