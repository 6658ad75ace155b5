package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"runtime/debug"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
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

func runSteps(s *catalog.Scenario, register func(*godog.ScenarioContext)) (a attempt) {
	if a.stepsRun, a.outcome = steps.Run(s, register); a.stepsRun < len(s.Steps) {
		a.step = &s.Steps[a.stepsRun]
	}
	return a
}
