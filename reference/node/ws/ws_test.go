package ws

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
)

const (
	patience = 20 * time.Second
	poll     = 5 * time.Millisecond
)

// echo is a server that sends each datagram back.
type echo struct {
	*Server
	url   string
	heard chan node.Endpoint
	stop  func()
}

func startEcho(t *testing.T, address string, config Config, tune ...func(*Server)) *echo {
	config.NetworkOf = func(a netip.AddrPort) netip.Prefix { return netip.PrefixFrom(a.Addr(), 24).Masked() }
	s, err := Listen(address, config)
	require.NoError(t, err)
	for _, f := range tune {
		f(s)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	e := &echo{s, "ws://" + s.Address().String(), make(chan node.Endpoint, 1000), func() { cancel(); serving.Wait() }}
	serving.Go(func() {
		assert.NoError(t, s.Serve(ctx, func(from node.Endpoint, datagram []byte) {
			e.heard <- from
			s.Send(from, datagram)
		}))
	})
	t.Cleanup(e.stop)
	return e
}

const anyPort = "127.0.0.1:0"

func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func (e *echo) try(t *testing.T, claim string) (*websocket.Conn, error) {
	conn, response, err := websocket.Dial(bounded(t), e.url, &websocket.DialOptions{HTTPHeader: http.Header{forwardedFor: {claim}}})
	if err != nil {
		return nil, faultOf(response, err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn, nil
}

func (e *echo) connect(t *testing.T, claim string) *websocket.Conn {
	conn, err := e.try(t, claim)
	require.NoError(t, err)
	return conn
}

func (e *echo) hasConnections(t *testing.T, count int) {
	require.Eventually(t, func() bool { return e.Stats().Connections == count }, patience, poll)
}

func exchange(t *testing.T, conn *websocket.Conn, datagram []byte) []byte {
	require.NoError(t, conn.Write(bounded(t), websocket.MessageBinary, datagram))
	_, answer, err := conn.Read(bounded(t))
	require.NoError(t, err)
	return answer
}

func TestAMessageIsADatagramUpToWhatUDPCarries(t *testing.T) {
	e := startEcho(t, anyPort, Config{})
	conn := e.connect(t, "")
	for size, want := range map[int]int{0: 0, 1: 1, 1200: 1200, 1201: 1201, 1202: 1201, 65535: 1201} {
		assert.Len(t, exchange(t, conn, make([]byte, size)), want, "a message of %d bytes", size)
	}
	for _, c := range []struct {
		kind websocket.MessageType
		size int
	}{{websocket.MessageText, 1}, {websocket.MessageBinary, 65536}} {
		conn := e.connect(t, "")
		_ = conn.Write(bounded(t), c.kind, make([]byte, c.size))
		_, _, err := conn.Read(bounded(t))
		require.Error(t, err)
		e.hasConnections(t, 1)
	}
	assert.Len(t, e.heard, 6)
}

func TestConnectionsThatClaimOneAddressStayApart(t *testing.T) {
	e := startEcho(t, anyPort, Config{Proxies: trusting(t, "127.0.0.1")})
	for _, name := range []string{"Mira", "Tomas"} {
		assert.Equal(t, name, string(exchange(t, e.connect(t, "192.0.2.1:7"), []byte(name))))
	}
	mira, tomas := <-e.heard, <-e.heard
	assert.Equal(t, "192.0.2.1:0", mira.Remote.String())
	assert.Equal(t, mira.Remote, tomas.Remote)
	assert.NotEqual(t, mira.Conn, tomas.Conn)
}

func TestAnUnnamedProxyIsIgnoredAndReportedOnce(t *testing.T) {
	reported := make(chan netip.Addr, 2)
	e := startEcho(t, anyPort, Config{UnnamedProxy: func(peer netip.Addr) { reported <- peer }})
	for range 2 {
		exchange(t, e.connect(t, "192.0.2.1"), nil)
		assert.True(t, (<-e.heard).Remote.Addr().IsLoopback())
	}
	assert.Len(t, reported, 1)
}

func TestConnectionsAreBoundedInAllAndForEachNetwork(t *testing.T) {
	e := startEcho(t, anyPort, Config{Proxies: trusting(t, "127.0.0.1"), MaxConnections: 3, ConnectionsPerNetwork: 2})
	first := e.connect(t, "192.0.2.1")
	e.connect(t, "192.0.2.2")
	_, err := e.try(t, "192.0.2.3")
	require.ErrorIs(t, err, ErrNetworkFull)
	e.connect(t, "198.51.100.1")
	_, err = e.try(t, "203.0.113.1")
	require.ErrorIs(t, err, ErrFull)
	assert.EqualValues(t, 2, e.Stats().Refused)

	_ = first.CloseNow()
	require.Eventually(t, func() bool { _, err := e.try(t, "192.0.2.3"); return err == nil }, patience, poll)
}

func (e *echo) silentSocket(t *testing.T) net.Conn {
	conn, err := net.Dial("tcp", e.Address().String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	return conn
}

func TestUnfinishedHandshakesAreBoundedInNumberAndTime(t *testing.T) {
	e := startEcho(t, anyPort, Config{ConnectionsPerNetwork: 1}, func(s *Server) { s.handshake = time.Hour })
	for range 1 + spareSocketsPerNetwork {
		e.silentSocket(t)
	}
	_, err := io.ReadAll(e.silentSocket(t))
	require.NoError(t, err)
	assert.EqualValues(t, 1, e.Stats().Refused)

	e = startEcho(t, anyPort, Config{}, func(s *Server) { s.handshake = 50 * time.Millisecond })
	_, err = io.ReadAll(e.silentSocket(t))
	require.NoError(t, err)
}

func TestAnIdleConnectionIsClosedAndOneThatPingsIsNot(t *testing.T) {
	e := startEcho(t, anyPort, Config{}, func(s *Server) { s.idle = time.Second })
	pinging := e.connect(t, "")
	ended := pinging.CloseRead(t.Context())
	time.Sleep(100 * time.Millisecond) // or both would be due at once
	for idle := e.connect(t, "").CloseRead(t.Context()); idle.Err() == nil; time.Sleep(20 * time.Millisecond) {
		require.NoError(t, pinging.Ping(bounded(t)))
	}
	require.NoError(t, ended.Err())
	e.hasConnections(t, 0)
}

func TestAStalledReaderLosesItsOwnDatagrams(t *testing.T) {
	e := startEcho(t, anyPort, Config{})
	exchange(t, e.connect(t, ""), nil)
	stalled, other := <-e.heard, e.connect(t, "")
	const rounds, burst = 200, queueSize / 2
	for round := range rounds {
		for range burst {
			e.Send(stalled, make([]byte, 1200))
		}
		require.Equal(t, []byte{byte(round)}, exchange(t, other, []byte{byte(round)}))
	}
	assert.Greater(t, e.Stats().Dropped, uint64(rounds*burst/2))
}

func TestAFailedHandshakeNamesItsCause(t *testing.T) {
	status := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Location", "/200")
		w.WriteHeader(code)
	})
	web, secure, gone := httptest.NewServer(status), httptest.NewUnstartedServer(status), httptest.NewServer(status)
	defer web.Close()
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	gone.Close()
	for url, want := range map[string]Fault{
		web.URL + "/200": ErrNotWebSocket, web.URL + "/301": ErrRedirect, web.URL + "/403": ErrForbidden, web.URL + "/502": ErrNoRelay,
		secure.URL: ErrCertificate, strings.Replace(web.URL, "http", "https", 1): ErrNoTLS, gone.URL: ErrUnreachable,
	} {
		_, _, err := Check(bounded(t), strings.Replace(url, "http", "ws", 1))
		assert.ErrorIs(t, err, want, url)
	}
}

func TestAClientGivesUpAPathThatAnswersNoPing(t *testing.T) {
	deaf := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			<-t.Context().Done()
			_ = conn.CloseNow()
		}
	}))
	defer deaf.Close()
	ctx := bounded(t)
	c, err := dial(ctx, deaf.URL, netip.Addr{})
	require.NoError(t, err)
	c.pingGap = 20 * time.Millisecond
	c.run(ctx, newQueue(), nil)
	require.NoError(t, ctx.Err())
}

