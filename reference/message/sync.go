package message

import (
	"fmt"

	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// SyncVersion is the first byte of a DIGEST and of a SECTION, which are laid out in spec/sync-messages.md.
const SyncVersion = 4

// The faults of sync messages, besides those of package wire.
const (
	ErrSyncVersion wire.Fault = "wrong sync version"
	ErrCategory    wire.Fault = "wrong category"
	ErrEntryType   wire.Fault = "unknown entry type"
	ErrSumCount    wire.Fault = "wrong number of sums"
)

// Schema stands for a game's whole table of flags. It is 0 until the game has played a save.
type Schema uint32

func (s Schema) String() string { return fmt.Sprintf("%08x", uint32(s)) }

// Seat is a member's place in a roster. An identity and a section are signed for one, though it does not travel in them.
type Seat struct {
	Member  wire.MemberID
	Session wire.Session
}

func (s Seat) append(b []byte) []byte {
	return le.AppendUint64(append(b, byte(s.Member)), uint64(s.Session))
}

func (r *reader) schema() Schema {
	r.require(r.uint8() == SyncVersion, ErrSyncVersion)
	return Schema(r.uint32())
}

func (s Schema) append(b []byte) []byte { return le.AppendUint32(append(b, SyncVersion), uint32(s)) }

// signedHead starts each signed string, so that no signature serves for another purpose or in another room.
func signedHead(label string, room secret.Context) []byte {
	return append(append(make([]byte, 0, 128), label...), room[:]...)
}
