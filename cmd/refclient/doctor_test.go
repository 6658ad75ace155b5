//go:build unix

package main

import (
	"math/rand/v2"
	"net/netip"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/relay"
)

func TestDoctorsExitStatusAndItsOneRoom(t *testing.T) {
	t.Parallel()
	examine := func(target string, status int, words string) {
		cmd := exec.CommandContext(t.Context(), programtest.Path("refclient"), "doctor", target)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, status, cmd.ProcessState.ExitCode(), string(output))
		assert.Contains(t, string(output), words)
		assert.NotContains(t, string(output), "127.")
	}
	socket, err := udp.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	require.NoError(t, err)
	go socket.Serve(t.Context(), relay.New(relay.Config{MaxRooms: 1, RoomsPerNetwork: 1}, rand.NewChaCha8([32]byte{})))
	target := socket.Address().String()

	examine(target, 0, "You can play here")
	examine(target, 0, "You can play here")
	examine("127.0.0.1:99999", 2, "write HOST, HOST:PORT")
	socket.Close()
	programtest.NeedRejections(t, socket.Address())
	examine(target, 1, "The port is closed")
}
