package ws

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
)

const forwardedFor = "X-Forwarded-For"

// Proxy is an address, or a range of them, whose word on a player's address counts.
type Proxy struct{ prefix netip.Prefix }

// UnmarshalText reads an IP address or a prefix such as 10.0.0.0/24.
func (p *Proxy) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	if ip, errAddr := netip.ParseAddr(string(text)); errAddr == nil {
		prefix, err = plain(ip).Prefix(plain(ip).BitLen())
	}
	switch {
	case err != nil || prefix.Addr().Is4In6():
		return errors.New("give the proxy's IP address, such as 127.0.0.1, or a range, such as 10.0.0.0/24")
	case prefix.Masked().Addr().IsUnspecified():
		return errors.New("give the address that the proxy connects from: if all were trusted, any player could claim any address")
	}
	p.prefix = prefix
	return nil
}

// Proxies are all that the operator has named.
type Proxies []Proxy

func (all Proxies) have(ip netip.Addr) bool {
	return slices.ContainsFunc(all, func(p Proxy) bool { return p.prefix.Contains(ip) })
}

// player returns whom a request is from. Each proxy appends the address that it heard from, so the list is read from
// its end, and only for as long as a trusted proxy wrote it. What stands before that is the player's own claim.
func (all Proxies) player(peer netip.AddrPort, headers []string) netip.AddrPort {
	for _, hop := range slices.Backward(strings.Split(strings.Join(headers, ","), ",")) {
		ip, ok := parseHop(strings.TrimSpace(hop))
		if !ok || !all.have(peer.Addr()) {
			break
		}
		peer = netip.AddrPortFrom(ip, 0)
	}
	return peer
}

// parseHop takes an address with or without a port, since proxies differ.
func parseHop(hop string) (netip.Addr, bool) {
	if address, err := netip.ParseAddrPort(hop); err == nil {
		return plain(address.Addr()), true
	}
	ip, err := netip.ParseAddr(hop)
	return plain(ip), err == nil
}

func plain(ip netip.Addr) netip.Addr { return ip.Unmap().WithZone("") }

func plainAddress(text string) netip.AddrPort {
	address, _ := netip.ParseAddrPort(text) // the system wrote it
	return netip.AddrPortFrom(plain(address.Addr()), address.Port())
}
