package wire

import "fmt"

// Intent says whether a CONNECT makes a room or joins one.
type Intent uint8

// The two intents.
const (
	Create Intent = 1
	Join   Intent = 2
)

// Valid reports whether i is one of the two intents.
func (i Intent) Valid() bool { return i == Create || i == Join }

func (i Intent) String() string {
	switch i {
	case Create:
		return "create"
	case Join:
		return "join"
	}
	return fmt.Sprintf("intent %d", uint8(i))
}

// Connect asks the relay for a place in a room.
type Connect struct {
	Intent  Intent
	Flags   uint8 // no bit has a meaning
	Locator Locator
	Client  ClientID
	Session Session
	Nonce   Nonce
	Name    string
	Cookie  Cookie
	Token   Token
}

const connectNameOffset = 42

// ParseConnect reads a CONNECT's payload. It checks neither the intent nor the name's bytes, and ignores trailing bytes.
// Rule payload.connect. Rule payload.unchecked.
func ParseConnect(payload []byte) (Connect, error) {
	if len(payload) <= connectNameOffset {
		return Connect{}, ErrTooShort
	}
	name, rest, err := parseName(payload[connectNameOffset:])
	if err != nil {
		return Connect{}, err
	}
	if len(rest) < len(Cookie{})+len(Token{}) {
		return Connect{}, ErrTooShort
	}
	return Connect{
		Intent:  Intent(payload[0]),
		Flags:   payload[1],
		Locator: Locator(payload[2:]),
		Client:  ClientID(le.Uint64(payload[18:])),
		Session: Session(le.Uint64(payload[26:])),
		Nonce:   Nonce(le.Uint64(payload[34:])),
		Name:    name,
		Cookie:  Cookie(rest),
		Token:   Token(rest[len(Cookie{}):]),
	}, nil
}

// Append writes the payload. The name goes in as it is: see [CleanName].
func (c Connect) Append(b []byte) []byte {
	b = append(b, byte(c.Intent), c.Flags)
	b = append(b, c.Locator[:]...)
	b = le.AppendUint64(b, uint64(c.Client))
	b = le.AppendUint64(b, uint64(c.Session))
	b = le.AppendUint64(b, uint64(c.Nonce))
	b = appendText(b, c.Name)
	b = append(b, c.Cookie[:]...)
	return append(b, c.Token[:]...)
}
