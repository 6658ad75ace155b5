// Package udp runs nodes on real sockets and the system's monotonic clock.
package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
)

// readSize is over the protocol's limit, so that a datagram that the system cuts to fit is still too long to parse.
const readSize = 2048

// Socket is one UDP socket.
type Socket struct {
	conn *net.UDPConn
}

// Listen binds an address. "::" serves IPv4 and IPv6, and any other address only its own family.
func Listen(address netip.AddrPort) (Socket, error) {
	network := "udp"
	if address.Addr().Is4() {
		network = "udp4" // or Go would take 0.0.0.0 for both families
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(address))
	return Socket{conn}, err
}

// Address returns the address that is really bound.
func (s Socket) Address() netip.AddrPort { return unmap(s.conn.LocalAddr().(*net.UDPAddr).AddrPort()) }

// SetReadBuffer asks the system to queue this many bytes of arriving datagrams.
func (s Socket) SetReadBuffer(bytes int) error { return s.conn.SetReadBuffer(bytes) }

// Send treats a failed send as a lost datagram.
func (s Socket) Send(to node.Endpoint, datagram []byte) {
	_, _ = s.conn.WriteToUDPAddrPort(datagram, to.Remote)
}

// Close frees the address.
func (s Socket) Close() { _ = s.conn.Close() }

// Serve runs one node on the socket until ctx ends, and closes the socket. No other error stops it: systems report
// one peer's trouble, such as a closed port, as a failed read.
func (s Socket) Serve(ctx context.Context, n node.Node) {
	defer context.AfterFunc(ctx, s.Close)()
	start, buffer, due := time.Now(), make([]byte, readSize), node.Never
	for {
		if next := n.Due(); next != due {
			due = next
			_ = s.conn.SetReadDeadline(deadline(start, due)) // fails only once closed, which the read reports
		}
		from, datagram, err := s.Read(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		now := node.Time(time.Since(start))
		if err == nil {
			n.Receive(now, from, datagram, s)
		}
		if now >= due {
			n.Wake(now, s)
		}
	}
}

// Read waits for one datagram.
func (s Socket) Read(buffer []byte) (node.Endpoint, []byte, error) {
	size, from, err := s.conn.ReadFromUDPAddrPort(buffer)
	if err != nil {
		return node.Endpoint{}, nil, err
	}
	return node.Endpoint{Remote: unmap(from)}, buffer[:size], nil
}

func deadline(start time.Time, due node.Time) time.Time {
	if due == node.Never {
		return time.Time{}
	}
	return start.Add(time.Duration(due))
}

func unmap(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}
