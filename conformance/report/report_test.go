package report_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/trace"
)

func result(basis catalog.Basis, verdict catalog.Verdict) run.Result {
	rule := &catalog.Rule{Name: "door." + string(verdict), Sentence: "A door opens", Basis: basis, File: "house/doors.feature"}
	steps := []catalog.Step{{Text: "Given a door", SetUp: true}, {Text: "Then it opens"}, {Text: "And it shuts"}}
	rule.Scenarios = []*catalog.Scenario{{Rule: rule, Name: "By day", ID: rule.Name + "/by-day", Line: 7, Steps: steps}}
	return run.Result{Scenario: rule.Scenarios[0], Verdict: verdict, Reason: "some reason", Step: &steps[1]}
}

func required(verdict catalog.Verdict) run.Result { return result(catalog.Promised, verdict) }
func advisory(verdict catalog.Verdict) run.Result { return result(catalog.Observed, verdict) }

func TestExitStatus(t *testing.T) {
	pass := required(catalog.Pass)
	listed := func(sometimes bool) run.Result {
		r := pass
		r.Listed = &run.KnownEntry{Sometimes: sometimes}
		return r
	}
	for story, c := range map[string]struct {
		report.Report
		results []run.Result
		want    report.Status
	}{
		"a pass, a skip and a known failure":   {results: []run.Result{pass, required(catalog.Skipped), required(catalog.Known)}},
		"advisory trouble":                     {results: []run.Result{pass, advisory(catalog.Fail), advisory(catalog.Inconclusive)}},
		"a pass that is listed as sometimes":   {results: []run.Result{listed(true)}},
		"a failure beside an inconclusive one": {results: []run.Result{required(catalog.Inconclusive), required(catalog.Fail)}, want: report.Fails},
		"an advisory failure under --strict":   {report.Report{Strict: true}, []run.Result{pass, advisory(catalog.Fail)}, report.Fails},
		"a pass that is listed as failing":     {results: []run.Result{listed(false)}, want: report.Fails},
		"an inconclusive one":                  {results: []run.Result{pass, required(catalog.Inconclusive)}, want: report.CannotJudge},
		"only skips":                           {results: []run.Result{required(catalog.Skipped)}, want: report.CannotJudge},
		"a skip that --require forbids":        {report.Report{Require: []catalog.Pattern{"door.*"}}, []run.Result{pass, advisory(catalog.Skipped)}, report.CannotJudge},
		"a run that was cut short":             {report.Report{Err: errors.New("interrupted")}, []run.Result{pass}, report.CannotJudge},
	} {
		c.Results = c.results
		got, _ := c.Status()
		assert.Equal(t, c.want, got, story)
	}
}

func TestTheTextShowsAFailureWholeAndEndsWithWhatWasNotJudged(t *testing.T) {
	failure := required(catalog.Fail)
	failure.Mismatch = catalog.Mismatch{Expected: "an open door", Came: "a wall\x1b[2J"}
	failure.Datagrams = []trace.Line{{Seconds: 0.25, From: "Mira", To: "relay", Datagram: "PING 01020304", More: 2}}
	r := report.Report{
		Subject: "a house", Seed: 9, Rerun: func(s *catalog.Scenario) string { return "conform --only " + s.ID },
		Results: []run.Result{required(catalog.Pass), failure, required(catalog.Skipped)},
	}
	var text strings.Builder
	r.WriteText(&text)
	assert.Equal(t, `FAIL door.fail (required: the protocol's description promises it)
  Rule: A door opens
  Example: By day (features/house/doors.feature:7)
      Given a door
    > Then it opens
  Expected: an open door
  Came:     a wall?[2J
  Last datagrams, without keep-alives and unchanged rosters:
      0.250 s  Mira > relay     PING 01020304 (and 2 more like it)
  Run it alone: conform --only door.fail/by-day

Skipped:
  1 scenario: some reason
      door.skipped

Judged a house in 0s, seed 9.
3 scenarios: 1 pass, 1 fail, 0 known, 1 skipped, 0 inconclusive.
FAILED: 1 required scenario failed.
1 of 3 required rules not judged, and 0 more only in part.
`, text.String())
}
