// Package run schedules scenarios, tries again what the network may have caused, and gives the verdicts.
package run

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/subject"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/secret"
)

const (
	// DefaultJobs is high because most scenarios wait.
	DefaultJobs = 128
	// startGap spreads the starts, so that their CONNECTs do not overflow the relay's socket buffer.
	startGap = 10 * time.Millisecond
)

// Options are the user's choices.
type Options struct {
	Slow bool
	Jobs int
	Seed uint64
	// Known may be nil.
	Known *KnownList
	// Progress, if set, is told each result as it comes, from any goroutine.
	Progress func(Result)
}

// Result is what became of one scenario.
type Result struct {
	Scenario *catalog.Scenario
	Verdict  catalog.Verdict
	Reason   string // empty for a pass
	Attempts int
	Retried  []string // why each attempt but the last was not decisive
	Took     time.Duration

	// From the last attempt, unless it passed.
	Step      *catalog.Step
	Mismatch  catalog.Mismatch
	Datagrams []trace.Line
	Frames    []trace.Frame
	Secret    secret.Secret // of a client's room

	// Listed is the entry of the known list that names the scenario, if any.
	Listed *KnownEntry
}

// Subjects are what is judged. One that no scenario is about may be nil.
type Subjects struct {
	Relay  *subject.Relay
	Client *subject.Client
}

const endedEarly = "the run ended before it"

type runner struct {
	Options
	Subjects
	abort context.CancelCauseFunc
}

// Run judges the subjects by the scenarios, and returns a result for each, in their order. The error says why the run
// ended early; what had no verdict by then is skipped.
func Run(ctx context.Context, subjects Subjects, scenarios []*catalog.Scenario, options Options) ([]Result, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r := &runner{options, subjects, abort}

	results := make([]Result, len(scenarios))
	var games, turns, heavy, others []*Result
	for i, s := range scenarios {
		result := &results[i]
		*result = Result{Scenario: s, Verdict: catalog.Skipped, Reason: endedEarly}
		switch lack := r.lacks(s); {
		case lack != "":
			result.Reason = lack
			r.finish(result)
		case s.Rule.Subject == catalog.Client:
			games = append(games, result)
		case r.Relay.TakesTurns(s):
			turns = append(turns, result)
		case s.Needs(catalog.Heavy):
			heavy = append(heavy, result)
		default:
			others = append(others, result)
		}
	}
	putFirst(others, func(s *catalog.Scenario) bool { return s.Needs(catalog.Slow) })
	putFirst(turns, func(s *catalog.Scenario) bool { return !s.Needs(catalog.Removes) })
	if r.Relay != nil {
		r.schedule(ctx, turns, heavy, others)
	}
	r.scheduleGames(ctx, games)
	return results, context.Cause(ctx)
}

func (r *runner) lacks(s *catalog.Scenario) string {
	var judged interface {
		Lacks(*catalog.Scenario) string
		Simulated() bool
	} = r.Relay
	if s.Rule.Subject == catalog.Client {
		judged = r.Client
	}
	if lack := judged.Lacks(s); lack != "" || r.Slow || judged.Simulated() || !s.Needs(catalog.Slow) {
		return lack
	}
	return "waits for over 20 s; use --slow"
}

func putFirst(results []*Result, first func(*catalog.Scenario) bool) {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(results, func(a, b *Result) int { return cmp.Compare(rank[first(a.Scenario)], rank[first(b.Scenario)]) })
}

// schedule runs three queues side by side: one scenario at a time of those that take turns, a few of the heavy ones,
// and as many of the others as there are jobs left.
func (r *runner) schedule(ctx context.Context, turns, heavy, others []*Result) {
	jobs, gap := r.Jobs, startGap
	if r.Relay.Simulated() {
		jobs, gap = min(jobs, runtime.NumCPU()), 0
	}
	var (
		group sync.WaitGroup
		slots = make(chan struct{}, jobs)
	)
	judge := func(result *Result) {
		r.judge(ctx, result, func(random *rand.ChaCha8, again bool) attempt { return r.onRelay(ctx, result.Scenario, random, again) })
	}
	start := func(work func()) {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			work()
		})
	}
	start(func() { // one job throughout, since the room's members must not be left idle
		for _, result := range turns {
			judge(result)
		}
	})
	group.Go(func() {
		lanes := make(chan struct{}, 2*runtime.NumCPU())
		for _, result := range heavy {
			lanes <- struct{}{}
			start(func() {
				defer func() { <-lanes }()
				judge(result)
			})
		}
	})
	for _, result := range others {
		start(func() { judge(result) })
		if ctx.Err() == nil && result.Scenario.Rule.Subject != catalog.Codec {
			time.Sleep(gap)
		}
	}
	group.Wait()
}

const (
	// confirmations is how often a step must fail before a missing datagram counts against the subject.
	confirmations = 3
	maxAttempts   = 6
)

func confirmationsOf(mismatch catalog.Mismatch) int {
	if mismatch.Lossy {
		return maxAttempts
	}
	return confirmations
}

// judge makes attempts until one is decisive.
func (r *runner) judge(ctx context.Context, result *Result, try func(random *rand.ChaCha8, again bool) attempt) {
	began := time.Now()
	failures := map[int]int{} // by step
	for done := false; !done && ctx.Err() == nil; {
		if result.Attempts++; result.Attempts > 1 {
			result.Retried = append(result.Retried, result.Reason)
		}
		a := r.attempt(result.Scenario, result.Attempts, try)
		if ctx.Err() != nil {
			break
		}
		result.Step, result.Datagrams, result.Frames, result.Secret = a.step, a.datagrams, a.frames, a.secret
		mismatch, mismatched := errors.AsType[catalog.Mismatch](a.outcome)
		_, undecided := errors.AsType[catalog.Undecided](a.outcome)
		_, outOfReach := errors.AsType[catalog.OutOfReach](a.outcome)
		if mismatched {
			failures[a.stepsRun]++
		}
		result.Mismatch, result.Verdict, result.Reason, done = mismatch, catalog.Inconclusive, "", true
		switch {
		case a.outcome == nil:
			result.Verdict = catalog.Pass
			continue
		case outOfReach:
			result.Verdict = catalog.Skipped
		case mismatched && (!mismatch.Unsure || failures[a.stepsRun] >= confirmationsOf(mismatch)):
			result.Verdict = catalog.Fail
		case mismatched || undecided:
			done = result.Attempts == maxAttempts
		default: // conform's own fault, or a subject that is gone
			r.abort(a.outcome)
		}
		result.Reason = a.outcome.Error()
	}
	if result.Attempts > 0 {
		result.Took = time.Since(began)
	}
	r.finish(result)
}

func (r *runner) finish(result *Result) {
	result.Listed = r.Known.entryFor(result.Scenario)
	if result.Listed != nil && result.Verdict == catalog.Fail {
		result.Verdict, result.Reason = catalog.Known, result.Listed.Reason
	}
	if r.Progress != nil {
		r.Progress(*result)
	}
}
