package subject

import (
	"net"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARelaysAddressIsReadAsTheGameReadsIt(t *testing.T) {
	for target, want := range map[string]string{
		"relay.example": "relay.example:24680", "relay.example:9": "relay.example:9", "127.0.0.1:65535": "127.0.0.1:65535",
		"::1": "[::1]:24680", "[::1]": "[::1]:24680", "[::1]:9": "[::1]:9",
	} {
		host, port, err := splitTarget(target)
		require.NoError(t, err, target)
		assert.Equal(t, want, net.JoinHostPort(host, strconv.Itoa(int(port))))
	}
	for _, target := range []string{"host:", ":9", "host:0", "host:65536", "host:http", "udp://host:9"} {
		_, _, err := splitTarget(target)
		assert.ErrorContains(t, err, "write HOST, HOST:PORT or [IPV6]:PORT", target)
	}
}

func FuzzSplitTarget(f *testing.F) {
	f.Add("[::1]:9")
	f.Fuzz(func(t *testing.T, target string) {
		if _, port, err := splitTarget(target); err == nil {
			require.NotZero(t, port)
		}
	})
}
