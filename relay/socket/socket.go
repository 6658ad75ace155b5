// Package socket runs one busy [node.Node] on one UDP socket, at little more than the system's own cost. On Linux it
// reads and writes in batches. Elsewhere, or on request, it takes a portable path through package net.
package socket

import (
	"context"
	"net"
	"net/netip"
	"syscall"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// DefaultBuffer rides out a burst or a short stall.
const DefaultBuffer = 4 << 20

// slotSize is over the protocol's limit, so that a datagram that the system cuts to fit is still too long to parse.
const slotSize = wire.MaxDatagram + 16

// readBatch is the most datagrams of one read.
const readBatch = 64

// Options say how a socket works.
type Options struct {
	// Portable takes the path of other systems on Linux too.
	Portable bool
	// Buffer is the bytes that the system is asked to queue each way; 0 stands for DefaultBuffer.
	Buffer int
	// LoopbackOnly keeps a socket that is bound to all addresses off every other interface. It needs Linux.
	LoopbackOnly bool
	// Gather is a pause after each batch while two or more datagrams come in that time, so that one wake serves them.
	Gather time.Duration
}

// arrival is a datagram that was read.
type arrival struct {
	from     node.Endpoint
	datagram []byte
}

// parcel is a datagram to send.
type parcel struct {
	to       node.Endpoint
	datagram []byte
}

// path is one way of reading and writing. A read and a write may run at once.
type path interface {
	// read hands over what arrives, which handle borrows for the call only. It returns whenever it likes, and at
	// the latest with the error of the read deadline or of a closed socket.
	read(handle func([]arrival)) error
	// write tries each parcel whatever became of those before, until the system's buffer is full. It returns how
	// many were refused, and how many found no room.
	write(parcels []parcel) (refused, noRoom int)
}

// Socket is one bound UDP socket.
type Socket struct {
	conn *net.UDPConn
	raw  syscall.RawConn
	path path
}

// Listen binds an address. "::" serves IPv4 and IPv6, and any other address only its own family.
func Listen(address netip.AddrPort, options Options) (*Socket, error) {
	network := "udp"
	if address.Addr().Is4() {
		network = "udp4" // or Go would take 0.0.0.0 for both families
	}
	config := net.ListenConfig{Control: func(network, _ string, raw syscall.RawConn) error {
		return prepare(raw, network, address.Addr().IsUnspecified(), options)
	}}
	conn, err := config.ListenPacket(context.Background(), network, address.String())
	if err != nil {
		return nil, err
	}
	s := &Socket{conn: conn.(*net.UDPConn)}
	s.raw, _ = s.conn.SyscallConn() // fails only for a nil connection
	if options.Buffer == 0 {
		options.Buffer = DefaultBuffer
	}
	s.setBuffers(options.Buffer)
	if options.Portable {
		s.path = newPortable(s.conn)
	} else {
		s.path = s.fastestPath(options)
	}
	return s, nil
}

// Address returns the address that is really bound.
func (s *Socket) Address() netip.AddrPort { return unmap(s.conn.LocalAddr().(*net.UDPAddr).AddrPort()) }

// Close frees the address.
func (s *Socket) Close() { _ = s.conn.Close() }

// Queue is what the system says of the datagrams that wait to be read.
type Queue struct {
	Size    int    // in bytes, as Options.Buffer counts them
	Dropped uint64 // since the socket was made; it wraps at 2^32
}

func unmap(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}
