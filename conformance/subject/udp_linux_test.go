package subject

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/udp"
)

func TestASocketThatNobodyReadsIsSeenToOverflow(t *testing.T) {
	socket, err := udp.Listen(netip.AddrPortFrom(loopback, 0))
	require.NoError(t, err)
	defer socket.Close()
	require.NoError(t, socket.SetReadBuffer(4096))
	relay := overUDP{socket.Address()}
	require.False(t, relay.Overflowed())
	for range 100 {
		socket.Send(node.Endpoint{Remote: socket.Address()}, make([]byte, 1000))
	}
	require.True(t, relay.Overflowed())
}
