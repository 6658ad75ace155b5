// Package relaytest replays recorded stories of a relay against a [node.Node]. A story is a file of JSON lines: a
// header, then steps that each give one datagram or tick and all that the recorded relay sent for it.
package relaytest

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"

	"example.com/coopspec/reference/wire"
)

const storyFormat = 1

// Story is one recording.
type Story struct {
	Format int
	// Differences names the known faults of the recorded relay that the story depends on.
	Differences []string
	Config      struct {
		MaxRooms        int `json:"max_rooms"`
		RoomsPerNetwork int `json:"rooms_per_network"`
	}
	lines [][]byte
}

// ParseStory reads a recording.
func ParseStory(data []byte) (*Story, error) {
	lines := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	story := &Story{lines: lines[1:]}
	if err := json.Unmarshal(lines[0], story); err != nil {
		return nil, fmt.Errorf("line 1: %w", err)
	}
	if story.Format != storyFormat || len(story.lines) == 0 {
		return nil, fmt.Errorf("format %d with %d steps; want format %d with at least one", story.Format, len(story.lines), storyFormat)
	}
	return story, nil
}

// line is one step, or with Repeat a run of similar ones. Its raw parts may hold stepped values.
type line struct {
	T, Every int64 // milliseconds
	Tick     bool
	From, In json.RawMessage
	Out      json.RawMessage
	Repeat   int
	Runs     []run
}

type run struct {
	N   int
	Out json.RawMessage
}

type input struct {
	Raw, Payload       *hexBytes
	Type, Room         value
	Ver                *wire.Version
	Src, Dst, Member   wire.MemberID
	Seq                wire.Sequence
	Loc                uint64
	Len                *int
	Intent             wire.Intent
	Flags              uint8
	Client             wire.ClientID
	Session            wire.Session
	Nonce              wire.Nonce
	Name               string
	NameHex            hexBytes `json:"name_hex"`
	Cookie, Token, Tag value
	Extra, Append      hexBytes
	Cut                int
}

// Output is what the recorded relay sent: one datagram to each of To.
type Output struct {
	Type                string
	To                  list[netip.AddrPort]
	Dst                 list[wire.MemberID]
	Loc                 *uint64
	Room, Cookie, Token value
	Member              wire.MemberID
	Nonce               wire.Nonce
	Reason              wire.Reason
	Text                string
	Payload             hexBytes
	Roster              []entry
}

// value is a symbol, a name, hex bytes or a number, as its text.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*v = value(bytes.Trim(data, `"`))
	}
	return nil
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode([]byte{}, text)
	return err
}

// list is a JSON array, or one element without the brackets.
type list[Element any] []Element

func (l *list[Element]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]Element)(l))
}

type entry wire.Entry

func (e *entry) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&e.Member, &e.Marks, &e.Session, &e.Name})
}
