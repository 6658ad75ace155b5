package catalog

import "fmt"

// Verdict is the outcome of a scenario.
type Verdict string

// The five verdicts.
const (
	Pass         Verdict = "pass"         // every step ran and held
	Fail         Verdict = "fail"         // a step returned a Mismatch
	Known        Verdict = "known"        // it failed, and the known list says why
	Skipped      Verdict = "skipped"      // it was not run
	Inconclusive Verdict = "inconclusive" // the tester could not tell
)

// Verdicts lists the verdicts in the order of reports.
var Verdicts = []Verdict{Pass, Fail, Known, Skipped, Inconclusive}

// Mismatch is the only error of a step that counts against the subject.
type Mismatch struct {
	Expected string
	Came     string
	// Unsure marks what a network can cause by itself, such as a missing datagram. It counts only when it repeats.
	Unsure bool
	// Lossy says that this network is known to lose datagrams. What is unsure then counts only if every attempt shows it.
	Lossy bool
}

func (m Mismatch) Error() string { return fmt.Sprintf("expected %s; came %s", m.Expected, m.Came) }

// Undecided is the error of a step that could not tell: the tester was late, or a budget of the subject was used up.
type Undecided string

func (u Undecided) Error() string { return string(u) }

// OutOfReach is the error of a step that this subject cannot serve. It says what would make the scenario run.
type OutOfReach string

func (o OutOfReach) Error() string { return string(o) }

// Unreachable is the error of a step that found no subject to judge. It ends the run.
type Unreachable string

func (u Unreachable) Error() string { return string(u) }
