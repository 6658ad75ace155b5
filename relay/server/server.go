// Package server runs the relay on a UDP socket and, if asked, on WebSocket, with its log and its metrics.
package server

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/socket"
)

const (
	// timerGrain is far below the shortest timer, the 250 ms of a roster's repeat.
	timerGrain = 20 * time.Millisecond
	// gather is the most that a busy relay adds to a datagram's way in order to read several at once.
	gather = 500 * time.Microsecond
)

// Config is what an operator chooses.
type Config struct {
	Address         netip.AddrPort
	MaxRooms        int
	RoomsPerNetwork int
	Budgets         relay.Budgets
	Detail          Detail
	Log             io.Writer

	Buffer   int  // see [socket.Options]
	Portable bool // likewise

	WebSocket   string    // the TCP address of the WebSocket transport; "" for none
	Connections ws.Config // its proxies and limits

	Metrics string // the TCP address of the metrics and the health check; "" for none
	Version string // for the metrics
}

// Server is a relay with its sockets bound.
type Server struct {
	config  Config
	socket  *socket.Socket
	metrics net.Listener // nil for none
	ws      *ws.Server   // nil for none
	log     *log
	relay   *relay.Relay // only inside loop.Do
	loop    *socket.Loop
}

// Listen binds the relay's addresses.
func Listen(config Config) (*Server, error) {
	config.Buffer = cmp.Or(config.Buffer, socket.DefaultBuffer)
	udp, err := socket.Listen(config.Address, socket.Options{Portable: config.Portable, Buffer: config.Buffer, Gather: gather})
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, socket: udp, log: newLog()}
	if config.Metrics != "" {
		if s.metrics, err = net.Listen("tcp", config.Metrics); err != nil {
			udp.Close()
			return nil, fmt.Errorf("%w: %w", ErrMetrics, err)
		}
	}
	if err := s.listenWebSocket(); err != nil {
		if udp.Close(); s.metrics != nil {
			_ = s.metrics.Close()
		}
		return nil, err
	}
	s.log.print(readyLine(s.Address()))

	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	journal := &Journal{Detail: config.Detail, Print: s.log.print}
	s.relay = relay.New(relay.Config{
		MaxRooms: config.MaxRooms, RoomsPerNetwork: config.RoomsPerNetwork, Budgets: config.Budgets, Observe: journal.Observe,
	}, rand.NewChaCha8(seed))
	s.loop = socket.NewLoop(udp, s.relay, timerGrain)
	return s, nil
}

// Address returns the address that is really bound.
func (s *Server) Address() netip.AddrPort { return s.socket.Address() }

// Serve relays until ctx ends.
func (s *Server) Serve(ctx context.Context) {
	s.log.start(s.config.Log)
	defer s.log.close()

	var helpers sync.WaitGroup
	if s.metrics != nil {
		s.log.print("metrics and health check on http://" + s.metrics.Addr().String())
		helpers.Go(func() { s.serveMetrics(ctx) })
	}
	if s.ws != nil {
		helpers.Go(func() { s.serveWebSocket(ctx) })
	}
	s.adviseOnAddresses()
	helpers.Go(func() { s.watchQueue(ctx) })
	s.loop.Run(ctx)
	helpers.Wait()
	s.log.print("coop_relay: stopped")
}

// AddTransport lets the players of a second transport share the rooms. Each of its endpoints has a Conn other than 0,
// and what the relay sends to one goes to out, which must neither block nor call receive. The transport gives receive
// its datagrams, from any goroutine.
func (s *Server) AddTransport(out node.Sender) (receive func(from node.Endpoint, datagram []byte)) {
	s.loop.SetStreams(out)
	return func(from node.Endpoint, datagram []byte) {
		s.loop.Do(func(now node.Time, out node.Sender) { s.relay.Receive(now, from, datagram, out) })
	}
}
