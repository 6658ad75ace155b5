package server

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/reference/wire"
)

// behindProxy returns a relay that trusts loopback, and what connects a player to it under any address.
func behindProxy(t *testing.T) (*Server, func(claim string) *player) {
	var proxy ws.Proxy
	require.NoError(t, proxy.UnmarshalText([]byte("127.0.0.1")))
	s, err := Listen(Config{
		Address: netip.MustParseAddrPort("127.0.0.1:0"), MaxRooms: 8, RoomsPerNetwork: 8, Log: io.Discard, Metrics: "127.0.0.1:0",
		WebSocket: "127.0.0.1:0", Connections: ws.Config{Proxies: ws.Proxies{proxy}},
	})
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	go s.Serve(ctx)
	return s, func(claim string) *player {
		conn, _, err := websocket.Dial(ctx, "ws://"+s.WebSocketAddress().String(), &websocket.DialOptions{HTTPHeader: http.Header{"X-Forwarded-For": {claim}}})
		require.NoError(t, err)
		return &player{t: t, write: func(datagram []byte) { _ = conn.Write(ctx, websocket.MessageBinary, datagram) }, read: func() []byte {
			_, datagram, _ := conn.Read(ctx)
			return datagram
		}}
	}
}

func TestWebSocketAndUDPPlayersShareARoom(t *testing.T) {
	s, connect := behindProxy(t)
	mira, tomas := overUDP(t, s).enter(wire.Create, "Mira"), connect("192.0.2.1").enter(wire.Join, "Tomas")
	mira.send(wire.TypeData, []byte("by UDP"))
	assert.Equal(t, "by UDP", string(tomas.await(wire.TypeData).Payload))
	tomas.send(wire.TypeData, []byte("by WebSocket"))
	assert.Equal(t, "by WebSocket", string(mira.await(wire.TypeData).Payload))

	_, metrics := get(t, s, "/metrics")
	assert.Contains(t, metrics, "coop_relay_websocket_connections 1\n")
}

// endpoints is a transport whose players may have any endpoint.
type endpoints map[node.ConnID]stream

func (e endpoints) Send(to node.Endpoint, datagram []byte) { e[to.Conn].Send(to, datagram) }

func TestConnectionsWithOneAddressShareNoCookieSeatOrBar(t *testing.T) {
	s, out := serve(t, ""), endpoints{1: make(stream, 100), 2: make(stream, 100), 3: make(stream, 100)}
	receive := s.AddTransport(out)
	on := func(conn node.ConnID) *player {
		from := node.Endpoint{Remote: netip.MustParseAddrPort("192.0.2.1:7"), Conn: conn}
		return &player{t: t, write: func(datagram []byte) { receive(from, datagram) }, read: func() []byte {
			select {
			case datagram := <-out[conn]:
				return datagram
			case <-time.After(patience):
				return nil
			}
		}}
	}
	mira, tomas, ines := on(1).enter(wire.Create, "Mira"), on(2).enter(wire.Join, "Tomas"), on(3)

	c := wire.Connect{Intent: wire.Join, Locator: locator, Client: 77, Session: 77, Name: "Ines"}
	cookieFor := func(p *player) wire.Cookie {
		p.send(wire.TypeConnect, c.Append(nil))
		challenge, _ := wire.ParseChallenge(p.await(wire.TypeChallenge).Payload)
		return challenge.Cookie
	}
	c.Cookie = cookieFor(tomas)
	c.Cookie = cookieFor(ines) // his draws a new challenge

	ines.header = mira.header
	ines.send(wire.TypeData, []byte("as Mira"))
	mira.send(wire.TypeData, []byte("from Mira"))
	assert.Equal(t, "from Mira", string(tomas.await(wire.TypeData).Payload))

	mira.send(wire.TypeKick, wire.Kick{Member: tomas.header.Source, Session: wire.Session(wire.Join)}.Append(nil))
	tomas.await(wire.TypeError)
	ines.header = wire.Header{}
	ines.send(wire.TypeConnect, c.Append(nil))
	ines.await(wire.TypeJoined)
}
