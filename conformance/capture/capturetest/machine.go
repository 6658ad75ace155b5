package capturetest

import (
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
)

// machine is a node with a capture program beside it.
type machine struct {
	node.Node
	// Mute and Deaf lose all that it sends or is sent, out on the network.
	Mute, Deaf bool

	scene *Scene
	name  string
	port  node.Port
	after func() // each call of the node
}

func (m *machine) attach(address netip.AddrPort) { m.port = must(m.scene.Network.Attach(address, m)) }

// Address returns where the machine is now.
func (m *machine) Address() netip.AddrPort { return m.port.Address() }

func (m *machine) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	if !m.Deaf {
		m.scene.Tap(m.name, Packet{At: time.Duration(now), From: from.Remote, To: m.Address(), Payload: datagram})
		m.Node.Receive(now, from, datagram, m)
		m.after()
	}
}

func (m *machine) Wake(now node.Time, _ node.Sender) {
	m.Node.Wake(now, m)
	m.after()
}

func (m *machine) Send(to node.Endpoint, datagram []byte) {
	m.scene.Tap(m.name, Packet{At: time.Duration(m.scene.Network.Now()), From: m.Address(), To: to.Remote, Payload: datagram})
	if !m.Mute {
		m.port.Send(to, datagram)
	}
}

// deaf is a port at which nothing listens.
type deaf struct{}

func (deaf) Receive(node.Time, node.Endpoint, []byte, node.Sender) {}
func (deaf) Due() node.Time                                        { return node.Never }
func (deaf) Wake(node.Time, node.Sender)                           {}
