//go:build unix

package main

import (
	"bufio"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHeadlessHostPrintsTheCommandThatJoinsIt(t *testing.T) {
	host := command(t.Context(), nil, "host", "--headless", "--listen", "127.0.0.1:0", "--accept", "always",
		"--profile", newProfile(t, "save.json", saveOf(map[string]int{"10000001": 1})))
	output, err := host.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start())
	t.Cleanup(func() { _ = host.Wait() })
	lines := bufio.NewScanner(output)
	for !strings.Contains(lines.Text(), "refclient join") {
		require.True(t, lines.Scan())
	}

	friend := client{t: t, profile: t.TempDir()}
	friend.Cmd = command(t.Context(), nil, append(strings.Fields(lines.Text())[1:], "--headless", "--accept", "always", "--profile", friend.profile)...)
	require.NoError(t, friend.Start())
	t.Cleanup(func() { _ = friend.Wait() })
	friend.saves(map[string]int{"10000001": 1})
}

func TestTheAddressesThatFriendsAreGiven(t *testing.T) {
	for given, want := range map[string]string{"": "192.0.2.1:7", "my.example": "my.example:7", "my.example:8": "my.example:8", "2001:db8::1": "[2001:db8::1]:7"} {
		assert.Equal(t, []string{want}, (&hostCommand{Address: given}).addresses(netip.MustParseAddrPort("192.0.2.1:7")))
	}
	var own []net.Addr
	for _, text := range []string{"127.0.0.1/8", "fe80::1/64", "2001:db8::1/64", "169.254.0.1/16", "192.168.1.20/24"} {
		ip, network, _ := net.ParseCIDR(text)
		own = append(own, &net.IPNet{IP: ip, Mask: network.Mask})
	}
	lan, loopback := netip.MustParseAddr("192.168.1.20"), netip.MustParseAddr("127.0.0.1")
	assert.Equal(t, []netip.Addr{lan}, reachable(own, false))
	assert.Equal(t, []netip.Addr{lan, netip.MustParseAddr("2001:db8::1")}, reachable(own, true))
	assert.Equal(t, []netip.Addr{loopback}, reachable(own[:4], false))
}

func TestARestoreCanBeUndoneAndAListChangesNothing(t *testing.T) {
	before, after := map[string]int{"10000001": 1}, map[string]int{"10000002": 1}
	folder := newProfile(t, "save.json", saveOf(after))
	copied := filepath.Join(folder, "coop-backup", "first-20200101-120000-000")
	require.NoError(t, os.MkdirAll(copied, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(copied, "save.json"), []byte(saveOf(before)), 0o600))
	for _, step := range []struct {
		args, says string
		save       map[string]int
	}{
		{"", "before a room", after}, {"2", "error", after}, {"1", "is kept as the copy replaced-", before},
		{"", "before a restore", before}, {"1", "The save is now the copy replaced-", after},
	} {
		output, _ := command(t.Context(), nil, append([]string{"restore", "--profile", folder}, strings.Fields(step.args)...)...).CombinedOutput()
		assert.Contains(t, string(output), step.says)
		assert.Equal(t, step.save, saved(t, folder))
	}
}

func TestACommandThatCannotRunSaysWhyAndKeepsTheSecret(t *testing.T) {
	relay, headless := startRelay(t)[2], " --headless --profile "+t.TempDir()
	for args, cause := range map[string]string{
		"join " + room:                             "the relay comes first",
		"join " + relay + " K7M3PR-BCDFGH":         "12 of 18 symbols",
		"join " + relay + headless:                 "the secret is missing",
		"host --listen " + relay + headless:        "--listen",
		"host --listen 127.0.0.1:0 --mirror":       "leave out --mirror",
		"--mirror --room " + room + headless:       "needs a relay and a secret",
		"--mirror --maker " + room + headless:      "16 hex digits",
		"--maker 4988-2e69-44c7-c1ef" + headless:   "only with --mirror",
		"restore --profile " + t.TempDir() + "/no": "has no copy",
		"demo": "needs a terminal",
	} {
		output, err := command(t.Context(), nil, strings.Fields(args)...).CombinedOutput()
		require.Error(t, err, args)
		assert.Contains(t, string(output), cause)
		assert.NotContains(t, string(output), "BCDFGH")
	}
}
