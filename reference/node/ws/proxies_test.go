package ws

import (
	"net/netip"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func trusting(t testing.TB, texts ...string) Proxies {
	all := make(Proxies, len(texts))
	for i, text := range texts {
		require.NoError(t, all[i].UnmarshalText([]byte(text)))
	}
	return all
}

func TestOnlyWhatANamedProxyWroteCounts(t *testing.T) {
	const proxy, stranger = "127.0.0.1:5", "198.51.100.9:5"
	proxies := trusting(t, "::ffff:127.0.0.1", "10.0.0.0/24")
	for _, c := range []struct {
		name, peer string
		headers    []string
		want       string
	}{
		{"a stranger's claim", stranger, []string{"192.0.2.1"}, stranger},
		{"a stranger who claims to be the proxy", stranger, []string{"192.0.2.1, 127.0.0.1"}, stranger},
		{"no header", proxy, nil, proxy},
		{"one proxy", proxy, []string{"192.0.2.1"}, "192.0.2.1:0"},
		{"a claim that the proxy appended to", proxy, []string{"203.0.113.1, 192.0.2.1"}, "192.0.2.1:0"},
		{"a claim in a line of its own", proxy, []string{"203.0.113.1", "192.0.2.1"}, "192.0.2.1:0"},
		{"a claim to have come through a proxy", proxy, []string{"203.0.113.1, 10.0.0.7, 192.0.2.1"}, "192.0.2.1:0"},
		{"two proxies", proxy, []string{"203.0.113.1,192.0.2.1,\t10.0.0.7"}, "192.0.2.1:0"},
		{"a proxy that does not know", proxy, []string{"203.0.113.1, unknown"}, proxy},
		{"a port", proxy, []string{"[2001:db8::1]:77"}, "[2001:db8::1]:0"},
		{"a mapped address", proxy, []string{"::ffff:192.0.2.1"}, "192.0.2.1:0"},
		{"a zone, which could hold any text", proxy, []string{"fe80::1%text"}, "[fe80::1]:0"},
	} {
		assert.Equal(t, c.want, proxies.player(netip.MustParseAddrPort(c.peer), c.headers).String(), c.name)
	}
}

func TestAProxyIsAnAddressOrARangeButNotEveryone(t *testing.T) {
	for _, text := range []string{"", "localhost", "127.0.0.1:80", "10.0.0.0/33", "0.0.0.0", "0.0.0.0/0", "::/0", "1.2.3.4/0", "::ffff:10.0.0.0/120"} {
		assert.Error(t, new(Proxy).UnmarshalText([]byte(text)), text)
	}
}

func claimChangesNothing(t *testing.T, claim string) {
	proxies := trusting(t, "127.0.0.1")
	proxy, stranger := netip.MustParseAddrPort("127.0.0.1:5"), netip.MustParseAddrPort("192.0.2.1:5")
	require.Equal(t, stranger, proxies.player(stranger, []string{claim}))
	require.Equal(t, "192.0.2.1:0", proxies.player(proxy, []string{claim + ", 192.0.2.1"}).String())
	ip := proxies.player(proxy, []string{claim}).Addr()
	require.True(t, ip.IsValid() && ip == plain(ip))
}

func TestNoClaimChangesAPlayersAddress(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1)
	for range 200 {
		var c struct {
			Text string
			IP   [16]byte
		}
		fuzzer.Fuzz(&c)
		claimChangesNothing(t, c.Text+","+netip.AddrFrom16(c.IP).String())
	}
}

func FuzzForwardedFor(f *testing.F) {
	f.Add("127.0.0.1, [::ffff:10.0.0.1%z]:7,")
	f.Add("10.0.0.0/8")
	f.Fuzz(func(t *testing.T, claim string) {
		claimChangesNothing(t, claim)
		if p := new(Proxy); p.UnmarshalText([]byte(claim)) == nil {
			require.Positive(t, p.prefix.Bits())
		}
	})
}
