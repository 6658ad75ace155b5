package ws

import (
	"bytes"
	"context"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/udp"
)

// burstSize has room for all that a script sends in one turn.
const burstSize = 2048

// Network is a [node.Network] on which all that a node sends goes to one relay, over a connection of its own. It never
// connects again, since that would change a node's address behind its back. Close it after use.
type Network struct {
	*udp.Network
	ctx    context.Context
	url    string
	relay  node.Endpoint
	broken atomic.Bool
	lines  sync.WaitGroup
}

// NewNetwork returns a Network whose arrivals are from the address relay. ctx bounds its handshakes.
func NewNetwork(ctx context.Context, url string, relay netip.AddrPort) *Network {
	return &Network{Network: udp.NewNetwork(), ctx: ctx, url: url, relay: node.Endpoint{Remote: relay}}
}

// Attach connects from the address's IP and any port, and waits for the handshake. Its error is a [Fault].
func (n *Network) Attach(address netip.AddrPort, at node.Node) (node.Port, error) {
	c, err := dial(n.ctx, n.url, address.Addr())
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancel(context.Background())
	l := &line{local: c.local, relay: n.relay, out: make(queue, burstSize), in: make(chan []byte), broken: &n.broken, end: end}
	n.lines.Go(func() {
		defer close(l.in)
		c.run(ctx, l.out, func(datagram []byte) {
			select {
			case l.in <- bytes.Clone(datagram):
			case <-ctx.Done():
			}
		})
		if ctx.Err() == nil {
			n.broken.Store(true)
		}
	})
	return n.AttachTo(l, at), nil
}

// Close returns once the nodes' last datagrams are written.
func (n *Network) Close() {
	n.Network.Close()
	n.lines.Wait()
}

// TakeTrouble reports whether a connection broke, or had no room for a datagram, since the last call.
func (n *Network) TakeTrouble() bool { return n.broken.Swap(false) }

// line is a connection as a [udp.Carrier].
type line struct {
	local  netip.AddrPort
	relay  node.Endpoint
	out    queue
	in     chan []byte
	broken *atomic.Bool
	end    func()
}

func (l *line) Address() netip.AddrPort { return l.local }
func (l *line) Close()                  { l.end() }

func (l *line) Send(_ node.Endpoint, datagram []byte) {
	if !l.out.offer(datagram) {
		l.broken.Store(true)
	}
}

func (l *line) Read([]byte) (node.Endpoint, []byte, error) {
	datagram, open := <-l.in
	if !open {
		return node.Endpoint{}, nil, net.ErrClosed
	}
	return l.relay, datagram, nil
}
