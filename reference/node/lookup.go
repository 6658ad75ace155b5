package node

import (
	"errors"
	"net/netip"
)

// ErrPending is a [Lookup]'s answer until it has a real one.
var ErrPending = errors.New("the lookup is under way")

// Finder starts a lookup of one address, and returns at once. Package address has the one that asks the system.
type Finder func() Lookup

// Lookup never blocks. It is called again while it returns [ErrPending], and not after any other answer.
type Lookup func() (netip.AddrPort, error)

// At returns the Finder of an address that is known already.
func At(address netip.AddrPort) Finder {
	address = netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
	return func() Lookup {
		return func() (netip.AddrPort, error) { return address, nil }
	}
}
