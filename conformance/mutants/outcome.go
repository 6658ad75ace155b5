package mutants

import (
	"fmt"
	"slices"
	"strings"

	"example.com/coopspec/conformance/catalog"
)

// Outcome is what became of a mutant. The bad ones are in capitals, to stand out in a long list.
type Outcome string

// The outcomes.
const (
	Killed     Outcome = "killed"   // a scenario of the fault's rule failed
	Survived   Outcome = "SURVIVED" // none did
	Passed     Outcome = "passed"   // the variant passed all that ran
	Accused    Outcome = "ACCUSED"  // it failed a required scenario, or left one inconclusive
	Broken     Outcome = "BROKEN"   // it did not apply or build, or it crashed or hung
	OutOfReach Outcome = "skipped"  // what could judge it does not run this way
)

// Outcomes lists them in the order of a summary.
var Outcomes = []Outcome{Killed, Passed, OutOfReach, Survived, Accused, Broken}

// Good reports whether the outcome is no complaint.
func (o Outcome) Good() bool { return o == Killed || o == Passed || o == OutOfReach }

// Result is an outcome with its evidence.
type Result struct {
	Outcome Outcome
	Detail  string
}

// scenario is what matters here of a scenario in conform's JSON.
type scenario struct {
	ID, Step, Reason string
	Verdict          catalog.Verdict
}

func having(scenarios []scenario, verdicts ...catalog.Verdict) []scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool { return !slices.Contains(verdicts, s.Verdict) })
}

func describe(scenarios []scenario) string {
	var lines []string
	for _, s := range scenarios {
		lines = append(lines, fmt.Sprintf("%s %s: %s", s.Verdict, strings.TrimSuffix(s.ID+", "+s.Step, ", "), s.Reason))
	}
	return strings.Join(lines, "\n")
}

func weighFault(scenarios []scenario) Result {
	failed, unsure, skipped := having(scenarios, catalog.Fail), having(scenarios, catalog.Inconclusive), having(scenarios, catalog.Skipped)
	switch {
	case len(failed) > 0:
		return Result{Killed, describe(failed[:1])}
	case len(unsure) == 0 && len(skipped) > 0:
		return Result{OutOfReach, describe(skipped[:1])}
	}
	return Result{Survived, describe(unsure)}
}

func weighVariant(scenarios []scenario) Result {
	passed := len(having(scenarios, catalog.Pass))
	switch alarms := having(scenarios, catalog.Fail, catalog.Inconclusive); {
	case len(alarms) > 0:
		return Result{Accused, describe(alarms)}
	case passed == 0:
		return Result{OutOfReach, "no scenario ran"}
	}
	return Result{Passed, fmt.Sprintf("%d of %d scenarios ran", passed, len(scenarios))}
}