func gameAt(t *testing.T, b *Bridge) *net.UDPConn {
	game, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(b.Address()))
	require.NoError(t, err)
	t.Cleanup(func() { _ = game.Close() })
	return game
}

func getsBack(t *testing.T, game *net.UDPConn, text string) {
	require.Eventually(t, func() bool {
		_, _ = game.Write([]byte(text))
		_ = game.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		buffer := make([]byte, 100)
		size, _ := game.Read(buffer)
		return string(buffer[:size]) == text
	}, patience, poll)
}

func TestABridgeKeepsGamesApartAndConnectsAgain(t *testing.T) {
	e, news := startEcho(t, anyPort, Config{}), make(chan error, 100)
	b, err := NewBridge(e.url, 0, func(fault error) { news <- fault })
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { b.Serve(ctx) })

	mira, tomas := gameAt(t, b), gameAt(t, b)
	getsBack(t, mira, "Mira")
	getsBack(t, tomas, "Tomas")
	e.hasConnections(t, 2)
	require.NoError(t, <-news)

	e.stop()
	require.ErrorIs(t, <-news, ErrBroken)
	e = startEcho(t, e.Address().String(), Config{})
	getsBack(t, mira, "Mira again")
	getsBack(t, tomas, "Tomas again")

	stop()
	serving.Wait()
	e.hasConnections(t, 0)
}

type collector struct{ got [][]byte }

func (c *collector) Receive(_ node.Time, _ node.Endpoint, datagram []byte, _ node.Sender) {
	c.got = append(c.got, bytes.Clone(datagram))
}
func (*collector) Due() node.Time              { return node.Never }
func (*collector) Wake(node.Time, node.Sender) {}

func TestANetworkWritesItsLastDatagramsAndTellsOfABreak(t *testing.T) {
	e := startEcho(t, anyPort, Config{})
	attach := func() (*Network, node.Port) {
		network, c := NewNetwork(bounded(t), e.url, e.Address()), &collector{}
		port, err := network.Attach(netip.MustParseAddrPort(anyPort), c)
		require.NoError(t, err)
		port.Send(node.Endpoint{}, []byte("hello"))
		require.True(t, network.RunUntil(t.Context(), func() bool { return c.got != nil }, patience))
		assert.Equal(t, "hello", string(c.got[0]))
		assert.Equal(t, port.Address(), (<-e.heard).Remote)
		return network, port
	}
	network, port := attach()
	port.Send(node.Endpoint{}, []byte("goodbye"))
	network.Close()
	require.Eventually(t, func() bool { return len(e.heard) == 1 }, patience, poll)
	<-e.heard
	assert.False(t, network.TakeTrouble())

	network, _ = attach()
	defer network.Close()
	e.stop()
	require.Eventually(t, network.TakeTrouble, patience, poll)
}
