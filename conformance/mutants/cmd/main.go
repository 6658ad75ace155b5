// Command cmd runs the suite against its faults and lawful variants. See docs/mutants.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/mutants"
)

type flags struct {
	Patterns []catalog.Pattern `arg:"" optional:"" help:"Globs over rules, feature folders and files, variants' names and data files, such as 'join.*', relay or lawful (default: all)."`
	Sample   uint              `placeholder:"N" help:"Run only so many of them, chosen by the seed."`
	Seed     uint64            `default:"1" help:"Seed of the sample and of conform."`
	UDP      bool              `name:"udp" xor:"way" help:"Mutate only relay or refclient, and judge it over UDP by --exec."`
	Adapter  bool              `xor:"way" help:"As --udp, but judge refclient by --adapter."`
	Slow     bool              `help:"Over UDP, also run the scenarios that wait for over 20 s."`
	Timeout  time.Duration     `default:"20m" help:"How long conform may take for one mutant."`
	Verbose  bool              `short:"v" help:"Also show the scenario and step that killed each fault."`
	Root     string            `type:"existingdir" default:"." help:"The module's root."`
}

func main() {
	var f flags
	parsed := kong.Parse(&f, kong.Name("mutants"), kong.Description("Checks that each fault fails its rule, and that no lawful variant fails any."))
	parsed.FatalIfErrorf(f.run())
}

func (f *flags) run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	suite, err := catalog.Load(os.DirFS(filepath.Join(f.Root, "features")))
	if err != nil {
		return err
	}
	all, err := mutants.Load(os.DirFS(filepath.Join(f.Root, "conformance", "mutants")), suite)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return fmt.Errorf("%s has no conformance/mutants; run this in the module's root, or give --root", f.Root)
	}
	unguarded := f.unguarded(suite, all)
	chosen, err := f.choose(all)
	if err != nil {
		return errors.Join(err, unguarded)
	}
	work, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	bench := &mutants.Bench{Root: f.Root, Work: work, Suite: suite, Way: f.way(), Slow: f.Slow, Seed: f.Seed, Timeout: f.Timeout}
	if err := control(ctx, bench, chosen); err != nil {
		return err
	}
	return errors.Join(f.try(ctx, bench, chosen), unguarded)
}

func (f *flags) way() mutants.Way {
	switch {
	case f.Adapter:
		return mutants.Adapter
	case f.UDP:
		return mutants.Exec
	}
	return mutants.Simulated
}

func (f *flags) choose(all []*mutants.Mutant) ([]*mutants.Mutant, error) {
	for _, pattern := range f.Patterns {
		if !slices.ContainsFunc(all, func(m *mutants.Mutant) bool { return m.Matches(pattern) }) {
			return nil, fmt.Errorf("%q matches nothing in conformance/mutants", pattern)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(m *mutants.Mutant) bool {
		return len(f.Patterns) > 0 && !slices.ContainsFunc(f.Patterns, m.Matches)
	})
	for random := rand.New(rand.NewPCG(f.Seed, 0)); f.Sample > 0 && uint(len(chosen)) > f.Sample; {
		out := random.IntN(len(chosen))
		chosen = slices.Delete(chosen, out, out+1)
	}
	return chosen, nil
}

// unguarded complains of the chosen required rules that have no fault.
func (f *flags) unguarded(suite *catalog.Catalog, all []*mutants.Mutant) error {
	var names []string
	for _, rule := range mutants.Unguarded(suite, all) {
		if len(f.Patterns) == 0 || slices.ContainsFunc(f.Patterns, func(p catalog.Pattern) bool { return p.Matches(rule.Scenarios[0]) }) {
			names = append(names, rule.Name)
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("these required rules have no fault: %s", strings.Join(names, " "))
}

// control runs the faults' rules on the unchanged code.
func control(ctx context.Context, bench *mutants.Bench, chosen []*mutants.Mutant) error {
	rules := map[catalog.Subject][]string{}
	for _, m := range chosen {
		if !m.Lawful() && bench.Reaches(m) {
			rules[m.Subject] = append(rules[m.Subject], m.Name)
		}
	}
	for subject, names := range rules {
		if err := bench.Control(ctx, subject, names); err != nil {
			return err
		}
	}
	return nil
}

func (f *flags) try(ctx context.Context, bench *mutants.Bench, chosen []*mutants.Mutant) error {
	var (
		counts     = map[mutants.Outcome]int{}
		complaints []error
	)
	for _, m := range chosen {
		began := time.Now()
		result := bench.Try(ctx, m)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		counts[result.Outcome]++
		fmt.Printf("%-8s %5.1f s  %s\n", result.Outcome, time.Since(began).Seconds(), m)
		if result.Detail != "" && (f.Verbose || result.Outcome != mutants.Killed) {
			fmt.Println("    " + strings.ReplaceAll(strings.TrimSpace(result.Detail), "\n", "\n    "))
		}
		// In the simulation nothing is out of reach, so a skip there would hide a survivor.
		if !result.Outcome.Good() || result.Outcome == mutants.OutOfReach && bench.Way == mutants.Simulated {
			complaints = append(complaints, fmt.Errorf("%s %s", result.Outcome, m))
		}
	}
	var summary []string
	for _, outcome := range mutants.Outcomes {
		summary = append(summary, fmt.Sprint(counts[outcome], " ", strings.ToLower(string(outcome))))
	}
	fmt.Println(strings.Join(summary, ", "))
	if counts[mutants.OutOfReach] == len(chosen) {
		return errors.New("nothing was judged; leave out --udp, or try --slow or --adapter")
	}
	return errors.Join(complaints...)
}
