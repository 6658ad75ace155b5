package dissector_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/conformance/capture/dissector"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

var fields = strings.Fields(`version type room source destination length sequence tag intent flags locator client session nonce
	name cookie token member roster marks away maker reason text ping envelope counter sealed malformed unknown`)

// row is the values of one frame's fields, as tshark prints them.
type row map[string]string

func (r row) add(field, format string, value any) {
	if _, has := r[field]; has {
		r[field] += ","
	}
	r[field] += fmt.Sprintf(format, value)
}

func dissect(t *testing.T, payloads [][]byte) (rows []row) {
	if _, err := exec.LookPath("tshark"); err != nil {
		t.Skip("tshark is not installed")
	}
	var packets []capturetest.Packet
	for i, payload := range payloads {
		relay := capturetest.Relay
		if i%2 == 0 {
			relay = netip.AddrPortFrom(relay.Addr(), wire.DefaultPort)
		}
		packets = append(packets, capturetest.Packet{From: netip.MustParseAddrPort("10.0.0.1:50000"), To: relay, Payload: payload})
	}
	var lua, complaints bytes.Buffer
	require.NoError(t, dissector.Write(&lua))
	script := filepath.Join(t.TempDir(), "nx2coop.lua")
	require.NoError(t, os.WriteFile(script, lua.Bytes(), 0o666))

	args := []string{"-n", "-X", "lua_script:" + script, "-r", "-", "-T", "fields", "-e", "_ws.lua.error", "-e", "_ws.col.Info"}
	for _, field := range fields {
		args = append(args, "-e", "nx2coop."+field)
	}
	cmd := exec.CommandContext(t.Context(), "tshark", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(capturetest.Ethernet.File(packets)), &complaints
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir()) // where no copy of the dissector is installed
	output, err := cmd.Output()
	require.NoError(t, err, complaints.String())
	for line := range strings.Lines(strings.NewReplacer("True", "1", "False", "0").Replace(string(output))) { // as versions differ
		cells, r := strings.Split(strings.TrimRight(line, "\r\n"), "\t"), row{}
		require.Empty(t, cells[0], "the Lua fails on %x", payloads[len(rows)])
		for i, field := range append([]string{"info"}, fields...) {
			if cells[1+i] != "" {
				r[field] = cells[1+i]
			}
		}
		rows = append(rows, r)
	}
	require.Len(t, rows, len(payloads))
	return rows
}

func draw[Value any](f *fuzz.Fuzzer) (v Value) {
	f.Fuzz(&v)
	return v
}

func (r row) addRoster(roster wire.Roster) {
	r.add("roster", "%d", len(roster))
	for _, e := range roster {
		r.add("member", "%d", e.Member)
		r.add("marks", "%#02x", uint8(e.Marks))
		r.add("away", "%d", e.Marks&1)
		r.add("maker", "%d", e.Marks>>1&1)
		r.add("session", "%#016x", e.Session)
		r.add("name", "%s", e.Name)
	}
}

// drawPayload returns a payload, and adds what tshark must make of it.
func drawPayload(f *fuzz.Fuzzer, t wire.Type, r row) []byte {
	switch t {
	case wire.TypeConnect:
		c := draw[wire.Connect](f)
		r.add("intent", "%d", c.Intent)
		r.add("flags", "%#02x", c.Flags)
		r.add("locator", "%x", c.Locator)
		r.add("client", "%#016x", c.Client)
		r.add("session", "%#016x", c.Session)
		r.add("nonce", "%#016x", c.Nonce)
		r.add("name", "%s", c.Name)
		r.add("cookie", "%x", c.Cookie)
		r.add("token", "%x", c.Token)
		return c.Append(nil)
	case wire.TypeChallenge:
		c := draw[wire.Challenge](f)
		r.add("nonce", "%#016x", c.Nonce)
		r.add("cookie", "%x", c.Cookie)
		return c.Append(nil)
	case wire.TypeJoined:
		j := draw[wire.Joined](f)
		r.add("member", "%d", j.Member)
		r.add("nonce", "%#016x", j.Nonce)
		r.add("token", "%x", j.Token)
		r.addRoster(j.Roster)
		return j.Append(nil)
	case wire.TypeError:
		e := draw[wire.Refusal](f)
		r.add("reason", "%d", e.Reason)
		r.add("nonce", "%#016x", e.Nonce)
		r.add("text", "%s", e.Text)
		return e.Append(nil)
	case wire.TypeRoster:
		roster := draw[wire.Roster](f)
		r.addRoster(roster)
		return roster.Append(nil)
	case wire.TypePing, wire.TypePong:
		p := draw[wire.Ping](f)
		r.add("ping", "%x", p)
		return p.Append(nil)
	case wire.TypeKick:
		k := draw[wire.Kick](f)
		r.add("member", "%d", k.Member)
		r.add("session", "%#016x", k.Session)
		return k.Append(nil)
	case wire.TypeData:
		sealed := draw[[20]byte](f)
		e := envelope.Envelope{Stamp: draw[envelope.Stamp](f), Sealed: sealed[:]}
		r.add("envelope", "%d", 1)
		r.add("session", "%#016x", e.Session)
		r.add("counter", "%d", e.Counter)
		r.add("sealed", "%x", sealed)
		return e.Append(nil)
	}
	return nil
}

