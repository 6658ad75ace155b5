package socket

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sockaddr has room for the kernel's address of either family. Both begin with the family and the port.
type sockaddr unix.RawSockaddrInet6

func (a *sockaddr) port() []byte                 { return (*[2]byte)(unsafe.Pointer(&a.Port))[:] }
func (a *sockaddr) ipv4() *unix.RawSockaddrInet4 { return (*unix.RawSockaddrInet4)(unsafe.Pointer(a)) }

// parse gives an IPv4-mapped address as IPv4, and a link-local one its interface's number as the zone.
func (a *sockaddr) parse() netip.AddrPort {
	port := binary.BigEndian.Uint16(a.port())
	if a.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4(a.ipv4().Addr), port)
	}
	ip := netip.AddrFrom16(a.Addr).Unmap()
	if a.Scope_id != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(a.Scope_id), 10))
	}
	return netip.AddrPortFrom(ip, port)
}

// set returns the size that it filled. An IPv6 address stays one, for an IPv4 socket to refuse.
func (a *sockaddr) set(address netip.AddrPort, ipv6 bool) uint32 {
	ip := address.Addr()
	*a = sockaddr{}
	binary.BigEndian.PutUint16(a.port(), address.Port())
	if ip.Is4() && !ipv6 {
		a.Family, a.ipv4().Addr = unix.AF_INET, ip.As4()
		return unix.SizeofSockaddrInet4
	}
	a.Family, a.Addr = unix.AF_INET6, ip.As16()
	if zone := ip.Zone(); zone != "" {
		scope, _ := strconv.ParseUint(zone, 10, 32) // parse made it
		a.Scope_id = uint32(scope)
	}
	return unix.SizeofSockaddrInet6
}
