//go:build linux

package main

import (
	"io"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
)

func relayAtURL(t *testing.T, limits ws.Config) string {
	s, err := server.Listen(server.Config{
		Address: netip.MustParseAddrPort("127.0.0.1:0"), MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork,
		Log: io.Discard, WebSocket: "127.0.0.1:0", Connections: limits,
	})
	require.NoError(t, err)
	go s.Serve(t.Context())
	return "ws://" + s.WebSocketAddress().String()
}

func TestARelayIsJudgedOverWebSocket(t *testing.T) {
	o := conform(t, "relay", relayAtURL(t, ws.Config{})+"/?key=hidden", "--strict", "--only", "guard.*", "--only", "forward.*", "--only", "network.extent")
	require.Zero(t, o.status, o.output)
	assert.NotContains(t, o.output, "hidden")
	verdicts := map[string][]string{}
	for _, s := range o.report.Scenarios {
		verdicts[s.Rule] = append(verdicts[s.Rule], s.Verdict)
	}
	assert.Contains(t, verdicts["network.extent"], "pass", "the players' networks stay apart")
	assert.Equal(t, []string{"skipped"}, verdicts["guard.readable"])
}

func TestARefusedConnectionIsNeitherAPassNorAFailure(t *testing.T) {
	o := conform(t, "relay", relayAtURL(t, ws.Config{MaxConnections: 2}), "--only", "join.capacity")
	assert.Equal(t, 2, o.status, o.output)
	assert.Zero(t, o.report.Counts["pass"]+o.report.Counts["fail"], o.output)
	assert.Contains(t, o.output, "no more connections")
}
