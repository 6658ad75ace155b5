package run_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/subject"
	"example.com/coopspec/features"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

func scenarios(t testing.TB, patterns ...catalog.Pattern) []*catalog.Scenario {
	suite, err := catalog.Load(features.Files)
	require.NoError(t, err)
	selected, err := catalog.Select(suite.Scenarios(), patterns)
	require.NoError(t, err)
	return selected
}

func judge(t *testing.T, r *subject.Relay, patterns ...catalog.Pattern) []run.Result {
	results, err := run.Run(t.Context(), run.Subjects{Relay: r, Client: subject.SimulatedGame(subject.GameSimulation{})}, scenarios(t, patterns...), run.Options{Jobs: 4, Seed: 1})
	require.NoError(t, err)
	return results
}

func with(results []run.Result, verdict catalog.Verdict) []run.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r run.Result) bool { return r.Verdict != verdict })
}

func TestTheReferencePassesEveryScenarioAtTheFirstAttempt(t *testing.T) {
	t.Parallel()
	for _, result := range judge(t, subject.Simulated(subject.Simulation{}), "*") {
		assert.Equal(t, catalog.Pass, result.Verdict, "%s: %s", result.Scenario.ID, result.Reason)
		assert.Equal(t, 1, result.Attempts, result.Scenario.ID)
	}
}

// tampered is a relay whose datagrams pass through functions. Each returns what to deliver in a datagram's place.
type tampered struct {
	node.Node
	in, out func(datagram []byte) [][]byte
	network node.Sender
}

func tamper(in, out func([]byte) [][]byte) func(node.Node) node.Node {
	return func(n node.Node) node.Node { return &tampered{Node: n, in: in, out: out} }
}

func (r *tampered) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	r.network = out
	for _, d := range r.in(datagram) {
		r.Node.Receive(now, from, d, r)
	}
}

func (r *tampered) Wake(now node.Time, out node.Sender) {
	r.network = out
	r.Node.Wake(now, r)
}

func (r *tampered) Send(to node.Endpoint, datagram []byte) {
	for _, d := range r.out(datagram) {
		r.network.Send(to, d)
	}
}

func keep(d []byte) [][]byte { return [][]byte{d} }

func drop([]byte) [][]byte { return nil }

func only(kind wire.Type, change func([]byte) [][]byte) func([]byte) [][]byte {
	return func(d []byte) [][]byte {
		if parsed, _ := wire.Parse(d); parsed.Type == kind {
			return change(d)
		}
		return keep(d)
	}
}

func flipByte(offset int) func([]byte) [][]byte {
	return func(d []byte) [][]byte {
		d = slices.Clone(d)
		d[offset] ^= 1
		return keep(d)
	}
}

func TestAFaultFailsItsRuleAndSaysWhatCame(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		scenario       catalog.Pattern
		in, out        func([]byte) [][]byte
		attempts       int
		expected, came string
	}{
		{"forward.unchanged/*54-bytes-to-ines", keep, only(wire.TypeData, flipByte(12)), 1, "54 bytes that start 4e43", "54 that start"},
		{"forward.one", keep, only(wire.TypeData, drop), 3, "a copy of Mira's DATA at Tomas", "nothing"},
		{"forward.everyone/*-2", keep, only(wire.TypeData, func(d []byte) [][]byte { return [][]byte{d, d} }), 3, "one copy", "2 in all"},
		{"forward.ping", keep, only(wire.TypePong, flipByte(24)), 3, "a PONG for Mira's PING", "it echoes no PING"},
		{"join.answers/*error*", keep, only(wire.TypeError, flipByte(16)), 3, "the locator's tag", "its tag is not that of the room's locator"},
		{"join.create", keep, only(wire.TypeChallenge, flipByte(0)), 3, "a JOINED", "not well framed (wrong magic)"},
		{"roster.leave/ines-leaves", only(wire.TypeLeave, drop), keep, 3, "no PONG for Ines", "PONG room"},
		{"roster.periodic/*nothing-changes", keep, only(wire.TypeRoster, drop), 3, "a ROSTER for Mira every 5 s", "ROSTERs after []"},
	} {
		results := judge(t, subject.Simulated(subject.Simulation{Wrap: tamper(c.in, c.out)}), c.scenario)
		require.Len(t, results, 1, c.scenario)
		result := results[0]
		require.Equal(t, catalog.Fail, result.Verdict, "%s: %s", c.scenario, result.Reason)
		assert.Equal(t, c.attempts, result.Attempts, c.scenario)
		assert.Contains(t, result.Mismatch.Expected, c.expected)
		assert.Contains(t, result.Mismatch.Came, c.came)
		assert.False(t, result.Step.SetUp, c.scenario)
		assert.NotEmpty(t, result.Datagrams, c.scenario)
	}
}

func TestABrokenPongFailsOnlyTheRulesAboutPings(t *testing.T) {
	t.Parallel()
	results := judge(t, subject.Simulated(subject.Simulation{Wrap: tamper(keep, only(wire.TypePong, flipByte(24)))}), "relay/0[1-8]*")
	var failed []string
	for _, result := range with(results, catalog.Fail) {
		failed = append(failed, result.Scenario.Rule.Name)
	}
	assert.Equal(t, []string{"forward.ping", "forward.ping-size", "guard.readable"}, slices.Compact(failed))
}

