package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime/debug"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps/relaysteps"
	"example.com/coopspec/conformance/steps/wiresteps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/secret"
)

// attempt is one run of one scenario.
type attempt struct {
	outcome   error
	stepsRun  int           // that held
	step      *catalog.Step // the one that did not
	datagrams []trace.Line
	frames    []trace.Frame
	secret    secret.Secret
}

func (r *runner) attempt(s *catalog.Scenario, number int, try func(*rand.ChaCha8, bool) attempt) (a attempt) {
	defer func() {
		if cause := recover(); cause != nil {
			a.outcome = fmt.Errorf("conform itself failed in %s: %v\n%s", s.ID, cause, debug.Stack())
		}
	}()
	if s.Rule.Subject == catalog.Codec {
		return runSteps(s, wiresteps.Register)
	}
	return try(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, r.Seed, s.ID, number))), number > 1)
}

func (r *runner) onRelay(ctx context.Context, s *catalog.Scenario, random *rand.ChaCha8, again bool) attempt {
	const shownDatagrams = 14
	loan, err := r.Relay.Lend(ctx, s, random, again)
	if err != nil {
		return attempt{outcome: err}
	}
	a := runSteps(s, func(sc *godog.ScenarioContext) { relaysteps.Register(sc, loan.Stage) })
	return a.end(loan.End, shownDatagrams)
}

// end lets the stage weigh the steps' outcome.
func (a attempt) end(weigh func(error) (trace.Recorder, error), shownDatagrams int) attempt {
	record, outcome := weigh(a.outcome)
	if a.outcome = outcome; outcome != nil {
		a.datagrams, a.frames = record.Last(shownDatagrams), record.Frames()
	}
	return a
}

// runSteps believes only its own count of the steps that held: godog takes a skipped or missing scenario for a pass.
func runSteps(s *catalog.Scenario, register func(*godog.ScenarioContext)) (a attempt) {
	godog.TestSuite{
		Options: &godog.Options{
			Format: "progress", Output: io.Discard, Strict: true,
			FeatureContents: []godog.Feature{{Name: s.Rule.File, Contents: s.Alone()}},
		},
		ScenarioInitializer: func(sc *godog.ScenarioContext) {
			register(sc)
			sc.StepContext().After(func(ctx context.Context, _ *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
				if a.outcome == nil && status == godog.StepPassed {
					a.stepsRun++
				} else if a.outcome == nil {
					a.outcome = err
				}
				return ctx, nil
			})
		},
	}.Run()
	if a.stepsRun < len(s.Steps) {
		a.step = &s.Steps[a.stepsRun]
	}
	switch a.outcome.(type) { //nolint:errorlint // a step returns these as they are
	case catalog.Mismatch, catalog.Undecided, catalog.OutOfReach, catalog.Unreachable:
	case nil:
		if a.stepsRun != len(s.Steps) {
			a.outcome = fmt.Errorf("conform itself failed in %s: %d of %d steps ran", s.ID, a.stepsRun, len(s.Steps))
		}
	default:
		a.outcome = fmt.Errorf("conform itself failed in %s, at step %d: %+w", s.ID, a.stepsRun+1, a.outcome)
	}
	return a
}
