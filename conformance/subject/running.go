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

// Running returns the relay that someone runs at HOST, HOST:PORT or [IPV6]:PORT.
func Running(ctx context.Context, target string, options Options) (*Relay, error) {
	ctx, cancel := context.WithTimeout(ctx, options.Wait)
	defer cancel()
	addresses, err := Resolve(ctx, target)
	if err != nil {
		return nil, err
	}
	found, err := probe(ctx, addresses...)
	if err != nil {
		return nil, fmt.Errorf("no answer from a relay within %v (%w).\nCheck that it runs, and that its UDP port is this one and is open in the firewall", options.Wait, err)
	}
	r := &Relay{
		Name: "the relay at " + found.relay.String(), roundTrip: found.roundTrip,
		common: &running{overUDP{found.relay}}, salt: rand.Uint64() | 1,
	}
	r.addresses.StartAt(rand.Uint32())
	if ip := found.relay.Addr(); options.OneAddress || !ip.Is4() || !ip.IsLoopback() || !spareLoopback() {
		r.only, r.addresses.Only = found.local, found.local
	}
	return r, nil
}

// Resolve returns at most one address of each family, IPv4 first, since only its loopback has spare addresses.
func Resolve(ctx context.Context, text string) ([]netip.AddrPort, error) {
	target, err := address.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	addresses, err := target.Resolve(ctx)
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
