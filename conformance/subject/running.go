package subject

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node/address"
)

// Options are the user's choices in reaching a relay.
type Options struct {
	// Wait is how long the relay may take to give its first answer.
	Wait       time.Duration
	OneAddress bool
}

// Running returns the relay that someone runs at HOST, HOST:PORT, [IPV6]:PORT, or a ws:// or wss:// URL.
func Running(ctx context.Context, target string, options Options) (*Relay, error) {
	ctx, cancel := context.WithTimeout(ctx, options.Wait)
	defer cancel()
	if parsed, _ := address.Parse(target); parsed.URL != "" {
		return runningAtURL(ctx, parsed, options)
	}
	addresses, err := Resolve(ctx, target)
	if err != nil {
		return nil, err
	}
	found, err := probe(ctx, addresses...)
	if err != nil {
		return nil, fmt.Errorf("no answer from a relay within %v (%w).\nCheck that it runs, and that its UDP port is this one and is open in the firewall", options.Wait, err)
	}
	return newRunning(found.relay.String(), &running{overUDP{found.relay}}, found, options), nil
}

func newRunning(place string, common instance, found reach, options Options) *Relay {
	r := &Relay{Name: "the relay at " + place, roundTrip: found.roundTrip, common: common, salt: rand.Uint64() | 1}
	_, r.webSocket = common.(*overWebSocket)
	r.addresses.StartAt(rand.Uint32())
	if ip := found.relay.Addr(); options.OneAddress || !ip.Is4() || !ip.IsLoopback() || !spareLoopback() {
		r.only, r.addresses.Only = found.local, found.local
	}
	return r
}

// Resolve returns at most one address of each family, IPv4 first, since only its loopback has spare addresses.
func Resolve(ctx context.Context, text string) ([]netip.AddrPort, error) {
	target, err := address.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	addresses, err := target.Resolve(ctx)
	if errors.Is(err, address.ErrNotUDP) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("the name %q does not resolve (%w).\nCheck its spelling, or give the relay's IP address as HOST, HOST:PORT or [IPV6]:PORT", target.Host, err)
	}
	if ip := addresses[0].Addr(); ip.IsUnspecified() || ip.IsMulticast() {
		return nil, fmt.Errorf("%s is not the address of one machine; for a relay on this one, use 127.0.0.1:%d", ip, target.Port)
	}
	return addresses, nil
}

type running struct{ overUDP }

func (*running) Ended() error        { return nil }
func (*running) Log() string         { return "" }
func (*running) LogsAddresses() bool { return false }
func (*running) Stop()               {}

func (*running) Restart(context.Context) error { return errors.ErrUnsupported }
