package report

import (
	"slices"

	"example.com/coopspec/conformance/catalog"
)

// standing is what the verdicts of its scenarios add up to for a rule.
type standing string

const (
	passed       standing = "passed"
	inPart       standing = "in part" // some scenarios passed, and the others were skipped or not selected
	failed       standing = "failed"
	known        standing = "known"
	inconclusive standing = "inconclusive"
	notReachable standing = "not reachable" // all were skipped
	notRun       standing = "not run"       // none was selected
)

// standings are in the order of reports.
var standings = []standing{passed, inPart, failed, known, inconclusive, notReachable, notRun}

// standingOf takes the verdicts that a run gave to a rule of so many scenarios.
func standingOf(verdicts []catalog.Verdict, scenarios int) standing {
	some := func(v catalog.Verdict) bool { return slices.Contains(verdicts, v) }
	switch {
	case len(verdicts) == 0:
		return notRun
	case some(catalog.Fail):
		return failed
	case some(catalog.Known):
		return known
	case some(catalog.Inconclusive):
		return inconclusive
	case !some(catalog.Pass):
		return notReachable
	case some(catalog.Skipped) || len(verdicts) < scenarios:
		return inPart
	}
	return passed
}

// Troubled reports whether a scenario was tried and did not pass.
func (s standing) Troubled() bool { return s == failed || s == known || s == inconclusive }
