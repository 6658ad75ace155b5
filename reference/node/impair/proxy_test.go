package impair_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/sim"
)

// end records what reaches it, and the server's echoes that.
type end struct {
	echoes  bool
	at      []node.Time
	sources []netip.AddrPort
}

func (e *end) Due() node.Time              { return node.Never }
func (e *end) Wake(node.Time, node.Sender) {}

func (e *end) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if e.at, e.sources = append(e.at, now), append(e.sources, from.Remote); e.echoes {
		out.Send(from, datagram)
	}
}

// ping sends a datagram each second through a proxy to a server that echoes it.
func ping(t *testing.T, trouble impair.Trouble, count int) (client, server *end) {
	var network sim.Network
	client, server = &end{}, &end{echoes: true}
	serverPort, err := network.Attach(netip.MustParseAddrPort("127.0.0.1:1"), server)
	require.NoError(t, err)
	proxy, err := impair.NewProxy(&network, netip.MustParseAddrPort("127.0.0.1:2"), serverPort.Address(), trouble, 1)
	require.NoError(t, err)
	port, err := network.Attach(netip.MustParseAddrPort("127.5.5.5:3"), client)
	require.NoError(t, err)
	for range count {
		port.Send(node.Endpoint{Remote: proxy.Address()}, []byte("ping"))
		network.RunUntil(t.Context(), func() bool { return false }, time.Second)
	}
	return client, server
}

func TestAProxyDelaysEachDirectionAndKeepsALoopbackClientsNetwork(t *testing.T) {
	client, server := ping(t, impair.Trouble{Conditions: impair.Conditions{Delay: 100 * time.Millisecond}}, 1)
	assert.Equal(t, []node.Time{node.Time(200*time.Millisecond + 4*sim.Latency)}, client.at)
	assert.Equal(t, "127.0.0.1:2", client.sources[0].String())
	assert.Equal(t, "127.5.5.5", server.sources[0].Addr().String())
}

func TestAProxyLosesInEachDirection(t *testing.T) {
	client, server := ping(t, impair.Trouble{Conditions: impair.Conditions{Loss: 0.3}}, 2000)
	assert.InDelta(t, 1400, len(server.at), 70)
	assert.InDelta(t, 980, len(client.at), 70)
}

func TestNothingGetsThroughAnOutage(t *testing.T) {
	_, server := ping(t, impair.Trouble{Outage: 3 * time.Second, OutageEvery: 5 * time.Second}, 10)
	var seconds []int
	for _, at := range server.at {
		seconds = append(seconds, int(time.Duration(at).Seconds()))
	}
	assert.Equal(t, []int{0, 1, 5, 6}, seconds)
}

func TestAClientGetsANewPortEverySoOften(t *testing.T) {
	client, server := ping(t, impair.Trouble{NewPortEvery: 2 * time.Second}, 3)
	assert.Len(t, client.at, 3)
	assert.Equal(t, server.sources[0], server.sources[1])
	assert.NotEqual(t, server.sources[1], server.sources[2])
}

func TestTroubleThatMakesNoSenseIsRefused(t *testing.T) {
	for _, trouble := range []impair.Trouble{
		{Outage: time.Second}, {OutageEvery: time.Second}, {Outage: time.Second, OutageEvery: time.Second}, {NewPortEvery: -1},
		{Conditions: impair.Conditions{Loss: 2}},
	} {
		assert.Error(t, trouble.Check(), "%+v", trouble)
	}
}
