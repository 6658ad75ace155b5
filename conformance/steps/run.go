package steps

import (
	"context"
	"fmt"
	"io"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
)

// Run makes one attempt at a scenario. It believes only its own count of the steps that held, since godog takes a
// skipped or missing scenario for a pass.
func Run(s *catalog.Scenario, register func(*godog.ScenarioContext)) (held int, outcome error) {
	godog.TestSuite{
		Options: &godog.Options{
			Format: "progress", Output: io.Discard, Strict: true,
			FeatureContents: []godog.Feature{{Name: s.Rule.File, Contents: s.Alone()}},
		},
		ScenarioInitializer: func(sc *godog.ScenarioContext) {
			register(sc)
			sc.StepContext().After(func(ctx context.Context, _ *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
				if outcome == nil && status == godog.StepPassed {
					held++
				} else if outcome == nil {
					outcome = err
				}
				return ctx, nil
			})
		},
	}.Run()
	switch outcome.(type) { //nolint:errorlint // a step returns these as they are
	case catalog.Mismatch, catalog.Undecided, catalog.OutOfReach, catalog.Unreachable:
	case nil:
		if held != len(s.Steps) {
			outcome = fmt.Errorf("conform itself failed in %s: %d of %d steps ran", s.ID, held, len(s.Steps))
		}
	default:
		outcome = fmt.Errorf("conform itself failed in %s, at step %d: %+w", s.ID, held+1, outcome)
	}
	return held, outcome
}
