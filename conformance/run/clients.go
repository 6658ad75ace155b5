package run

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps/clientsteps"
	"example.com/coopspec/conformance/subject"
)

// scheduleGames gives each job one game at a time. Those scenarios that can share a start come first.
func (r *runner) scheduleGames(ctx context.Context, results []*Result) {
	putFirst(results, func(s *catalog.Scenario) bool { return s.Needs(catalog.Slow) })
	putFirst(results, func(s *catalog.Scenario) bool { return !s.Needs(catalog.OwnStart) })
	queue := make(chan *Result, len(results))
	for _, result := range results {
		queue <- result
	}
	close(queue)

	jobs := min(r.Jobs, len(results))
	if jobs > 0 && r.Client.Simulated() {
		jobs = min(jobs, runtime.NumCPU())
	}
	var (
		group  sync.WaitGroup
		scenes scenes
	)
	for range jobs {
		group.Go(func() {
			lane := r.Client.NewLane()
			for result := range queue {
				if result.Reason = scenes.hopeless(result.Scenario); result.Reason != "" {
					result.Verdict = catalog.Inconclusive
					r.finish(result)
					continue
				}
				result.Reason = endedEarly
				r.judge(ctx, result, func(random *rand.ChaCha8, _ bool) attempt { return onLane(ctx, lane, result.Scenario, random) })
				scenes.note(result)
			}
			if err := lane.Close(); err != nil {
				r.abort(fmt.Errorf("the game's files were not left as they were found: %w", err))
			}
		})
	}
	group.Wait()
}

func onLane(ctx context.Context, lane *subject.Lane, s *catalog.Scenario, random *rand.ChaCha8) attempt {
	const shownDatagrams = 24 // a probe takes three
	stage, err := lane.Begin(ctx, s, random)
	if err != nil {
		return attempt{outcome: err}
	}
	a := runSteps(s, func(sc *godog.ScenarioContext) { clientsteps.Register(sc, stage, s) })
	a.secret = stage.Secret
	return a.end(lane.End, shownDatagrams)
}

// scenes remembers how first steps have fared. A game that cannot get into the scene of most scenarios would otherwise
// be started three times for each of them.
type scenes struct {
	mutex    sync.Mutex
	failures map[string]int // by the step's text; far below 0 once it has held
}

func (s *scenes) note(result *Result) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.failures == nil {
		s.failures = map[string]int{}
	}
	first := &result.Scenario.Steps[0]
	switch {
	case result.Step == first && first.SetUp && result.Verdict == catalog.Fail:
		s.failures[first.Text]++
	case result.Step != first && result.Verdict != catalog.Skipped:
		s.failures[first.Text] = -1 << 20
	}
}

// hopeless returns why the scenario is not worth an attempt, or "".
func (s *scenes) hopeless(scenario *catalog.Scenario) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.failures[scenario.Steps[0].Text] >= confirmations {
		return "not tried, since its first step has failed in three other scenarios and held in none"
	}
	return ""
}
