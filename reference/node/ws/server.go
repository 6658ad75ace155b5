package ws

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"example.com/coopspec/reference/node"
)

// The limits that an operator can change, at their defaults.
const (
	DefaultMaxConnections        = 1024
	DefaultConnectionsPerNetwork = 64
)

const (
	handshakeLimit = 5 * time.Second
	idleLimit      = 30 * time.Second
	maxHeader      = 8 << 10
	// So many more may be in their handshake, so that one over a limit can be told why it is refused.
	spareSockets           = 256
	spareSocketsPerNetwork = 16
)

// Config is what an operator chooses. A limit of zero stands for its default.
type Config struct {
	Proxies               Proxies
	MaxConnections        int
	ConnectionsPerNetwork int
	// NetworkOf says which addresses share a limit.
	NetworkOf func(netip.AddrPort) netip.Prefix
	// UnnamedProxy, if set, is told of the first peer whose X-Forwarded-For was ignored.
	UnnamedProxy func(peer netip.Addr)
}

// Server is a relay's end of the transport. Each connection is an endpoint of its own, whatever address it claims.
type Server struct {
	config           Config
	listener         *net.TCPListener
	handshake, idle  time.Duration
	sockets, players *tally
	unnamedProxy     sync.Once
	refused, dropped atomic.Uint64

	mutex  sync.Mutex
	queues map[node.ConnID]queue
	lastID node.ConnID
}

// Listen binds a TCP address, given as HOST:PORT.
func Listen(address string, config Config) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	most := cmp.Or(config.MaxConnections, DefaultMaxConnections)
	perNetwork := cmp.Or(config.ConnectionsPerNetwork, DefaultConnectionsPerNetwork)
	return &Server{
		config: config, listener: listener.(*net.TCPListener), handshake: handshakeLimit, idle: idleLimit,
		sockets: newTally(most+spareSockets, perNetwork+spareSocketsPerNetwork), players: newTally(most, perNetwork),
		queues: map[node.ConnID]queue{},
	}, nil
}

// Address returns the address that is really bound.
func (s *Server) Address() netip.AddrPort { return plainAddress(s.listener.Addr().String()) }

// Serve lends each datagram to receive, on its connection's goroutine, until ctx ends or the listener fails.
func (s *Server) Serve(ctx context.Context, receive func(from node.Endpoint, datagram []byte)) error {
	server := &http.Server{
		Handler:     http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.upgrade(ctx, w, r, receive) }),
		ReadTimeout: s.handshake, WriteTimeout: s.handshake, MaxHeaderBytes: maxHeader,
		ErrorLog: log.New(io.Discard, "", 0), // its lines hold addresses
	}
	server.SetKeepAlivesEnabled(false)
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(gate{s.listener, s}); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *Server) upgrade(ctx context.Context, w http.ResponseWriter, r *http.Request, receive func(node.Endpoint, []byte)) {
	if r.Header.Get("Upgrade") == "" {
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "This is a co-op relay. It takes only WebSocket, and a proxy must pass the Upgrade header on.", http.StatusUpgradeRequired)
		return
	}
	from := node.Endpoint{Remote: s.playerOf(r)}
	free, status := s.players.take(s.config.NetworkOf(from.Remote))
	if free == nil {
		s.refused.Add(1)
		http.Error(w, "Too many connections.", status)
		return
	}
	defer free()

	ctx, end := context.WithCancel(ctx)
	defer end()
	idle := time.AfterFunc(s.idle, end)
	defer idle.Stop()
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{OnPingReceived: func(context.Context, []byte) bool {
		idle.Reset(s.idle)
		return true
	}})
	if err != nil {
		return // it has answered
	}
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })

	out := newQueue()
	from.Conn = s.add(out)
	defer s.remove(from.Conn)
	go out.writeTo(conn, ctx.Done())
	_ = readAll(conn, func(datagram []byte) { // however it ends, the member times out as a silent one does
		idle.Reset(s.idle)
		receive(from, datagram)
	})
}

func (s *Server) playerOf(r *http.Request) netip.AddrPort {
	peer, claims := plainAddress(r.RemoteAddr), r.Header.Values(forwardedFor)
	if claims != nil && !s.config.Proxies.have(peer.Addr()) && s.config.UnnamedProxy != nil {
		s.unnamedProxy.Do(func() { s.config.UnnamedProxy(peer.Addr()) })
	}
	return s.config.Proxies.player(peer, claims)
}

// add never gives a number twice, so that what is meant for a closed connection reaches no other.
func (s *Server) add(out queue) node.ConnID {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lastID++
	s.queues[s.lastID] = out
	return s.lastID
}

func (s *Server) remove(id node.ConnID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.queues, id)
}

// Send never waits: a reader that has stalled loses its own datagrams.
func (s *Server) Send(to node.Endpoint, datagram []byte) {
	s.mutex.Lock()
	out := s.queues[to.Conn]
	s.mutex.Unlock()
	if out == nil || !out.offer(datagram) {
		s.dropped.Add(1)
	}
}

// Stats are a server's counts.
type Stats struct {
	Connections int    // open now
	Refused     uint64 // connections over a limit
	Dropped     uint64 // datagrams for a connection that was behind or gone
}

// Stats returns the counts since the start.
func (s *Server) Stats() Stats {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Stats{Connections: len(s.queues), Refused: s.refused.Load(), Dropped: s.dropped.Load()}
}
