package programtest

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// NeedRejections skips the rest of a test if the system does not reliably say that this port, which the test has
// closed, is closed. A firewall can prevent that, and so can a full ICMP buffer.
func NeedRejections(t *testing.T, closed netip.AddrPort) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(closed))
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	for range 20 { // Linux has such a buffer for each processor
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Second)))
		if _, err = conn.Write([]byte{0}); err == nil {
			_, err = conn.Read(make([]byte, 1))
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			t.Skip("this system sends no ICMP error for a closed UDP port")
		}
		time.Sleep(time.Millisecond)
	}
}
