// Package message reads and writes what players say to each other inside the envelope, as laid out in
// spec/envelope.md and spec/sync-messages.md.
package message

import "fmt"

// MaxBody is the most bytes that a message has after its kind.
const MaxBody = 1146

// Message is the content of one envelope.
type Message struct {
	Kind Kind
	Body []byte
}

// Kind says what a message's body is. An envelope carries any kind. Rule envelope.kinds.
type Kind uint8

// The kinds in use, and the first of those that are left for tests.
const (
	KindHello     Kind = 1
	KindPos       Kind = 2
	KindDigest    Kind = 3
	KindSection   Kind = 4
	KindRequest   Kind = 5 // for sections
	KindNotice    Kind = 6
	KindBye       Kind = 7
	FirstTestKind Kind = 240
)

var kindNames = map[Kind]string{
	KindHello: "HELLO", KindPos: "POS", KindDigest: "DIGEST", KindSection: "SECTION",
	KindRequest: "REQUEST", KindNotice: "NOTICE", KindBye: "BYE",
}

func (k Kind) String() string {
	if name, ok := kindNames[k]; ok {
		return name
	}
	return fmt.Sprintf("kind %d", uint8(k))
}
