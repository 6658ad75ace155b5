package message_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// TestInteropCaptures takes every datagram of the recorded games apart, checks each tag, seal and signature, and puts
// it together again.
func TestInteropCaptures(t *testing.T) {
	folder := recorded(t, "captures")
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".pcap" {
			t.Run(file.Name(), func(t *testing.T) { checkCapture(t, folder, file.Name()) })
		}
	}
}

// statedFacts returns the cells of the README's table rows about one capture, by their columns' headings.
func statedFacts(t *testing.T, folder, name string) map[string]string {
	readme, err := os.ReadFile(filepath.Join(folder, "README.md"))
	require.NoError(t, err)
	facts := map[string]string{}
	var headings []string
	for line := range strings.Lines(string(readme)) {
		cells := regexp.MustCompile("[` ]*\\|[` ]*").Split(strings.TrimSpace(line), -1)
		switch {
		case len(cells) < 3:
			headings = nil
		case headings == nil:
			headings = cells
		case cells[1] == name || cells[1]+".pcap" == name:
			for i := range min(len(cells), len(headings)) {
				facts[headings[i]] = cells[i]
			}
		}
	}
	require.Contains(t, facts, "Secret", "README.md has no row for %s", name)
	return facts
}

// capture is what is known of one file's room so far.
type capture struct {
	room       secret.Secret
	keys       map[message.Seat]eddsa.PublicKey
	frames     map[string]int // by type, and DATA by direction and kind
	signatures map[string]int // by what is signed
}

func checkCapture(t *testing.T, folder, name string) {
	t.Parallel()
	facts := statedFacts(t, folder, name)
	file, err := os.Open(filepath.Join(folder, name))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	frames, err := pcapgo.NewReader(file)
	require.NoError(t, err)

	c := capture{roomOf(t, facts["Secret"]), map[message.Seat]eddsa.PublicKey{}, map[string]int{}, map[string]int{}}
	defer func() { t.Logf("read: frames %v, signatures %v", c.frames, c.signatures) }()
	for source := gopacket.NewPacketSource(frames, frames.LinkType()); ; {
		frame, err := source.NextPacket()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		c.frames["Frames"]++
		udp, ok := frame.TransportLayer().(*layers.UDP)
		require.True(t, ok, "the frame is no UDP")
		c.checkDatagram(t, udp.Payload, strconv.Itoa(int(udp.DstPort)) == facts["Relay port"])
	}
	require.NotZero(t, c.frames["Frames"])
	c.checkCounts(t, facts)
}

// checkCounts compares each count that the README gives.
func (c capture) checkCounts(t *testing.T, facts map[string]string) {
	counted := map[string]string{
		"Frames":       strconv.Itoa(c.frames["Frames"]),
		"DATA from it": strconv.Itoa(c.frames["DATA from it"]),
		"DATA to the relay (DIGEST, SECTION, BYE)": fmt.Sprintf("%d (%d, %d, %d)",
			c.frames["DATA"]-c.frames["DATA from it"], c.frames["DIGEST"], c.frames["SECTION"], c.frames["BYE"]),
	}
	for heading := range facts {
		if _, ok := wire.TypeNamed(heading); ok {
			counted[heading] = strconv.Itoa(c.frames[heading])
		}
	}
	maps.DeleteFunc(counted, func(heading, _ string) bool { return facts[heading] == "" })
	for heading, count := range counted {
		require.Equal(t, facts[heading], count, heading)
	}
	t.Logf("%d counts are as README.md has them", len(counted))
}

func rebuilder[Parsed interface{ Append(b []byte) []byte }](parse func([]byte) (Parsed, error)) func([]byte) ([]byte, error) {
	return func(b []byte) ([]byte, error) {
		parsed, err := parse(b)
		return parsed.Append(nil), err
	}
}

