package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/term"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
)

// judging holds the flags of every command that gives verdicts.
type judging struct {
	Only       []catalog.Pattern `placeholder:"PATTERN" help:"Run only these: globs over rule names, scenario ids, and feature folders and files."`
	Require    []catalog.Pattern `placeholder:"PATTERN" help:"Give no verdict (exit 2) if one of these is skipped."`
	Slow       bool              `help:"Also run the scenarios that wait for over 20 s. For a relay that takes about 11 minutes."`
	Strict     bool              `help:"Let advisory scenarios count too."`
	Jobs       int               `default:"${jobs}" placeholder:"N" help:"Scenarios at once (default: ${default})."`
	Seed       *uint64           `placeholder:"N" help:"Seed of secrets, ids and payloads (default: a new one)."`
	Known      string            `placeholder:"FILE|NAME" help:"Failures to expect: a file, or a built-in list: python-relay, c-runtime."`
	WriteKnown string            `placeholder:"FILE" help:"Write this run's failures as a list for --known, or bring that list up to date."`
	Pcap       string            `placeholder:"DIR" help:"Save the datagrams of each failure there, as a capture for Wireshark."`
	reportFiles
}

func (j *judging) Validate() error {
	if j.Jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	return checkOutputs(j.JSON, j.JUnit, j.HTML, j.WriteKnown)
}

// judge runs scenarios against the subject that open returns. words are the command line up to the common flags.
func (j *judging) judge(s *session, words []string, scenarios []*catalog.Scenario, open func() (run.Subjects, error)) error {
	if j.Seed == nil {
		j.Seed = new(uint64(rand.Uint32()))
	}
	r := &report.Report{Seed: *j.Seed, Strict: j.Strict, Require: j.Require, Rerun: j.rerun(words), Began: time.Now()}
	r.Err = j.fill(s, r, scenarios, open)
	r.Took = time.Since(r.Began)
	if j.Pcap != "" {
		r.Err = errors.Join(r.Err, r.SaveCaptures(j.Pcap))
	}
	s.status, _ = r.Status()

	written := j.write(r)
	if len(r.Results) > 0 {
		r.WriteText(os.Stdout)
	}
	return errors.Join(r.Err, written)
}

func (j *judging) fill(s *session, r *report.Report, scenarios []*catalog.Scenario, open func() (run.Subjects, error)) error {
	scenarios, err := j.choose(scenarios)
	if err != nil {
		return err
	}
	options := run.Options{Slow: j.Slow, Jobs: j.Jobs, Seed: *j.Seed}
	if j.Known != "" {
		if options.Known, err = run.LoadKnown(j.Known, s.suite.Scenarios()); err != nil {
			return err
		}
	}
	var knownFile *run.KnownFile
	if j.WriteKnown != "" {
		if knownFile, err = run.OpenKnownFile(j.WriteKnown, s.suite.Scenarios()); err != nil {
			return err
		}
	}
	if j.Pcap != "" {
		if err = os.MkdirAll(j.Pcap, 0o777); err != nil {
			return fmt.Errorf("--pcap takes a folder: %w", err)
		}
	}
	subjects, err := open()
	if err != nil {
		return err
	}
	relay := subjects.Relay
	if relay != nil && relay.OneAddress() {
		fmt.Fprintln(os.Stderr, "The relay sees one address, so scenarios take turns within its budget of joins. That takes some minutes.")
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		progress := report.StartProgress(os.Stderr, len(scenarios))
		defer progress.Stop()
		options.Progress = progress.Add
	}
	if r.Results, err = run.Run(s.ctx, subjects, scenarios, options); relay != nil {
		relay.Close()
		r.Subject, r.Notes = relay.Name, relay.Notes()
	} else {
		r.Subject = subjects.Client.Name
	}
	if err != nil || knownFile == nil {
		return err
	}
	return knownFile.Update(r.Results)
}

func (j *judging) choose(scenarios []*catalog.Scenario) (_ []*catalog.Scenario, err error) {
	if len(j.Only) > 0 {
		if scenarios, err = catalog.Select(scenarios, j.Only); err != nil {
			return nil, fmt.Errorf("--only %w", err)
		}
	}
	if _, err = catalog.Select(scenarios, j.Require); err != nil {
		return nil, fmt.Errorf("--require %w", err)
	}
	return scenarios, nil
}

func (j *judging) rerun(words []string) func(*catalog.Scenario) string {
	return func(s *catalog.Scenario) string {
		command := slices.Concat(program(), words, []string{"--only", s.ID, "--seed", strconv.FormatUint(*j.Seed, 10)})
		if j.Slow && s.Needs(catalog.Slow) {
			command = append(command, "--slow")
		}
		if s.Rule.Level() == catalog.Advisory {
			command = append(command, "--strict")
		}
		return shellescape.QuoteCommand(command)
	}
}

// program is how the user started conform. `go run` leaves a path in its build folder, which is no use to anyone.
func program() []string {
	if strings.Contains(os.Args[0], "go-build") {
		return []string{"go", "run", "./cmd/conform"}
	}
	return []string{os.Args[0]}
}
