package node_test

import (
	"context"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/node/udp"
)

type recorder struct {
	got   []string
	from  []netip.AddrPort
	woken []node.Time
	due   node.Time
}

func (r *recorder) Receive(_ node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	r.got, r.from = append(r.got, string(datagram)), append(r.from, from.Remote)
	if string(datagram) == "hello" {
		out.Send(from, []byte("welcome"))
	}
}

func (r *recorder) Due() node.Time { return r.due }

func (r *recorder) Wake(now node.Time, _ node.Sender) {
	r.woken, r.due = append(r.woken, now), node.Never
}

// Both networks keep one contract, so that nothing that runs on them can tell which it has.
func onEachNetwork(t *testing.T, test func(*testing.T, node.Network)) {
	t.Run("simulated", func(t *testing.T) { test(t, &sim.Network{}) })
	t.Run("UDP", func(t *testing.T) {
		network := udp.NewNetwork()
		defer network.Close()
		test(t, network)
	})
}

func attach(t *testing.T, network node.Network) (*recorder, node.Port) {
	r := &recorder{due: node.Never}
	port, err := network.Attach(netip.MustParseAddrPort("127.0.0.1:0"), r)
	require.NoError(t, err)
	return r, port
}

func TestANetworkCarriesACopyAndItsReply(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, network node.Network) {
		guest, guestPort := attach(t, network)
		host, hostPort := attach(t, network)
		borrowed := []byte("hello")
		guestPort.Send(node.Endpoint{Remote: hostPort.Address()}, borrowed)
		clear(borrowed)

		require.True(t, network.RunUntil(t.Context(), func() bool { return len(guest.got) > 0 }, time.Minute))
		assert.Equal(t, []string{"hello"}, host.got)
		assert.Equal(t, []netip.AddrPort{guestPort.Address()}, host.from)
		assert.Equal(t, []string{"welcome"}, guest.got)

		_, err := network.Attach(hostPort.Address(), host)
		assert.Error(t, err, "an address in use")
	})
}

func TestANetworkWakesOnlyOpenPortsAndNeverEarly(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, network node.Network) {
		open, openPort := attach(t, network)
		closed, closedPort := attach(t, network)
		due := network.Now().Add(20 * time.Millisecond)
		open.due, closed.due = due, network.Now()
		openPort.Reschedule()
		closedPort.Reschedule()
		openPort.Send(node.Endpoint{Remote: closedPort.Address()}, []byte("hello"))
		closedPort.Close()

		require.True(t, network.RunUntil(t.Context(), func() bool { return len(open.woken) > 0 }, time.Minute))
		assert.GreaterOrEqual(t, open.woken[0], due)
		assert.Empty(t, closed.woken)
		assert.Empty(t, closed.got)
	})
}

func TestARunEndsAtItsLimitOrWithItsContext(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, network node.Network) {
		never := func() bool { return false }
		assert.False(t, network.RunUntil(t.Context(), never, 10*time.Millisecond))
		assert.GreaterOrEqual(t, network.Now(), node.Time(10*time.Millisecond))

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		assert.False(t, network.RunUntil(ended, never, 24*time.Hour))
	})
}

func TestAStallOfTheTesterShowsAsLag(t *testing.T) {
	network := udp.NewNetwork()
	defer network.Close()
	const stall = 30 * time.Millisecond
	began := network.Now()
	network.RunUntil(t.Context(), func() bool {
		time.Sleep(stall)
		return network.Now().Sub(began) > 2*stall
	}, time.Minute)
	assert.GreaterOrEqual(t, network.TakeLag(), stall)
	assert.Zero(t, network.TakeLag())
}

// restless is always due.
type restless struct{}

func (restless) Receive(node.Time, node.Endpoint, []byte, node.Sender) {}
func (restless) Due() node.Time                                        { return 0 }
func (restless) Wake(node.Time, node.Sender)                           {}

func TestANodeThatStaysDueEndsTheSimulation(t *testing.T) {
	var network sim.Network
	_, err := network.Attach(netip.MustParseAddrPort("127.0.0.1:1"), restless{})
	require.NoError(t, err)
	assert.Panics(t, func() { network.RunUntil(t.Context(), func() bool { return false }, time.Second) })
}
