package server

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

const patience = 20 * time.Second

var tagger = wire.NewTagger(locator)
var locator = wire.Locator([]byte("a room's locator"))

func serve(t *testing.T, metrics string) *Server {
	s, err := Listen(Config{Address: netip.MustParseAddrPort("127.0.0.1:0"), MaxRooms: 8, RoomsPerNetwork: 8, Log: io.Discard, Metrics: metrics})
	require.NoError(t, err)
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
	return s
}

// player speaks through any transport.
type player struct {
	t      *testing.T
	write  func([]byte)
	read   func() []byte
	header wire.Header
}

func overUDP(t *testing.T, s *Server) *player {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(s.Address()))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	return &player{t: t, write: func(datagram []byte) { _, _ = conn.Write(datagram) }, read: func() []byte {
		buffer := make([]byte, wire.MaxDatagram)
		size, _ := conn.Read(buffer)
		return buffer[:size]
	}}
}

func (p *player) send(kind wire.Type, payload []byte) {
	p.header.Version, p.header.Type, p.header.Destination = wire.ProtocolVersion, kind, wire.Everyone
	datagram, _ := tagger.Pack(nil, p.header, payload)
	p.write(datagram)
}

func (p *player) await(kind wire.Type) wire.Datagram {
	for {
		d, err := wire.Parse(p.read())
		require.NoError(p.t, err, "no %s came", kind)
		if d.Type == kind {
			return d
		}
	}
}

func (p *player) enter(intent wire.Intent, name string) *player {
	c := wire.Connect{Intent: intent, Locator: locator, Session: wire.Session(intent), Name: name}
	p.send(wire.TypeConnect, c.Append(nil))
	challenge, _ := wire.ParseChallenge(p.await(wire.TypeChallenge).Payload)
	c.Cookie = challenge.Cookie
	p.send(wire.TypeConnect, c.Append(nil))
	joined := p.await(wire.TypeJoined)
	p.header.Room, p.header.Source = joined.Room, joined.Destination
	return p
}

type stream chan []byte

func (s stream) Send(_ node.Endpoint, datagram []byte) {
	select {
	case s <- bytes.Clone(datagram):
	default:
	}
}

func TestASecondTransportSharesTheRooms(t *testing.T) {
	s, out := serve(t, ""), make(stream, 100)
	receive := s.AddTransport(out)
	mira := overUDP(t, s).enter(wire.Create, "Mira")
	tomas := &player{t: t, write: func(datagram []byte) {
		receive(node.Endpoint{Remote: netip.MustParseAddrPort("127.0.0.1:1"), Conn: 1}, datagram)
	}, read: func() []byte {
		select {
		case datagram := <-out:
			return datagram
		case <-time.After(patience):
			return nil
		}
	}}
	tomas.enter(wire.Join, "Tomas")

	mira.send(wire.TypeData, []byte("by UDP"))
	assert.Equal(t, "by UDP", string(tomas.await(wire.TypeData).Payload))
	tomas.send(wire.TypeData, []byte("by stream"))
	assert.Equal(t, "by stream", string(mira.await(wire.TypeData).Payload))
	tomas.await(wire.TypeRoster) // a timer's
}

func get(t *testing.T, s *Server, path string) (int, string) {
	response, err := http.Get("http://" + s.metrics.Addr().String() + path)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestMetricsCountByReasonAndNameNobody(t *testing.T) {
	s := serve(t, "127.0.0.1:0")
	mira := overUDP(t, s).enter(wire.Create, "Mira")
	mira.send(wire.TypeData, nil)
	tomas := overUDP(t, s).enter(wire.Join, "Tomas")
	mira.send(wire.TypeData, make([]byte, 76))
	mira.send(wire.TypeRoster, nil)
	mira.write([]byte("noise"))
	mira.write(wire.Datagram{Header: mira.header}.Append(nil))
	tomas.write(wire.Datagram{Header: mira.header}.Append(nil))
	mira.write(wire.Datagram{Header: wire.Header{Version: 3}}.Append(nil))
	mira.write(wire.Datagram{Header: wire.Header{Version: 3}, Payload: make([]byte, 100)}.Append(nil))
	mira.await(wire.TypeError)

	status, text := get(t, s, "/metrics")
	require.Equal(t, http.StatusOK, status)
	for _, want := range []string{
		"rooms 1", "max_rooms 8", "members 2", "admissions_total 2", "received_datagrams_total 12",
		"forwarded_copies_total 1", "forwarded_bytes_total 100", `refusals_total{reason="other_version"} 1`,
	} {
		assert.Contains(t, text, "\ncoop_relay_"+want+"\n")
	}
	for _, reason := range []string{"no_receiver", "other_type", "malformed", "bad_tag", "not_a_member", "other_version"} {
		assert.Contains(t, text, `coop_relay_dropped_datagrams_total{reason="`+reason+`"} 1`+"\n")
	}
	assert.Contains(t, text, "# TYPE coop_relay_rooms gauge\n")
	for _, private := range []string{"Mira", "Tomas", "127.0.0", "locator", mira.header.Room.String()} {
		assert.NotContains(t, text, private)
	}
}

func TestTheHealthCheckFailsWhileTheRelayIsStuck(t *testing.T) {
	s := serve(t, "127.0.0.1:0")
	s.loop.Do(func(node.Time, node.Sender) {
		status, _ := get(t, s, "/healthz")
		assert.Equal(t, http.StatusServiceUnavailable, status)
	})
	status, text := get(t, s, "/healthz")
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, "ok\n", text)
}

func TestThereAreNoMetricsUnlessAskedFor(t *testing.T) {
	assert.Nil(t, serve(t, "").metrics)
}

func TestOneAddressForAllPlayersIsLoggedOnce(t *testing.T) {
	advice := func(detail Detail, hosts ...byte) (found []string) {
		var events []relay.Event
		for port, host := range hosts {
			events = append(events, relay.Event{Kind: relay.MemberJoined, From: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 17, 0, host}), uint16(port))})
		}
		for _, line := range journalOf(detail, events...) {
			if strings.Contains(line, "one address") {
				found = append(found, line)
			}
		}
		return found
	}
	proxy := func(players int) []byte { return bytes.Repeat([]byte{1}, players) }

	assert.Empty(t, advice(Detail{}, proxy(7)...))
	assert.Empty(t, advice(Detail{}, append([]byte{2, 3, 4, 5, 6}, proxy(16)...)...), "one household among others")
	assert.Len(t, advice(Detail{}, append([]byte{2}, proxy(9)...)...), 1, "the operator's own try came first")
	lines := advice(Detail{}, proxy(100)...)
	require.Len(t, lines, 1)
	assert.Contains(t, lines[0], "--joins-per-network")
	assert.NotContains(t, lines[0], "127.")
	assert.Contains(t, advice(Detail{Addresses: true}, proxy(8)...)[0], "from 127.17.0.1,")
}

func TestTheLineOnOverflowNamesTheLimitThatHolds(t *testing.T) {
	assert.Contains(t, overflowLine(7, 212992, 4194304), "net.core.rmem_max=4194304")
	assert.Contains(t, overflowLine(7, 4194304, 4194304), "--buffer")
}
