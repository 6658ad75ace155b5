package relaysteps

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// edit is one CONNECT being changed by the words after "with".
type edit struct {
	*world
	*peer.Request
	sender *peer.Player
	groups []string // of the phrase
}

const seatPart = `(?:client id|token|session)`

// connectDetails are the phrases that can follow "with" in a step that sends a CONNECT.
var connectDetails = map[*regexp.Regexp]func(edit){
	phrase(name + `'s (` + seatPart + `(?:(?:, | and )` + seatPart + `)*)`): edit.copyFromSeat,
	phrase(`the client id and token from ` + name + `'s CONNECT`): func(e edit) {
		seen := e.player(e.groups[0]).Seat.Request
		e.Client, e.Token = seen.Client, seen.Token
	},
	phrase(name + `'s token but for its (first|last) byte`): func(e edit) {
		e.Token = e.player(e.groups[0]).Seat.Token
		flipEnd(e.Token[:], e.groups[1])
	},
	phrase(`the locator but for its (first|last) byte`): func(e edit) {
		flipEnd(e.Locator[:], e.groups[0])
		e.Room = &peer.Room{Locator: e.Locator, Tagger: wire.NewTagger(e.Locator)}
	},
	phrase(`(?:her|his) token`):  func(e edit) { e.Token = e.sender.Seat.Token },
	phrase(`no token`):           func(e edit) { e.Token = wire.Token{} },
	phrase(`a made-up token`):    func(e edit) { e.Token = wire.Token(e.Bytes(len(e.Token))) },
	phrase(`a made-up cookie`):   func(e edit) { e.Cookie = wire.Cookie(e.Bytes(len(e.Cookie))) },
	phrase(`the same session`):   func(e edit) { e.Session = e.sender.Seat.Session },
	phrase(`the session before`): func(e edit) { e.Session = e.sender.Former.Session },

	phrase(`the name "([^"]*)"`):                     func(e edit) { e.Name = e.groups[0] },
	phrase(`an empty name`):                          func(e edit) { e.Name = "" },
	phrase(`a name of ` + number + ` bytes`):         func(e edit) { e.Name = strings.Repeat("n", atoi(e.groups[0])) },
	phrase(`a name of ` + number + ` invalid bytes`): func(e edit) { e.Name = strings.Repeat("\xff", atoi(e.groups[0])) },
	phrase(`the name bytes((?: [0-9a-f]{2})+)`): func(e edit) {
		raw, _ := hex.DecodeString(strings.ReplaceAll(e.groups[0], " ", "")) // the phrase allows only hex
		e.Name = string(raw)
	},

	phrase(`intent ` + number):         func(e edit) { e.Intent = wire.Intent(atoi(e.groups[0])) },
	phrase(`all flags set`):            func(e edit) { e.Flags = 0xff },
	phrase(`junk in the header's ids`): func(e edit) { e.Header.Room, e.Header.Source, e.Header.Destination = 0xdeadbeef, 7, 200 },
	phrase(`its last byte missing`):    func(e edit) { e.resize(func(b []byte) []byte { return b[:len(b)-1] }) },
	phrase(`bytes after the token`):    func(e edit) { e.resize(func(b []byte) []byte { return append(b, "more"...) }) },
	phrase(`a wrong tag`):              func(e edit) { e.Spoil, e.Note = spoilTag, "a wrong tag" },
}

func phrase(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^` + pattern + `(?:, | and |$)`)
}

// atoi reads digits that a pattern has matched.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (w *world) applyDetails(sender *peer.Player, r *peer.Request, details string) error {
	for details != "" {
		before := details
		for pattern, apply := range connectDetails {
			if match := pattern.FindStringSubmatch(before); match != nil {
				apply(edit{w, r, sender, match[1:]})
				details = before[len(match[0]):]
			}
		}
		if details == before {
			return fmt.Errorf("no CONNECT can be made with %q", details)
		}
	}
	return nil
}

func (e edit) copyFromSeat() {
	owner := e.player(e.groups[0])
	for _, part := range steps.Split(e.groups[1]) {
		switch part {
		case "client id":
			e.Client = owner.Client
		case "token":
			e.Token = owner.Seat.Token
		case "session":
			e.Session = owner.Seat.Session
		}
	}
}

func (e edit) resize(change func([]byte) []byte) {
	room := e.Room
	e.Spoil = func(datagram []byte) []byte { return reframe(change(datagram), room) }
}

// reframe makes the length field and the tag right again, after a change of the payload's size.
func reframe(datagram []byte, room *peer.Room) []byte {
	binary.LittleEndian.PutUint16(datagram[lengthOffset:], uint16(len(datagram)-wire.HeaderSize))
	return room.Retag(datagram)
}

// flipEnd makes the "first" or the "last" byte wrong.
func flipEnd(value []byte, end string) {
	flip(value, map[string]int{"first": 0, "last": len(value) - 1}[end])
}
