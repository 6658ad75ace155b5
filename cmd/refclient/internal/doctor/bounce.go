package doctor

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"time"
)

// BounceUDP is [Config.Bounce] for UDP. Only a connected socket is told of a rejection, and a node's is not one.
func BounceUDP(ctx context.Context, to netip.AddrPort, datagram []byte) Cause {
	const tries, gap = 4, 500 * time.Millisecond
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(to))
	if err != nil {
		return NoRoute
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	hearRejections(conn)

	err = os.ErrDeadlineExceeded
	for i := 0; i < tries && errors.Is(err, os.ErrDeadlineExceeded); i++ {
		_ = conn.SetReadDeadline(time.Now().Add(gap)) // fails only once closed, which the write reports
		if _, err = conn.Write(datagram); err == nil {
			_, err = conn.Read(make([]byte, 2048))
		}
	}
	for rejection, cause := range rejections {
		if errors.Is(err, rejection) {
			return cause
		}
	}
	return ""
}
