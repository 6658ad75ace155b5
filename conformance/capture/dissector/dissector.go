// Package dissector writes a Wireshark dissector in Lua. Its names, numbers and offsets are read off the codec.
package dissector

import (
	_ "embed" // for the Lua
	"fmt"
	"io"
	"math"
	"strings"
	"text/template"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

//go:embed dissector.lua.tmpl
var source string

// Write writes the dissector.
func Write(out io.Writer) error {
	t, err := template.New("").Parse(source)
	if err != nil {
		return err
	}
	return t.Execute(out, struct {
		Magic                                 []byte
		Version, EnvelopeVersion              byte
		Types, Reasons, Intents               []name
		Layouts                               []layout
		HeaderSize, MaxDatagram, DefaultPort  int
		MaxName, MaxMembers, EnvelopeOverhead int
		Relay, Everyone                       wire.MemberID
		Away, Maker                           wire.Marks
	}{
		Magic: wire.Datagram{}.Append(nil)[:2], Version: byte(wire.ProtocolVersion), EnvelopeVersion: envelope.Envelope{}.Append(nil)[0],
		Types: names[wire.Type](), Reasons: names[wire.Reason](), Intents: names[wire.Intent](), Layouts: layouts(),
		HeaderSize: wire.HeaderSize, MaxDatagram: wire.MaxDatagram, DefaultPort: wire.DefaultPort,
		MaxName: wire.MaxName, MaxMembers: wire.MaxMembers, EnvelopeOverhead: envelope.Overhead,
		Relay: wire.Relay, Everyone: wire.Everyone, Away: wire.Away, Maker: wire.Maker,
	})
}

type name struct {
	Number int
	Name   string
}

// names returns the values that the codec has a name for. It calls the others by their number.
func names[Value interface {
	~uint8
	fmt.Stringer
}]() (all []name) {
	for n := range math.MaxUint8 + 1 {
		if text := Value(n).String(); !strings.HasSuffix(text, fmt.Sprint(" ", n)) {
			all = append(all, name{n, text})
		}
	}
	return all
}
