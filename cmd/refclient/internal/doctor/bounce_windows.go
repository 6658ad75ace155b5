package doctor

import (
	"net"
	"syscall"

	"golang.org/x/sys/windows"
)

var rejections = map[syscall.Errno]Cause{
	windows.WSAECONNRESET: ClosedPort, windows.ERROR_PORT_UNREACHABLE: ClosedPort,
	windows.WSAEHOSTUNREACH: NoRoute, windows.WSAENETUNREACH: NoRoute, windows.WSAEACCES: NoRoute,
}

// hearRejections turns on again what Go turns off for every UDP socket. If that fails, a closed port seems silent.
func hearRejections(conn *net.UDPConn) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(socket uintptr) {
			on, returned := [4]byte{1}, uint32(0)
			_ = windows.WSAIoctl(windows.Handle(socket), windows.SIO_UDP_CONNRESET, &on[0], uint32(len(on)), nil, 0, &returned, nil, 0)
		})
	}
}
