package subject

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"example.com/coopspec/reference/node"
)

const recheckTime = 3 * time.Second

// overUDP is the part of an instance that is behind a real socket.
type overUDP struct {
	address netip.AddrPort
}

func (u *overUDP) Address() netip.AddrPort { return u.address }

func (u *overUDP) Network() (node.Network, func()) { return overLoopback() }

func (u *overUDP) Answers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, recheckTime)
	defer cancel()
	_, err := probe(ctx, u.address)
	return err
}

// Overflowed can tell only on Linux.
func (u *overUDP) Overflowed() bool {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return false
	}
	v4, _ := proc.NetUDP() // a table that cannot be read shows no drop
	v6, _ := proc.NetUDP6()
	for _, socket := range slices.Concat(v4, v6) {
		ours := socket.LocalAddr.IsUnspecified() || socket.LocalAddr.Equal(u.address.Addr().AsSlice())
		if ours && socket.LocalPort == uint64(u.address.Port()) && socket.Drops != nil && *socket.Drops > 0 {
			return true
		}
	}
	return false
}
