//go:build !linux

package socket

import (
	"errors"
	"net/netip"
	"syscall"
)

// AnswersFromAddressAsked says whether a socket that is bound to all addresses knows which one a datagram came to.
const AnswersFromAddressAsked = false

// smallestBuffer is about what systems give unasked.
const smallestBuffer = 64 << 10

func prepare(_ syscall.RawConn, _ string, _ bool, options Options) error {
	if options.LoopbackOnly {
		return errors.ErrUnsupported
	}
	return nil
}

// setBuffers asks for less until it is granted, since macOS refuses a size over its limit.
func (s *Socket) setBuffers(bytes int) {
	for size := bytes; s.conn.SetReadBuffer(size) != nil && size > smallestBuffer; {
		size /= 2
	}
	for size := bytes; s.conn.SetWriteBuffer(size) != nil && size > smallestBuffer; {
		size /= 2
	}
}

// Queue reports false: only Linux tells.
func (s *Socket) Queue() (Queue, bool) { return Queue{}, false }

func (s *Socket) fastestPath(Options) path { return newPortable(s.conn) }

// localNote is empty: the system picks the source of each answer.
type localNote struct{}

func (*localNote) space() []byte         { return nil }
func (*localNote) parse(int) netip.Addr  { return netip.Addr{} }
func (*localNote) set(netip.Addr) []byte { return nil }
