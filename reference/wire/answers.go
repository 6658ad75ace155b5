package wire

import "fmt"

// Challenge asks the sender of a CONNECT to send it again with a cookie, which proves its address.
type Challenge struct {
	Nonce  Nonce
	Cookie Cookie
}

// ParseChallenge reads a CHALLENGE's payload.
// Rule payload.challenge.
func ParseChallenge(payload []byte) (Challenge, error) {
	if err := exactSize(payload, 24); err != nil {
		return Challenge{}, err
	}
	return Challenge{Nonce: Nonce(le.Uint64(payload)), Cookie: Cookie(payload[8:])}, nil
}

// Append writes the payload.
func (c Challenge) Append(b []byte) []byte {
	return append(le.AppendUint64(b, uint64(c.Nonce)), c.Cookie[:]...)
}

// Joined admits a player. The room's id is in the header.
type Joined struct {
	Member MemberID
	Nonce  Nonce
	Token  Token
	Roster Roster
}

const joinedRosterOffset = 25

// ParseJoined reads a JOINED's payload. It does not check the member's number.
// Rule payload.joined.
func ParseJoined(payload []byte) (Joined, error) {
	if len(payload) < joinedRosterOffset {
		return Joined{}, ErrTooShort
	}
	roster, err := ParseRoster(payload[joinedRosterOffset:])
	if err != nil {
		return Joined{}, err
	}
	return Joined{Member: MemberID(payload[0]), Nonce: Nonce(le.Uint64(payload[1:])), Token: Token(payload[9:]), Roster: roster}, nil
}

// Append writes the payload.
func (j Joined) Append(b []byte) []byte {
	b = append(b, byte(j.Member))
	b = le.AppendUint64(b, uint64(j.Nonce))
	b = append(b, j.Token[:]...)
	return j.Roster.Append(b)
}

// Reason says why the relay refuses. A client acts on the reason and never on the text.
type Reason uint8

// The nine reasons.
const (
	NoSuchRoom   Reason = 1
	RoomFull     Reason = 2
	OtherVersion Reason = 3
	NetworkLimit Reason = 4 // of joins, or of open rooms
	BadTag       Reason = 5
	RelayFull    Reason = 6
	RoomExists   Reason = 7
	Removed      Reason = 8
	SessionUsed  Reason = 9
)

var reasonNames = map[Reason]string{
	NoSuchRoom: "no such room", RoomFull: "room full", OtherVersion: "other version", NetworkLimit: "network limit",
	BadTag: "bad tag", RelayFull: "relay full", RoomExists: "room exists", Removed: "removed", SessionUsed: "session used",
}

func (r Reason) String() string {
	if name, ok := reasonNames[r]; ok {
		return name
	}
	return fmt.Sprintf("reason %d", uint8(r))
}

// Refusal is the payload of an ERROR. Its nonce is 0 when it answers no readable CONNECT.
type Refusal struct {
	Reason Reason
	Nonce  Nonce
	Text   string // outside text: [Clean] it before showing it
}

const refusalTextOffset = 10

// ParseRefusal reads an ERROR's payload. It takes any reason, and ignores trailing bytes.
// Rule payload.error.
func ParseRefusal(payload []byte) (Refusal, error) {
	if len(payload) < refusalTextOffset {
		return Refusal{}, ErrTooShort
	}
	size, text := int(payload[refusalTextOffset-1]), payload[refusalTextOffset:]
	if len(text) < size {
		return Refusal{}, ErrTooShort
	}
	return Refusal{Reason: Reason(payload[0]), Nonce: Nonce(le.Uint64(payload[1:])), Text: string(text[:size])}, nil
}

// Append writes the payload.
func (r Refusal) Append(b []byte) []byte {
	b = append(b, byte(r.Reason))
	b = le.AppendUint64(b, uint64(r.Nonce))
	return appendText(b, r.Text)
}
