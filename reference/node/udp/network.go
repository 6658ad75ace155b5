package udp

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
)

const (
	// heartbeat is the longest sleep, so that a stall of the process shows as lag even when nothing was due.
	heartbeat = 100 * time.Millisecond
	queueSize = 1024
)

// Network is a [node.Network] with one socket for each node. Close it after use.
type Network struct {
	start    time.Time
	ports    map[*port]struct{}
	agenda   node.Agenda[*port]
	arrivals chan arrival
	closed   chan struct{}
	lag      time.Duration
}

type arrival struct {
	at       node.Time
	to       *port
	from     node.Endpoint
	datagram []byte
}

// NewNetwork returns a Network whose clock starts now.
func NewNetwork() *Network {
	return &Network{
		start:    time.Now(),
		ports:    map[*port]struct{}{},
		arrivals: make(chan arrival, queueSize),
		closed:   make(chan struct{}),
	}
}

// Now returns the time since the network was made.
func (n *Network) Now() node.Time { return node.Time(time.Since(n.start)) }

// TakeLag returns the longest that a sleep overran, a turn took or a datagram was queued, since the last call.
func (n *Network) TakeLag() time.Duration {
	lag := n.lag
	n.lag = 0
	return lag
}

// Attach binds a socket for a node.
func (n *Network) Attach(address netip.AddrPort, at node.Node) (node.Port, error) {
	socket, err := Listen(address)
	if err != nil {
		return nil, err
	}
	return n.AttachTo(socket, at), nil
}

// Carrier is a socket, or what another transport has in its place.
type Carrier interface {
	node.Sender
	Address() netip.AddrPort
	// Read waits for a datagram, which it may put into buffer. It returns [net.ErrClosed] when no more can come.
	Read(buffer []byte) (node.Endpoint, []byte, error)
	Close()
}

// AttachTo runs a node on a carrier, which the network will close.
func (n *Network) AttachTo(carrier Carrier, at node.Node) node.Port {
	p := &port{Carrier: carrier, network: n, node: at}
	p.alarm.Owner, n.ports[p] = p, struct{}{}
	p.Reschedule()
	go p.queueArrivals()
	return p
}

// Close closes every socket.
func (n *Network) Close() {
	for p := range n.ports {
		p.Close()
	}
	close(n.closed)
}

// RunUntil hands out datagrams and wakes nodes as real time passes.
func (n *Network) RunUntil(ctx context.Context, done func() bool, limit time.Duration) bool {
	end := n.Now().Add(limit)
	timer := time.NewTimer(heartbeat)
	defer timer.Stop()
	for awake := n.Now(); ; {
		n.wake()
		finished := done()
		now := n.Now()
		if n.lag = max(n.lag, now.Sub(awake)); finished {
			return true
		}
		if now >= end {
			return n.deliverQueued(done)
		}
		wakeAt := min(end, n.agenda.Next(), now.Add(heartbeat))
		timer.Reset(wakeAt.Sub(now))
		select {
		case a := <-n.arrivals:
			n.deliver(a)
		case <-timer.C:
		case <-ctx.Done():
			return false
		}
		awake = min(n.Now(), max(wakeAt, now)) // or when it should have been
	}
}

// deliverQueued gives what came in time its chance, however late it is handed out.
func (n *Network) deliverQueued(done func() bool) bool {
	for range len(n.arrivals) {
		n.deliver(<-n.arrivals)
	}
	return done()
}

func (n *Network) deliver(a arrival) {
	if a.to.open() {
		now := n.Now()
		n.lag = max(n.lag, now.Sub(a.at))
		a.to.node.Receive(now, a.from, a.datagram, a.to)
		a.to.Reschedule()
	}
}

func (n *Network) wake() {
	now := n.Now()
	for p := range n.agenda.Due(now) {
		p.node.Wake(now, p)
		p.Reschedule()
	}
}

type port struct {
	Carrier
	network *Network
	node    node.Node
	alarm   node.Alarm[*port]
}

func (p *port) open() bool {
	_, open := p.network.ports[p]
	return open
}

func (p *port) Reschedule() {
	if p.open() {
		p.network.agenda.Set(&p.alarm, p.node.Due())
	}
}

func (p *port) Close() {
	p.network.agenda.Set(&p.alarm, node.Never)
	delete(p.network.ports, p)
	p.Carrier.Close()
}

func (p *port) queueArrivals() {
	buffer := make([]byte, readSize)
	for {
		from, datagram, err := p.Read(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue
		}
		select {
		case p.network.arrivals <- arrival{p.network.Now(), p, from, bytes.Clone(datagram)}:
		case <-p.network.closed:
			return
		}
	}
}
