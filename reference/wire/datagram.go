// Package wire reads and writes the datagrams of co-op protocol 2, as laid out in spec/datagrams.md.
// It knows a room only by its locator, so it cannot open a player's message.
package wire

import (
	"encoding/binary"
	"fmt"
)

// The protocol's sizes, in bytes.
const (
	HeaderSize  = 24 // with the tag
	MaxDatagram = 1200
	MaxPayload  = MaxDatagram - HeaderSize
)

// DefaultPort is the UDP port of a relay whose address names none.
const DefaultPort = 24680

const (
	magic     = "NC"
	tagOffset = 16
)

var le = binary.LittleEndian

// Version is a protocol version.
type Version uint8

// ProtocolVersion is the version that this package speaks.
const ProtocolVersion Version = 2

// Type says what a datagram's payload is.
// Rule datagram.types. Rule payload.leave.
type Type uint8

// The ten datagram types.
const (
	TypeConnect   Type = 1
	TypeChallenge Type = 2
	TypeJoined    Type = 3
	TypeError     Type = 5
	TypeRoster    Type = 6
	TypePing      Type = 7
	TypePong      Type = 8
	TypeLeave     Type = 9
	TypeKick      Type = 11
	TypeData      Type = 16
)

var typeNames = map[Type]string{
	TypeConnect: "CONNECT", TypeChallenge: "CHALLENGE", TypeJoined: "JOINED", TypeError: "ERROR", TypeRoster: "ROSTER",
	TypePing: "PING", TypePong: "PONG", TypeLeave: "LEAVE", TypeKick: "KICK", TypeData: "DATA",
}

func (t Type) String() string {
	if name, ok := typeNames[t]; ok {
		return name
	}
	return fmt.Sprintf("type %d", uint8(t))
}

// TypeNamed returns the type with this name, such as "CONNECT".
func TypeNamed(name string) (Type, bool) {
	for t, known := range typeNames {
		if known == name {
			return t, true
		}
	}
	return 0, false
}

// Header holds the fields that a sender chooses. The magic, the length and the tag follow from the rest.
type Header struct {
	Version     Version
	Type        Type
	Room        RoomID
	Source      MemberID
	Destination MemberID
	Sequence    Sequence
}

// Datagram is the content of one UDP datagram.
type Datagram struct {
	Header
	Tag     Tag
	Payload []byte
}

// Parse checks the framing and nothing else: a datagram of another version, or with a wrong tag, parses.
// The payload is a part of b. Rule datagram.framing.
// Rule datagram.header. Rule datagram.any-version.
func Parse(b []byte) (Datagram, error) {
	switch {
	case len(b) < HeaderSize:
		return Datagram{}, ErrTooShort
	case len(b) > MaxDatagram:
		return Datagram{}, ErrTooLong
	case string(b[:2]) != magic:
		return Datagram{}, ErrMagic
	case int(le.Uint16(b[10:])) != len(b)-HeaderSize:
		return Datagram{}, ErrLength
	}
	return Datagram{
		Header: Header{
			Version:     Version(b[2]),
			Type:        Type(b[3]),
			Room:        RoomID(le.Uint32(b[4:])),
			Source:      MemberID(b[8]),
			Destination: MemberID(b[9]),
			Sequence:    Sequence(le.Uint32(b[12:])),
		},
		Tag:     Tag(b[tagOffset:]),
		Payload: b[HeaderSize:],
	}, nil
}

// Size is the length of the whole datagram.
func (d Datagram) Size() int { return HeaderSize + len(d.Payload) }

// Append writes d as it stands, whatever its tag and size. [Tagger.Pack] makes a datagram fit to send.
func (d Datagram) Append(b []byte) []byte {
	b = d.appendBeforeTag(b)
	b = append(b, d.Tag[:]...)
	return append(b, d.Payload...)
}

func (d Datagram) appendBeforeTag(b []byte) []byte {
	b = append(b, magic...)
	b = append(b, byte(d.Version), byte(d.Type))
	b = le.AppendUint32(b, uint32(d.Room))
	b = append(b, byte(d.Source), byte(d.Destination))
	b = le.AppendUint16(b, uint16(len(d.Payload)))
	return le.AppendUint32(b, uint32(d.Sequence))
}
