// Package server runs the relay on a UDP socket, with its log.
package server

import (
	"context"
	cryptorand "crypto/rand"
	"io"
	"math/rand/v2"
	"net/netip"

	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/relay"
)

// readBuffer rides out a burst or a short stall. Systems cap it at their own maximum.
const readBuffer = 4 << 20

// Config is what an operator chooses.
type Config struct {
	Address         netip.AddrPort
	MaxRooms        int
	RoomsPerNetwork int
	Detail          Detail
	Log             io.Writer
}

// Server is a relay with its socket bound.
type Server struct {
	config Config
	socket udp.Socket
}

// Listen binds the relay's address.
func Listen(config Config) (*Server, error) {
	socket, err := udp.Listen(config.Address)
	if err != nil {
		return nil, err
	}
	_ = socket.SetReadBuffer(readBuffer) // where it is refused, the default size still works
	return &Server{config, socket}, nil
}

// Address returns the address that is really bound.
func (s *Server) Address() netip.AddrPort { return s.socket.Address() }

// Serve relays until ctx ends.
func (s *Server) Serve(ctx context.Context) {
	log := startLog(s.config.Log)
	defer log.close()
	log.print(readyLine(s.Address()))

	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	journal := Journal{Detail: s.config.Detail, Print: log.print}
	config := relay.Config{MaxRooms: s.config.MaxRooms, RoomsPerNetwork: s.config.RoomsPerNetwork, Observe: journal.Observe}
	s.socket.Serve(ctx, relay.New(config, rand.NewChaCha8(seed)))
	log.print("coop_relay: stopped")
}