func TestADeadRelayPassesNothingAndFailsNothing(t *testing.T) {
	t.Parallel()
	for _, result := range judge(t, subject.Simulated(subject.Simulation{Wrap: tamper(drop, drop)}), "relay") {
		assert.Equal(t, catalog.Inconclusive, result.Verdict, "%s: %s", result.Scenario.ID, result.Reason)
	}
}

func TestALossyPathGivesNoFalseAlarm(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		lose := func(d []byte) [][]byte {
			if random.IntN(100) < []int{1, 2, 5, 20}[seed%4] {
				return nil
			}
			return keep(d)
		}
		results := judge(t, subject.Simulated(subject.Simulation{Running: true, Wrap: tamper(lose, lose)}), "relay")
		for _, result := range with(results, catalog.Fail) {
			t.Errorf("seed %d: %s: %s", seed, result.Scenario.ID, result.Reason)
		}
		assert.Greater(t, len(with(results, catalog.Pass)), 100, "seed %d", seed)
	}
}

func TestOneAddressKeepsWithinItsNetworksBudgets(t *testing.T) {
	t.Parallel()
	var (
		now        node.Time
		refusals   int
		rooms      = map[wire.RoomID]int{} // their new members
		countRooms = func(shared bool) (n int) {
			for _, members := range rooms {
				if members > 1 == shared {
					n++
				}
			}
			return n
		}
	)
	r := subject.Simulated(subject.Simulation{Running: true, Observe: func(e relay.Event) {
		if now = e.At; e.Kind == relay.JoinsSpent {
			refusals++
		}
		if e.Kind == relay.MemberJoined {
			rooms[e.Room]++
		}
	}})
	quick := slices.DeleteFunc(scenarios(t, "relay"), func(s *catalog.Scenario) bool { return s.Needs(catalog.Slow) })
	for round := range 2 {
		began := now
		results, err := run.Run(t.Context(), run.Subjects{Relay: r}, quick, run.Options{Jobs: 1})
		require.NoError(t, err)
		r.Close()
		for _, result := range results {
			if r.Lacks(result.Scenario) == "" {
				assert.Equal(t, catalog.Pass, result.Verdict, "%s: %s", result.Scenario.ID, result.Reason)
			}
		}
		t.Logf("round %d: %d passed in %v", round+1, len(with(results, catalog.Pass)), now.Sub(began))
		assert.Less(t, now.Sub(began), 5*time.Minute+30*time.Second, "simulated time")
		assert.LessOrEqual(t, refusals, round, "only a second run may find the joins used up, and only once")
		assert.Equal(t, round+1, countRooms(true))
		assert.LessOrEqual(t, countRooms(false), 2*(round+1), "a relay may keep each of these open for a minute")
		r = r.Again()
	}
}

func TestAStepThatNobodyDefinedEndsTheRun(t *testing.T) {
	suite, err := catalog.Load(fstest.MapFS{"x/x.feature": {Data: []byte(
		"@relay\nFeature: X\n@x.y @promised\nRule: Y\nExample: Z\nGiven a room of Mira\nThen pigs fly\n")}})
	require.NoError(t, err)
	results, err := run.Run(t.Context(), run.Subjects{Relay: subject.Simulated(subject.Simulation{})}, suite.Scenarios(), run.Options{Jobs: 1})
	require.ErrorContains(t, err, "pigs fly")
	assert.Equal(t, catalog.Inconclusive, results[0].Verdict)
}

func TestAnInterruptedRunPassesNothingMore(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	interrupted := errors.New("interrupted")
	options := run.Options{Jobs: 1, Progress: func(run.Result) { cancel(interrupted) }}
	results, err := run.Run(ctx, run.Subjects{Relay: subject.Simulated(subject.Simulation{})}, scenarios(t, "join.capacity"), options)
	require.ErrorIs(t, err, interrupted)
	assert.Len(t, with(results, catalog.Pass), 1)
	require.Greater(t, len(results), 1)
	assert.Len(t, with(results, catalog.Skipped), len(results)-1)
}

func TestASeedRepeatsASimulatedRun(t *testing.T) {
	failure := func() run.Result {
		return judge(t, subject.Simulated(subject.Simulation{Wrap: tamper(keep, only(wire.TypeData, drop))}), "forward.one")[0]
	}
	first, second := failure(), failure()
	require.NotEmpty(t, first.Datagrams)
	assert.Equal(t, first.Datagrams, second.Datagrams)
}

func BenchmarkSimulatedSuite(b *testing.B) {
	all := scenarios(b, "*")
	for b.Loop() {
		subjects := run.Subjects{Relay: subject.Simulated(subject.Simulation{}), Client: subject.SimulatedGame(subject.GameSimulation{})}
		_, err := run.Run(b.Context(), subjects, all, run.Options{Jobs: run.DefaultJobs})
		require.NoError(b, err)
	}
}
