package run_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/subject"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/wire"
)

var badPath = impair.Conditions{Delay: 100 * time.Millisecond, Loss: 0.02}

func TestABadNetworkRaisesNoFalseAlarm(t *testing.T) {
	// Nobody floods a relay that is so far away.
	all := slices.DeleteFunc(scenarios(t, "relay", "session", "sync", "pools"), func(s *catalog.Scenario) bool {
		return s.Rule.Subject == catalog.Relay && s.Needs(catalog.Flood, catalog.Simulated)
	})
	results, err := run.Run(t.Context(), run.Subjects{
		Relay:  subject.Simulated(subject.Simulation{Seed: 1, Path: badPath}),
		Client: subject.SimulatedGame(subject.GameSimulation{Seed: 1, Path: badPath, Shared: true}),
	}, all, run.Options{Jobs: 1, Seed: 1})
	require.NoError(t, err)
	inconclusive := 0
	for _, result := range results {
		assert.NotEqual(t, catalog.Fail, result.Verdict, "%s: %s", result.Scenario.ID, result.Reason)
		if result.Verdict == catalog.Inconclusive {
			inconclusive++
		}
	}
	assert.Less(t, inconclusive, len(all)/100)
}

// withoutKicks never hears, or never sends, a KICK.
type withoutKicks struct{ node.Node }

func isKick(datagram []byte) bool {
	d, err := wire.Parse(datagram)
	return err == nil && d.Type == wire.TypeKick
}

func (n withoutKicks) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if !isKick(datagram) {
		n.Node.Receive(now, from, datagram, out)
	}
}

func (n withoutKicks) Wake(now node.Time, out node.Sender) { n.Node.Wake(now, noKickSender{out}) }

type noKickSender struct{ node.Sender }

func (s noKickSender) Send(to node.Endpoint, datagram []byte) {
	if !isKick(datagram) {
		s.Sender.Send(to, datagram)
	}
}

func TestADatagramThatNeverComesIsAFaultOnABadNetworkToo(t *testing.T) {
	wrap := func(n node.Node) node.Node { return withoutKicks{n} }
	results, err := run.Run(t.Context(), run.Subjects{
		Relay:  subject.Simulated(subject.Simulation{Path: badPath, Wrap: wrap}),
		Client: subject.SimulatedGame(subject.GameSimulation{Path: badPath, Wrap: wrap}),
	}, scenarios(t, "removal.by-maker/mira-removes-ines", "charter.remove/the-maker-removes-tomas"), run.Options{Jobs: 1})
	require.NoError(t, err)
	require.Len(t, results, 2)
	for _, result := range results {
		assert.Equal(t, catalog.Fail, result.Verdict, "%s: %s", result.Scenario.ID, result.Reason)
	}
}