var types = []wire.Type{1, 2, 3, 5, 6, 7, 8, 9, 11, 16}

func drawDatagrams(count int) (all []wire.Datagram, rows []row) {
	f := fuzz.NewWithSeed(1).NilChance(0).NumElements(0, wire.MaxMembers).Funcs(func(s *string, c fuzz.Continue) {
		*s = "Zoë" + strings.Repeat("x", c.Intn(wire.MaxName-3))
	})
	for i := range count {
		d, r := wire.Datagram{Header: draw[wire.Header](f), Tag: draw[wire.Tag](f)}, row{}
		d.Version, d.Type = wire.ProtocolVersion, types[i/2%len(types)]
		d.Payload = drawPayload(f, d.Type, r)
		r.add("version", "%d", d.Version)
		r.add("type", "%d", d.Type)
		r.add("room", "%#08x", uint32(d.Room))
		r.add("source", "%d", d.Source)
		r.add("destination", "%d", d.Destination)
		r.add("length", "%d", len(d.Payload))
		r.add("sequence", "%d", d.Sequence)
		r.add("tag", "%x", d.Tag)
		all, rows = append(all, d), append(rows, r)
	}
	return all, rows
}

func TestTsharkReadsEveryFieldOnAnyPort(t *testing.T) {
	datagrams, want := drawDatagrams(200)
	var payloads [][]byte
	for _, d := range datagrams {
		payloads = append(payloads, d.Append(nil))
	}
	ping := datagrams[10].Append(nil)
	rows := dissect(t, append(payloads, []byte("NC, by chance, and long enough for a header"), ping[:len(ping)-1], slices.Concat(ping, ping)))
	for i, d := range datagrams {
		assert.Contains(t, rows[i]["info"], fmt.Sprintf("%s room %s", d.Type, d.Room))
		delete(rows[i], "info")
		require.Equal(t, want[i], rows[i])
	}
	rest := rows[len(datagrams):]
	assert.Equal(t, []string{"", "", "7,7"}, []string{rest[0]["type"], rest[1]["type"], rest[2]["type"]})
}

func fault(d wire.Datagram) (err error) {
	switch d.Type {
	case wire.TypeConnect:
		_, err = wire.ParseConnect(d.Payload)
	case wire.TypeChallenge:
		_, err = wire.ParseChallenge(d.Payload)
	case wire.TypeJoined:
		_, err = wire.ParseJoined(d.Payload)
	case wire.TypeError:
		_, err = wire.ParseRefusal(d.Payload)
	case wire.TypeRoster:
		_, err = wire.ParseRoster(d.Payload)
	case wire.TypePing, wire.TypePong:
		_, err = wire.ParsePing(d.Payload)
	case wire.TypeKick:
		_, err = wire.ParseKick(d.Payload)
	case wire.TypeData:
		_, err = envelope.Parse(d.Payload)
	}
	return err
}

func TestTsharkRejectsWhatTheCodecRejects(t *testing.T) {
	datagrams, _ := drawDatagrams(2000)
	random := rand.New(rand.NewPCG(1, 1))
	var payloads [][]byte
	for i := range datagrams {
		d := &datagrams[i]
		d.Payload = append(d.Payload, 0, 0)
		d.Payload[random.IntN(len(d.Payload))] = byte(random.Uint32())
		d.Payload = d.Payload[:max(0, len(d.Payload)-random.IntN(4)*random.IntN(8))]
		if i%50 == 0 {
			d.Version = 3
		}
		payloads = append(payloads, d.Append(nil))
	}
	for i, r := range dissect(t, payloads) {
		d := datagrams[i]
		require.Equal(t, d.Version != wire.ProtocolVersion, r["unknown"] != "")
		if err := fault(d); err != nil && d.Version == wire.ProtocolVersion {
			require.Contains(t, r["info"], "["+err.Error()+"]", "%x", payloads[i])
			require.NotEmpty(t, r["malformed"])
		} else {
			require.Empty(t, r["malformed"], "%x", payloads[i])
		}
	}
}
