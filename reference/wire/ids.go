package wire

import "fmt"

// Locator is the relay's name for a room, and the key of its datagrams' tags. It is derived from the room's secret.
type Locator [16]byte

// RoomID is the number that the relay gives an open room. It is never 0.
type RoomID uint32

func (r RoomID) String() string { return fmt.Sprintf("%08x", uint32(r)) }

// MemberID is a player's number in a room, from 1 to MaxMembers.
type MemberID uint8

// MaxMembers is the most players in a room.
const MaxMembers = 8

// The source and destination that name no single member.
const (
	Relay    MemberID = 0
	Everyone MemberID = 255
)

// Valid reports whether a member can have this number.
func (m MemberID) Valid() bool { return m >= 1 && m <= MaxMembers }

// Sequence counts a sender's datagrams. It wraps.
type Sequence uint32

// MaxRosterLead is how far a ROSTER's sequence may be ahead of the last one's.
const MaxRosterLead = 1 << 20

// Follows reports whether a game takes a ROSTER numbered s after a JOINED or ROSTER numbered last.
func (s Sequence) Follows(last Sequence) bool { return s != last && s-last <= MaxRosterLead }

type (
	// ClientID is drawn once for each start of a game. Only the relay sees it.
	ClientID uint64
	// Session is drawn for each join, and listed in the roster.
	Session uint64
	// Nonce is drawn for each attempt to join. The relay's answers echo it.
	Nonce uint64
	// Cookie proves that an address received a CHALLENGE. Zeros mean none.
	Cookie [16]byte
	// Token gives a member its number back at a rejoin. Zeros mean none.
	Token [16]byte
)
