package run_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/subject"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

func judgeGame(t *testing.T, simulation subject.GameSimulation, seed uint64, patterns ...catalog.Pattern) map[catalog.Verdict][]run.Result {
	results, err := run.Run(t.Context(), run.Subjects{Client: subject.SimulatedGame(simulation)}, scenarios(t, patterns...), run.Options{Jobs: 1, Seed: seed})
	require.NoError(t, err)
	byVerdict := map[catalog.Verdict][]run.Result{}
	for _, result := range results {
		byVerdict[result.Verdict] = append(byVerdict[result.Verdict], result)
	}
	return byVerdict
}

func TestScenariosThatShareAStartDoNotDisturbEachOther(t *testing.T) {
	for verdict, results := range judgeGame(t, subject.GameSimulation{Shared: true}, 1, "session", "sync", "pools") {
		for _, result := range results {
			assert.Equal(t, catalog.Pass, verdict, "%s: %s", result.Scenario.ID, result.Reason)
			assert.Empty(t, result.Retried, result.Scenario.ID)
		}
	}
}

// The stage panics, and so ends the run, if a scenario without the tag sends anything that could change a save.
func TestWithoutLeaveEveryScenarioThatWouldChangeTheSaveIsSkipped(t *testing.T) {
	results := judgeGame(t, subject.GameSimulation{Shared: true, Safe: true}, 1, "session", "sync", "pools")
	assert.Len(t, results, 2)
	assert.Greater(t, len(results[catalog.Pass]), 150)
	for _, result := range results[catalog.Skipped] {
		assert.Contains(t, result.Reason, "--allow-save-changes")
	}
}

// deafGame takes no message.
type deafGame struct{ node.Node }

func (g deafGame) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if d, err := wire.Parse(datagram); err == nil && d.Type != wire.TypeData {
		g.Node.Receive(now, from, datagram, out)
	}
}

func TestAGameThatTakesNoMessagePassesNoRuleOnRefusingOne(t *testing.T) {
	results := judgeGame(t, subject.GameSimulation{Wrap: func(n node.Node) node.Node { return deafGame{n} }}, 1, "replay.*")
	assert.Empty(t, results[catalog.Pass])
	assert.Len(t, results[catalog.Fail], 3)
	require.NotEmpty(t, results[catalog.Inconclusive])
	assert.Contains(t, results[catalog.Inconclusive][0].Reason, "its first step has failed in three other scenarios")
}
