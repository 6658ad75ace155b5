package subject

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARelaysAddressMustBeThatOfOneMachine(t *testing.T) {
	addresses, err := Resolve(t.Context(), "[::1]")
	require.NoError(t, err)
	assert.Equal(t, []netip.AddrPort{netip.MustParseAddrPort("[::1]:24680")}, addresses)

	for target, want := range map[string]string{
		"127.0.0.1:0": `"127.0.0.1:0": not a relay's address; write HOST, HOST:PORT or [IPV6]:PORT`,
		"0.0.0.0:9":   "use 127.0.0.1:9",
		"ff02::1":     "not the address of one machine",
	} {
		_, err := Resolve(t.Context(), target)
		assert.ErrorContains(t, err, want)
	}
}