var payloads = map[wire.Type]func([]byte) ([]byte, error){
	wire.TypeConnect: rebuilder(wire.ParseConnect), wire.TypeChallenge: rebuilder(wire.ParseChallenge),
	wire.TypeJoined: rebuilder(wire.ParseJoined), wire.TypeError: rebuilder(wire.ParseRefusal),
	wire.TypeRoster: rebuilder(wire.ParseRoster), wire.TypeKick: rebuilder(wire.ParseKick),
	wire.TypePing: rebuilder(wire.ParsePing), wire.TypePong: rebuilder(wire.ParsePing),
	wire.TypeLeave: func([]byte) ([]byte, error) { return nil, nil },
}

func (c capture) checkDatagram(t *testing.T, recorded []byte, toRelay bool) {
	d, err := wire.Parse(recorded)
	require.NoError(t, err)
	tagger := wire.NewTagger(c.room.Locator())
	require.True(t, tagger.Verify(d), "the tag")
	c.frames[d.Type.String()]++

	var payload []byte
	if d.Type == wire.TypeData {
		payload, err = c.rebuildData(t, d, toRelay)
	} else {
		require.Contains(t, payloads, d.Type)
		payload, err = payloads[d.Type](d.Payload)
	}
	require.NoError(t, err)
	rebuilt, err := tagger.Pack(nil, d.Header, payload)
	require.NoError(t, err)
	require.Equal(t, recorded, rebuilt)
}

func (c capture) rebuildData(t *testing.T, d wire.Datagram, toRelay bool) ([]byte, error) {
	e, err := envelope.Parse(d.Payload)
	require.NoError(t, err)
	route, seat := envelope.Route{Source: d.Source, Destination: d.Destination}, message.Seat{Member: d.Source, Session: e.Session}
	m, err := envelope.Open(c.room.MessageKey(), route, e)
	require.NoError(t, err)
	if toRelay {
		c.frames[m.Kind.String()]++
	} else {
		c.frames["DATA from it"]++
	}
	switch m.Kind {
	case message.KindDigest:
		m.Body = c.rebuildDigest(t, seat, m.Body)
	case message.KindSection:
		m.Body = c.rebuildSection(t, seat, m.Body)
	default:
		require.Equal(t, message.KindBye, m.Kind)
		m.Body = nil
	}
	return envelope.Seal(nil, c.room.MessageKey(), route, e.Stamp, m)
}

func (c capture) verify(t *testing.T, what string, key eddsa.PublicKey, signed []byte, signature eddsa.Signature) {
	require.True(t, eddsa.Verify(key, signed, signature), "the signature of the "+what)
	c.signatures[what]++
}

func (c capture) rebuildDigest(t *testing.T, seat message.Seat, body []byte) []byte {
	d, _, err := message.ParseDigest(body)
	require.NoError(t, err)
	c.verify(t, "identity", d.Identity.Key, d.Identity.Signed(c.room.Context(), seat), d.Identity.Signature)
	c.keys[seat] = d.Identity.Key
	if d.Charter != nil {
		c.verify(t, "charter", d.Charter.Maker, d.Charter.Signed(c.room.Context()), d.Charter.Signature)
	}
	return d.Append(nil)
}

func (c capture) rebuildSection(t *testing.T, seat message.Seat, body []byte) []byte {
	s, err := message.ParseSection(body)
	require.NoError(t, err)
	require.Contains(t, c.keys, seat, "a SECTION came before its sender's identity")
	c.verify(t, "section", c.keys[seat], s.Signed(c.room.Context(), seat), s.Signature)
	entries, err := s.Entries()
	require.NoError(t, err)
	rebuilt := message.Section{Schema: s.Schema, Counter: s.Counter, Signature: s.Signature}
	for _, entry := range entries {
		if r, ok := entry.(message.Record); ok {
			c.verify(t, "record", r.Key, r.Signed(c.room.Context()), r.Signature)
		}
		require.True(t, rebuilt.Add(entry))
	}
	return rebuilt.Append(nil)
}
