package impair

import (
	"bytes"
	"errors"
	"net/netip"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/coopspec/reference/node"
)

// MaxClients is how many a [Proxy] knows at once. One more makes it forget the one that has been quiet for longest.
const MaxClients = 4096

// Trouble is all that a [Proxy] does to its traffic. The zero value is none.
type Trouble struct {
	Conditions // in each direction
	// An Outage of this length ends each period of OutageEvery. Nothing gets through meanwhile.
	Outage, OutageEvery time.Duration
	// NewPortEvery gives each client another port so often, as a NAT may. What is sent to the old one is lost.
	NewPortEvery time.Duration
}

// Check returns an error that names the first value out of range.
func (t Trouble) Check() error {
	switch {
	case t.Outage < 0 || t.NewPortEvery < 0:
		return errors.New("a time is below 0")
	case t.Outage >= t.OutageEvery && t.Outage+t.OutageEvery != 0, t.Outage == 0 && t.OutageEvery != 0:
		return errors.New("an outage needs a length and a longer period, such as 10s in every 1m")
	}
	return t.Conditions.Check()
}

// Proxy stands between clients and one server, on any network, as a NAT on a bad line would.
type Proxy struct {
	// Taken and Passed count the datagrams that have come from either side, and those that have gone on.
	Taken, Passed uint64

	network node.Network
	front   node.Port
	server  node.Endpoint
	trouble Trouble
	began   node.Time
	path    *Path[passage]
	clients *simplelru.LRU[node.Endpoint, *client]
}

// passage is a datagram on its way through.
type passage struct {
	by       node.Port
	to       node.Endpoint
	datagram []byte
}

// NewProxy attaches a proxy at an address. The same seed and the same traffic meet the same trouble.
func NewProxy(network node.Network, address, server netip.AddrPort, trouble Trouble, seed uint64) (_ *Proxy, err error) {
	p := &Proxy{network: network, server: node.Endpoint{Remote: server}, trouble: trouble, began: network.Now(), path: NewPath[passage](seed)}
	if err := trouble.Check(); err != nil {
		return nil, err
	}
	p.path.conditions = trouble.Conditions
	p.clients, _ = simplelru.NewLRU(MaxClients, func(_ node.Endpoint, c *client) { c.port.Close() }) // fails only for no size
	p.front, err = network.Attach(address, p)
	return p, err
}

// Address returns where the clients send to.
func (p *Proxy) Address() netip.AddrPort { return p.front.Address() }

// Receive implements [node.Node], for what a client sends.
func (p *Proxy) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	if c := p.clientAt(now, from); c != nil {
		p.take(now, passage{c.port, p.server, datagram})
	}
}

// Due implements [node.Node].
func (p *Proxy) Due() node.Time { return p.path.Due() }

// Wake implements [node.Node].
func (p *Proxy) Wake(now node.Time, _ node.Sender) {
	for next, due := p.path.Take(now); due; next, due = p.path.Take(now) {
		p.Passed++
		next.by.Send(next.to, next.datagram)
	}
}

func (p *Proxy) take(now node.Time, next passage) {
	p.Taken++
	if t := p.trouble; t.Outage == 0 || now.Sub(p.began)%t.OutageEvery < t.OutageEvery-t.Outage {
		next.datagram = bytes.Clone(next.datagram)
		p.path.Send(now, next)
	}
}

// clientAt returns nil if the system has no more ports.
func (p *Proxy) clientAt(now node.Time, at node.Endpoint) *client {
	if old, known := p.clients.Get(at); known && (p.trouble.NewPortEvery == 0 || now.Sub(old.since) < p.trouble.NewPortEvery) {
		return old
	}
	c := &client{proxy: p, at: at, since: now}
	var err error
	if c.port, err = p.network.Attach(netip.AddrPortFrom(p.outsideOf(at.Remote.Addr()), 0), c); err != nil {
		return nil
	}
	p.clients.Remove(at) // only now, so that the new port is another
	p.clients.Add(at, c)
	return c
}

// outsideOf returns the address that the server sees for a client. On loopback that stays the client's own, so that a
// relay still tells its networks apart.
func (p *Proxy) outsideOf(client netip.Addr) netip.Addr {
	switch server := p.server.Remote.Addr(); {
	case server.IsLoopback() && client.IsLoopback() && server.Is4() == client.Is4():
		return client
	case server.Is4():
		return netip.IPv4Unspecified()
	}
	return netip.IPv6Unspecified()
}

// client is one client's port towards the server.
type client struct {
	proxy *Proxy
	at    node.Endpoint
	port  node.Port
	since node.Time
}

func (c *client) Due() node.Time              { return node.Never }
func (c *client) Wake(node.Time, node.Sender) {}

func (c *client) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	if p := c.proxy; from.Remote == p.server.Remote {
		p.take(now, passage{p.front, c.at, datagram})
		p.front.Reschedule()
	}
}
