package trace_test

import (
	"strings"
	"testing"
	"time"
	"unicode"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

func datagram(kind wire.Type, payload []byte) []byte {
	return wire.Datagram{Header: wire.Header{Version: wire.ProtocolVersion, Type: kind}, Payload: payload}.Append(nil)
}

func requirePlain(t *testing.T, line string) {
	require.False(t, strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }), "%q", line)
}

func TestOutsideTextStaysText(t *testing.T) {
	for seed := range int64(300) {
		var text []byte
		fuzz.NewWithSeed(seed).NilChance(0).NumElements(1, 12).Fuzz(&text)
		name := "\x1b[2J\u202e" + string(text)
		requirePlain(t, trace.Describe(datagram(wire.TypeConnect, wire.Connect{Name: name}.Append(nil))))
		requirePlain(t, trace.Describe(datagram(wire.TypeRoster, wire.Roster{{Name: name}}.Append(nil))))
		requirePlain(t, trace.Describe(datagram(wire.TypeError, wire.Refusal{Text: name}.Append(nil))))
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add(uint8(wire.TypeJoined), wire.Joined{Roster: wire.Roster{{Name: "Mira"}}}.Append(nil))
	f.Fuzz(func(t *testing.T, kind uint8, payload []byte) {
		requirePlain(t, trace.Describe(payload))
		requirePlain(t, trace.Describe(datagram(wire.Type(kind), payload)))
	})
}

func TestAFloodDoesNotPushTheStoryOut(t *testing.T) {
	var r trace.Recorder
	r.Add(trace.Frame{At: 1500 * time.Microsecond, Player: "Mira", Sent: true, Bytes: datagram(wire.TypeLeave, nil), Note: "odd"})
	for range 100 {
		r.Add(trace.Frame{Player: "Mira", Bytes: datagram(wire.TypePong, []byte("keep")), Routine: true})
		r.Add(trace.Frame{Player: "Eve", Sent: true, Bytes: datagram(wire.TypePing, []byte("ping"))})
	}
	lines := r.Last(14)
	require.Len(t, lines, 9)
	assert.Equal(t, trace.Line{Seconds: 0.002, From: "Mira", To: "relay", Datagram: "LEAVE [odd]"}, lines[0])
	assert.Equal(t, 92, lines[8].More)
}
