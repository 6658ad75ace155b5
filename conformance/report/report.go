// Package report turns a run's results into an exit status, text, JSON, JUnit XML, a web page and captures, and sets
// the results of several runs side by side.
package report

import (
	"fmt"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
)

// Status is the program's exit status.
type Status int

// The three statuses.
const (
	Conforms    Status = 0
	Fails       Status = 1
	CannotJudge Status = 2
)

// headline is the status in a report's own words.
func (s Status) headline() string {
	return map[Status]string{Conforms: "OK", Fails: "FAILED", CannotJudge: "NO VERDICT"}[s]
}

// Report is all that is known after a run, or in place of one.
type Report struct {
	Subject string
	Seed    uint64
	Strict  bool
	Require []catalog.Pattern
	// Rerun returns the command that runs one scenario alone.
	Rerun func(*catalog.Scenario) string

	Results []run.Result
	Notes   []string
	Began   time.Time
	Took    time.Duration
	// Err is why the run did not start or did not end.
	Err error

	captures map[*catalog.Scenario]capture
}

// counts reports whether the result bears on the exit status.
func (r *Report) counts(result run.Result) bool {
	return r.Strict || result.Scenario.Rule.Level() == catalog.Required
}

func (r *Report) where(keep func(run.Result) bool) []run.Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result run.Result) bool { return !keep(result) })
}

func (r *Report) with(verdict catalog.Verdict) []run.Result {
	return r.where(func(result run.Result) bool { return result.Verdict == verdict })
}

func (r *Report) counting(verdict catalog.Verdict) int {
	return len(r.where(func(result run.Result) bool { return result.Verdict == verdict && r.counts(result) }))
}

// troubled reports whether the scenario was tried and did not pass.
func troubled(result run.Result) bool {
	return result.Verdict != catalog.Pass && result.Verdict != catalog.Skipped
}

// stale reports whether the scenario passed although the known list says that it fails.
func stale(result run.Result) bool {
	return result.Verdict == catalog.Pass && result.Listed != nil && !result.Listed.Sometimes
}

func (r *Report) forbiddenSkip(result run.Result) bool {
	return result.Verdict == catalog.Skipped && slices.ContainsFunc(r.Require, func(p catalog.Pattern) bool { return p.Matches(result.Scenario) })
}

// Status returns the exit status, and why in a few words.
func (r *Report) Status() (Status, string) {
	level := "required "
	if r.Strict {
		level = ""
	}
	failed, unsure := r.counting(catalog.Fail), r.counting(catalog.Inconclusive)
	switch fixed, forbidden := len(r.where(stale)), len(r.where(r.forbiddenSkip)); {
	case r.Err != nil:
		return CannotJudge, "the run did not finish"
	case failed > 0:
		return Fails, count(failed, level+"scenario") + " failed"
	case fixed > 0:
		return Fails, count(fixed, "scenario") + " on the known list passed"
	case unsure > 0:
		return CannotJudge, count(unsure, level+"scenario") + " stayed inconclusive"
	case forbidden > 0:
		return CannotJudge, "--require forbids the skip of " + count(forbidden, "scenario")
	case len(r.with(catalog.Pass)) == 0:
		return CannotJudge, "no scenario passed"
	case r.counting(catalog.Known) > 0:
		return Conforms, "no " + level + "scenario failed but the known ones"
	}
	return Conforms, "no " + level + "scenario failed"
}

// Coverage counts the required rules of the run by how much of each got a pass, fail or known.
type Coverage struct {
	Rules     int `json:"rules"`
	NotJudged int `json:"not_judged"`
	InPart    int `json:"judged_in_part"`
}

func (c Coverage) String() string {
	return fmt.Sprintf("%d of %s not judged, and %d more only in part.", c.NotJudged, count(c.Rules, "required rule"), c.InPart)
}

func (r *Report) coverage() (c Coverage) {
	judged, all := map[*catalog.Rule]int{}, map[*catalog.Rule]bool{}
	for _, result := range r.Results {
		if rule := result.Scenario.Rule; rule.Level() == catalog.Required {
			all[rule] = true
			if result.Verdict != catalog.Skipped && result.Verdict != catalog.Inconclusive {
				judged[rule]++
			}
		}
	}
	for rule := range all {
		switch c.Rules++; {
		case judged[rule] == 0:
			c.NotJudged++
		case judged[rule] < len(rule.Scenarios):
			c.InPart++
		}
	}
	return c
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
