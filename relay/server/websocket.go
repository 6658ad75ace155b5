package server

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/relay"
)

// ErrWebSocket marks a failure to listen on the address for WebSocket.
var ErrWebSocket = errors.New("cannot serve WebSocket")

func (s *Server) listenWebSocket() (err error) {
	if s.config.WebSocket == "" {
		return nil
	}
	config := s.config.Connections
	config.NetworkOf = relay.NetworkOf
	config.UnnamedProxy = func(peer netip.Addr) {
		s.log.print(fmt.Sprintf("ignored X-Forwarded-For%s. If that is your proxy, name it with --trusted-proxy, "+
			"or all its players share one network's limits", (&Journal{Detail: s.config.Detail}).from(peer)))
	}
	if s.ws, err = ws.Listen(s.config.WebSocket, config); err != nil {
		return fmt.Errorf("%w: %w", ErrWebSocket, err)
	}
	return nil
}

// WebSocketAddress returns the TCP address that is really bound, or the zero address for none.
func (s *Server) WebSocketAddress() netip.AddrPort {
	if s.ws == nil {
		return netip.AddrPort{}
	}
	return s.ws.Address()
}

func (s *Server) serveWebSocket(ctx context.Context) {
	s.log.print(fmt.Sprintf("WebSocket on ws://%s", s.ws.Address()))
	if err := s.ws.Serve(ctx, s.AddTransport(s.ws)); err != nil {
		s.log.print(fmt.Sprintf("%v: %v", ErrWebSocket, err))
	}
}
