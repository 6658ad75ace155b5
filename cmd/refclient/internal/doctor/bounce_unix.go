//go:build unix

package doctor

import (
	"net"
	"syscall"
)

var rejections = map[syscall.Errno]Cause{
	syscall.ECONNREFUSED: ClosedPort,
	syscall.EHOSTUNREACH: NoRoute, syscall.ENETUNREACH: NoRoute, syscall.EACCES: NoRoute, syscall.EPERM: NoRoute,
}

func hearRejections(*net.UDPConn) {}
