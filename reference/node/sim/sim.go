// Package sim is a network in memory with a virtual clock: a run is repeatable, and waiting costs nothing.
package sim

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
)

// Latency is how long every datagram travels, besides any delay that [Network.Impair] adds.
const Latency = 500 * time.Microsecond

const firstFreePort = 40000

// Network is a [node.Network] on which any address can be attached. The zero value is ready, at time 0.
type Network struct {
	// Seed decides which datagrams are hit by Impair. Set it before the first call of that.
	Seed uint64

	now      node.Time
	ports    map[netip.AddrPort]*port
	attached map[netip.Addr]uint16
	agenda   node.Agenda[*port]
	flying   []flight             // in order of arrival, since all take equally long
	impaired *impair.Path[flight] // takes the place of flying once Impair is called
}

type flight struct {
	arrives  node.Time
	from, to netip.AddrPort
	datagram []byte
}

// Now returns the virtual time.
func (n *Network) Now() node.Time { return n.now }

// TakeLag returns 0: a simulation is never late.
func (n *Network) TakeLag() time.Duration { return 0 }

// Impair sets the conditions for every datagram that is sent from now on, in any direction. One that crosses a relay
// meets them twice. The zero Conditions make the network perfect again.
func (n *Network) Impair(conditions impair.Conditions) error {
	if n.impaired == nil {
		n.impaired = impair.NewPath[flight](n.Seed)
	}
	return n.impaired.Set(conditions)
}

// Attach puts a node at an address.
func (n *Network) Attach(address netip.AddrPort, at node.Node) (node.Port, error) {
	if n.ports == nil {
		n.ports, n.attached = map[netip.AddrPort]*port{}, map[netip.Addr]uint16{}
	}
	if ip := address.Addr(); address.Port() == 0 {
		address = netip.AddrPortFrom(ip, firstFreePort+n.attached[ip])
		n.attached[ip]++
	}
	if n.ports[address] != nil {
		return nil, fmt.Errorf("simulated address %s is in use", address)
	}
	p := &port{network: n, address: address, node: at}
	p.alarm.Owner, n.ports[address] = p, p
	p.Reschedule()
	return p, nil
}

// RunUntil moves the clock from event to event.
func (n *Network) RunUntil(ctx context.Context, done func() bool, limit time.Duration) bool {
	end := n.now.Add(max(limit, 0))
	for !done() {
		arrival := n.nextArrival()
		next := min(arrival, n.agenda.Next())
		if next > end || ctx.Err() != nil {
			n.now = end
			return false
		}
		n.now = max(n.now, next)
		if next == arrival {
			n.deliver(n.land())
		} else {
			n.wake()
		}
	}
	return true
}

func (n *Network) launch(f flight) {
	if n.impaired != nil {
		n.impaired.Send(f.arrives, f)
	} else {
		n.flying = append(n.flying, f)
	}
}

// nextArrival looks at flying first: what is there was sent before anything impaired, and is no slower.
func (n *Network) nextArrival() node.Time {
	switch {
	case len(n.flying) > 0:
		return n.flying[0].arrives
	case n.impaired != nil:
		return n.impaired.Due()
	}
	return node.Never
}

func (n *Network) land() (f flight) {
	if len(n.flying) > 0 {
		f, n.flying[0], n.flying = n.flying[0], flight{}, n.flying[1:]
		return f
	}
	f, _ = n.impaired.Take(n.now)
	f.datagram = bytes.Clone(f.datagram) // a repeat shares its bytes, and a receiver may write on them
	return f
}

func (n *Network) deliver(f flight) {
	if p := n.ports[f.to]; p != nil {
		p.node.Receive(n.now, node.Endpoint{Remote: f.from}, f.datagram, p)
		p.Reschedule()
	}
}

// wake panics for a node that stays due: the clock would stand still, while what it sends fills the memory.
func (n *Network) wake() {
	const mostAtOnce = 100_000
	wakes := 0
	for p := range n.agenda.Due(n.now) {
		if wakes++; wakes > mostAtOnce+len(n.ports) {
			panic(fmt.Sprintf("the node at %s stays due, however often it is woken", p.address))
		}
		p.node.Wake(n.now, p)
		p.Reschedule()
	}
}

type port struct {
	network *Network
	address netip.AddrPort
	node    node.Node
	alarm   node.Alarm[*port]
	closed  bool
}

func (p *port) Address() netip.AddrPort { return p.address }

func (p *port) Send(to node.Endpoint, datagram []byte) {
	if n := p.network; !p.closed {
		n.launch(flight{n.now.Add(Latency), p.address, to.Remote, bytes.Clone(datagram)})
	}
}

func (p *port) Reschedule() {
	if !p.closed {
		p.network.agenda.Set(&p.alarm, p.node.Due())
	}
}

func (p *port) Close() {
	if !p.closed {
		p.closed = true
		p.network.agenda.Set(&p.alarm, node.Never)
		delete(p.network.ports, p.address)
	}
}
