package address

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
)

func TestAnAddressIsReadAsTheGameReadsIt(t *testing.T) {
	longest := strings.Repeat("h", 127)
	for text, want := range map[string]Target{
		"example.org": {Host: "example.org", Port: 24680}, "example.org:7": {Host: "example.org", Port: 7}, " 127.0.0.1:24681\r\n": {Host: "127.0.0.1", Port: 24681},
		"[::1]": {Host: "::1", Port: 24680}, "::1": {Host: "::1", Port: 24680}, "[::1]:5": {Host: "::1", Port: 5}, "fe80::1:24680": {Host: "fe80::1:24680", Port: 24680},
		"udp://h:1": {Host: "udp://h:1", Port: 24680}, "[h]:9": {Host: "h", Port: 9}, "h:00080": {Host: "h", Port: 80}, "h:65535": {Host: "h", Port: 65535}, "a b": {Host: "a b", Port: 24680},
		longest: {Host: longest, Port: 24680},
	} {
		got, err := Parse(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got)
	}
	for _, text := range []string{
		"h:", "h:0", "h:65536", "h:000080", "h:+80", "h: 80", "h:http", ":80", "[]:80", "[::1", "[::1]80", "[::1]:", longest + "h",
	} {
		_, err := Parse(text)
		require.ErrorIs(t, err, ErrMalformed, text)
		require.NotContains(t, err.Error(), text, "a log must not hold the address")
	}
	_, err := Parse(" \t")
	require.ErrorIs(t, err, ErrEmpty)
}

func TestAURLIsARelayOverWebSocket(t *testing.T) {
	for text, want := range map[string]Target{
		"ws://h":             {Host: "h", Port: 80, URL: "ws://h/"},
		"WSS://h/Coop?key=1": {Host: "h", Port: 443, URL: "wss://h/Coop?key=1"},
		"ws://[::1]:24680":   {Host: "::1", Port: 24680, URL: "ws://[::1]:24680/"},
	} {
		got, err := Parse(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got)
		_, err = got.resolve(t.Context(), nil)
		require.ErrorIs(t, err, ErrNotUDP)
	}
	for _, text := range []string{
		"https://h", "ws://", "ws://:80", "ws://h:0", "ws://h:65536", "ws://me:word@h", "ws://h/#x", "ws://h/a b", "ws://h/" + strings.Repeat("p", maxURL),
	} {
		_, err := Parse(text)
		require.ErrorIs(t, err, ErrURL, text)
	}
}

func TestAnyIPAddressAndPortParseBack(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1)
	for range 200 {
		var c struct {
			IP   [16]byte
			Port uint16
		}
		fuzzer.Fuzz(&c)
		for _, ip := range []netip.Addr{netip.AddrFrom16(c.IP), netip.AddrFrom4([4]byte(c.IP[:]))} {
			want := netip.AddrPortFrom(ip, max(c.Port, 1))
			target, err := Parse(want.String())
			require.NoError(t, err)
			require.Equal(t, want.String(), target.String())
			got, err := target.find(nil)()
			require.NoError(t, err, "a number needs no lookup")
			require.Equal(t, want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[::1]:9")
	f.Add("example.org")
	f.Add("wss://[::1]:9/a%20b?c=d")
	f.Fuzz(func(t *testing.T, text string) {
		target, err := Parse(text)
		if err != nil {
			require.True(t, errors.Is(err, ErrEmpty) || errors.Is(err, ErrMalformed) || errors.Is(err, ErrURL))
			return
		}
		require.NotZero(t, target.Port)
		require.NotEmpty(t, target.Host)
		require.LessOrEqual(t, len(target.Host), maxHost)
		if target.URL == "" {
			require.Contains(t, text, target.Host)
			return
		}
		again, err := Parse(target.String())
		require.NoError(t, err)
		require.Equal(t, target, again)
	})
}

func answering(after time.Duration, texts ...string) resolver {
	return func(ctx context.Context, _, _ string) (ips []netip.Addr, err error) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(after):
		}
		for _, text := range texts {
			ips = append(ips, netip.MustParseAddr(text))
		}
		return ips, nil
	}
}

func TestANameGivesOneAddressOfEachFamilyIPv4First(t *testing.T) {
	target := Target{Host: "relay.example", Port: 9}
	got, err := target.resolve(t.Context(), answering(0, "::1", "::2", "::ffff:127.0.0.2", "127.0.0.3"))
	require.NoError(t, err)
	require.Equal(t, []netip.AddrPort{netip.MustParseAddrPort("127.0.0.2:9"), netip.MustParseAddrPort("[::1]:9")}, got)

	_, err = target.resolve(t.Context(), answering(0))
	require.ErrorAs(t, err, new(*net.DNSError))
}

func TestALookupNeverBlocksAndNeverHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		target := Target{Host: "relay.example", Port: 9}
		slow, stuck := target.find(answering(time.Second, "::1", "127.0.0.2")), target.find(answering(time.Hour))
		_, err := slow()
		require.ErrorIs(t, err, node.ErrPending)

		time.Sleep(lookupLimit - 1)
		got, err := slow()
		require.NoError(t, err)
		require.Equal(t, netip.MustParseAddrPort("127.0.0.2:9"), got)
		_, err = stuck()
		require.ErrorIs(t, err, node.ErrPending)

		time.Sleep(time.Millisecond)
		_, err = stuck()
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestAMappedAddressIsIPv4(t *testing.T) {
	target, want := Target{Host: "::ffff:127.0.0.1", Port: 9}, netip.MustParseAddrPort("127.0.0.1:9")
	found, err := target.Find()()
	require.NoError(t, err)
	require.Equal(t, want, found)
	resolved, err := target.Resolve(t.Context())
	require.NoError(t, err)
	require.Equal(t, []netip.AddrPort{want}, resolved)
}
