package socket

import (
	"cmp"
	"net/netip"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// AnswersFromAddressAsked says whether a socket that is bound to all addresses knows which one a datagram came to.
const AnswersFromAddressAsked = true

// prepare sets what must hold from the first datagram on.
func prepare(raw syscall.RawConn, network string, allAddresses bool, options Options) error {
	var err error
	control := raw.Control(func(fd uintptr) {
		switch {
		case allAddresses && network == "udp4":
			err = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
		case allAddresses: // IPv4 datagrams then bring their address mapped
			err = unix.SetsockoptInt(int(fd), unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
		}
		if err == nil && options.LoopbackOnly {
			err = unix.BindToDevice(int(fd), "lo")
		}
	})
	return cmp.Or(control, os.NewSyscallError("setsockopt", err))
}

// setBuffers cannot fail: Linux cuts a size down to net.core.rmem_max or wmem_max, and Queue tells.
func (s *Socket) setBuffers(bytes int) {
	_ = s.conn.SetReadBuffer(bytes)
	_ = s.conn.SetWriteBuffer(bytes)
}

// Queue reports false once the socket is closed.
func (s *Socket) Queue() (q Queue, known bool) {
	_ = s.raw.Control(func(fd uintptr) {
		var info [unix.SK_MEMINFO_VARS]uint32
		size := uint32(unsafe.Sizeof(info))
		_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, fd, unix.SOL_SOCKET, unix.SO_MEMINFO,
			uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
		// Linux doubles the size that was asked for, to cover its own records.
		q, known = Queue{Size: int(info[unix.SK_MEMINFO_RCVBUF] / 2), Dropped: uint64(info[unix.SK_MEMINFO_DROPS])}, errno == 0
	})
	return q, known
}

// localNote is the control message that names the local address of a datagram. The socket asks for no other.
type localNote struct {
	header unix.Cmsghdr
	info   [24]byte // an in_pktinfo or an in6_pktinfo, padded
}

// localIn4 is where an in_pktinfo has the address to answer from.
const localIn4 = unsafe.Offsetof(unix.Inet4Pktinfo{}.Spec_dst)

// space returns the note as a buffer to read into.
func (n *localNote) space() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(n)), unsafe.Sizeof(*n))
}

// parse returns the address in a note of which size bytes were read, or zero.
func (n *localNote) parse(size int) netip.Addr {
	switch {
	case size == 0:
		return netip.Addr{}
	case n.header.Level == unix.IPPROTO_IP:
		return netip.AddrFrom4([4]byte(n.info[localIn4:]))
	}
	return netip.AddrFrom16([16]byte(n.info[:])).Unmap()
}

// set returns the note that makes a datagram leave from local, or nil for zero. It names no interface, so the routes
// still choose the way. A socket of both families takes the IPv4 note for an IPv4 peer.
func (n *localNote) set(local netip.Addr) []byte {
	if !local.IsValid() {
		return nil
	}
	*n = localNote{header: unix.Cmsghdr{Level: unix.IPPROTO_IPV6, Type: unix.IPV6_PKTINFO}}
	size := unix.SizeofInet6Pktinfo
	if local.Is4() {
		n.header.Level, n.header.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*(*[4]byte)(n.info[localIn4:]) = local.As4()
	} else {
		*(*[16]byte)(n.info[:]) = local.As16()
	}
	n.header.SetLen(unix.CmsgLen(size))
	return n.space()[:unix.CmsgSpace(size)]
}
