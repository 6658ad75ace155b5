package subject

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"time"

	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/wire"
)

const (
	firstProbeGap = 20 * time.Millisecond
	lastProbeGap  = 500 * time.Millisecond
)

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// spareLoopback reports whether all of 127.0.0.0/8 is this machine's, which it is not on macOS.
func spareLoopback() bool {
	socket, err := udp.Listen(netip.MustParseAddrPort("127.77.77.77:0"))
	if err == nil {
		socket.Close()
	}
	return err == nil
}

// reach is what a probe has found.
type reach struct {
	relay     netip.AddrPort
	local     netip.Addr
	roundTrip time.Duration
}

// probe sends the addresses a CONNECT that changes nothing, until one answers with anything or ctx ends.
func probe(ctx context.Context, addresses ...netip.AddrPort) (reach, error) {
	var causes []error
	for gap := firstProbeGap; ; gap = min(2*gap, lastProbeGap) {
		causes = nil
		for _, address := range addresses {
			found, err := probeOnce(address, gap)
			if err == nil {
				return found, nil
			}
			causes = append(causes, err)
		}
		select {
		case <-ctx.Done():
			return reach{}, errors.Join(causes...)
		case <-time.After(firstProbeGap):
		}
	}
}

// knock returns a CONNECT without a cookie.
func knock() []byte {
	connect := wire.Connect{Intent: wire.Create, Client: 1, Session: 1, Nonce: 1, Name: "conform"}
	_, _ = rand.Read(connect.Locator[:]) // never fails
	header := wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeConnect, Sequence: 1}
	datagram, _ := wire.NewTagger(connect.Locator).Pack(nil, header, connect.Append(nil)) // it is small
	return datagram
}

// probeOnce has a connected socket, which learns of a closed port and takes answers from this address alone.
func probeOnce(address netip.AddrPort, wait time.Duration) (reach, error) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(address))
	if err != nil {
		return reach{}, err
	}
	defer func() { _ = conn.Close() }()

	sent := time.Now()
	if _, err = conn.Write(knock()); err == nil {
		_ = conn.SetReadDeadline(sent.Add(wait))
		_, err = conn.Read(make([]byte, 2*wire.MaxDatagram))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return reach{}, fmt.Errorf("%s: nothing came back", address)
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		return reach{}, fmt.Errorf("%s: %w", address, cause.Err)
	}
	return reach{address, conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), time.Since(sent)}, err
}
