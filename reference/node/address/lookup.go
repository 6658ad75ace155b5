package address

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"

	"example.com/coopspec/reference/node"
)

const lookupLimit = 30 * time.Second

// resolver is the part of a [net.Resolver] that is used here.
type resolver func(ctx context.Context, network, host string) ([]netip.Addr, error)

// Resolve waits for the system's lookup. It returns one or two addresses: at most one of each family, IPv4 first.
func (t Target) Resolve(ctx context.Context) ([]netip.AddrPort, error) {
	return t.resolve(ctx, net.DefaultResolver.LookupNetIP)
}

// Find is a [node.Finder] for the first address that Resolve gives. It looks a name up in the background.
func (t Target) Find() node.Lookup { return t.find(net.DefaultResolver.LookupNetIP) }

func (t Target) find(lookup resolver) node.Lookup {
	if ip, err := netip.ParseAddr(t.Host); err == nil && t.URL == "" {
		return node.At(netip.AddrPortFrom(ip, t.Port))()
	}
	var (
		found []netip.AddrPort
		err   error
	)
	ctx, finish := context.WithTimeout(context.Background(), lookupLimit)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer finish()
		found, err = t.resolve(ctx, lookup)
	}()
	return func() (netip.AddrPort, error) {
		select {
		case <-done:
		default:
			return netip.AddrPort{}, node.ErrPending
		}
		if err != nil {
			return netip.AddrPort{}, err
		}
		return found[0], nil
	}
}

func (t Target) resolve(ctx context.Context, lookup resolver) ([]netip.AddrPort, error) {
	if t.URL != "" {
		return nil, ErrNotUDP
	}
	ips, err := lookup(ctx, "ip", t.Host)
	if err != nil {
		return nil, err
	}
	var addresses []netip.AddrPort
	for _, v4 := range []bool{true, false} {
		if i := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() == v4 }); i >= 0 {
			addresses = append(addresses, netip.AddrPortFrom(ips[i].Unmap(), t.Port))
		}
	}
	if len(addresses) == 0 {
		return nil, &net.DNSError{Err: "no address", Name: t.Host, IsNotFound: true}
	}
	return addresses, nil
}
