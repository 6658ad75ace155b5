package mutants

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"example.com/coopspec/conformance/catalog"
)

// Way is how conform reaches a mutant.
type Way string

// The ways. Over UDP only the subject's program is mutated.
const (
	Simulated Way = "simulated"
	Exec      Way = "exec"
	Adapter   Way = "adapter" // for a relay, the same as Exec
)

// Bench builds and judges one mutant at a time.
type Bench struct {
	Root    string // of the module
	Work    string // a folder for programs and reports
	Suite   *catalog.Catalog
	Way     Way
	Slow    bool
	Seed    uint64
	Timeout time.Duration // for one run of conform

	conform string // not mutated
}

// Reaches reports whether the mutant's subject can be judged this way.
func (b *Bench) Reaches(m *Mutant) bool { return b.Way == Simulated || m.Subject != catalog.Codec }

// Try builds the mutant and runs its rules.
func (b *Bench) Try(ctx context.Context, m *Mutant) Result {
	if !b.Reaches(m) {
		return Result{OutOfReach, "a codec is judged only in the simulation"}
	}
	changed, err := m.Apply(os.DirFS(b.Root))
	if err != nil {
		return Result{Broken, err.Error()}
	}
	scenarios, err := b.run(ctx, m.Subject, changed, m.Rules(b.Suite))
	switch {
	case err != nil:
		return Result{Broken, err.Error()}
	case m.Lawful():
		return weighVariant(scenarios)
	}
	return weighFault(scenarios)
}

// Control runs rules on the unchanged code. A rule that fails there would seem to kill every fault.
func (b *Bench) Control(ctx context.Context, subject catalog.Subject, rules []string) error {
	scenarios, err := b.run(ctx, subject, map[string]string{}, rules)
	if err != nil {
		return err
	}
	if result := weighVariant(scenarios); !result.Outcome.Good() {
		return fmt.Errorf("the unchanged code does not pass: %s", result.Detail)
	}
	return nil
}

func (b *Bench) run(ctx context.Context, subject catalog.Subject, changed map[string]string, rules []string) ([]scenario, error) {
	only := strings.Join(rules, ",")
	flags := []string{"--only", only, "--seed", strconv.FormatUint(b.Seed, 10), "--slow=" + strconv.FormatBool(b.Slow), "--json", b.report()}
	if b.Way != Simulated {
		return b.runOverUDP(ctx, subject, changed, flags)
	}
	folder, words := "cmd/conform", append([]string{"self"}, flags...)
	if subject == catalog.Codec {
		folder, words = "conformance/mutants/codecs", []string{b.report(), only}
	}
	program, err := b.build(ctx, folder, changed)
	if err != nil {
		return nil, err
	}
	return b.judge(ctx, program, words)
}

func (b *Bench) report() string { return filepath.Join(b.Work, "report.json") }

func (b *Bench) runOverUDP(ctx context.Context, subject catalog.Subject, changed map[string]string, flags []string) ([]scenario, error) {
	if b.conform == "" {
		var err error
		if b.conform, err = b.build(ctx, "cmd/conform", nil); err != nil {
			return nil, err
		}
	}
	folder, command, flag, arguments := "cmd/relay", "relay", "--exec", " --host 127.0.0.1 --port {port}"
	if subject == catalog.Client {
		folder, command, arguments = "cmd/refclient", "client", " --headless --profile {dir}"
		if b.Way == Adapter {
			flag, arguments = "--adapter", " adapter"
		}
	}
	crashes := filepath.Join(b.Work, "crashes")
	if err := os.WriteFile(crashes, nil, 0o666); err != nil {
		return nil, err
	}
	changed[folder+"/crashes.go"] = fmt.Sprintf(noteCrashes, crashes)
	program, err := b.build(ctx, folder, changed)
	if err != nil {
		return nil, err
	}
	scenarios, err := b.judge(ctx, b.conform, append([]string{command, flag, shellescape.Quote(program) + arguments}, flags...))
	if crash, _ := os.ReadFile(crashes); len(crash) > 0 {
		return nil, fmt.Errorf("it crashed: %.600s", crash)
	}
	return scenarios, err
}

// noteCrashes is added to a subject's program, since from outside a panic looks like any other failure.
const noteCrashes = `package main

import (
	"os"
	"runtime/debug"
)

func init() {
	file, _ := os.OpenFile(%q, os.O_WRONLY|os.O_APPEND, 0)
	debug.SetCrashOutput(file, debug.CrashOptions{})
}
`

// build makes the program in a folder with some files changed, and returns its path.
func (b *Bench) build(ctx context.Context, folder string, changed map[string]string) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, text := range changed {
		copied := filepath.Join(b.Work, strings.ReplaceAll(file, "/", "_"))
		overlay.Replace[filepath.Join(b.Root, file)] = copied
		if err := os.WriteFile(copied, []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	listing, _ := json.Marshal(overlay) // strings always encode
	overlayFile, program := filepath.Join(b.Work, "overlay.json"), filepath.Join(b.Work, filepath.Base(folder))
	if err := os.WriteFile(overlayFile, listing, 0o666); err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	// Every package that imports a changed one is compiled again, so none of ours is inlined or given debug data.
	build := exec.CommandContext(ctx, "go", "build", "-overlay", overlayFile, "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags=./...=-l -dwarf=false", "-o", program, "./"+folder)
	build.Dir, build.Env = b.Root, append(os.Environ(), "GOGC=400")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("it does not build (%w): %s", err, output)
	}
	return program, nil
}

// judge runs conform, and believes its report only if the run came to its end.
func (b *Bench) judge(ctx context.Context, conform string, words []string) ([]scenario, error) {
	const timeToStopSubjects = 5 * time.Second
	if err := os.RemoveAll(b.report()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, b.Timeout, fmt.Errorf("no verdict after %v", b.Timeout))
	defer cancel()
	command := exec.CommandContext(ctx, conform, words...)
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, timeToStopSubjects
	output, ended := command.CombinedOutput()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var report struct {
		Error     string
		Scenarios []scenario
	}
	if text, _ := os.ReadFile(b.report()); json.Unmarshal(text, &report) != nil {
		return nil, fmt.Errorf("conform wrote no report (%w): %.600s", ended, output)
	}
	if report.Error != "" {
		return nil, errors.New(report.Error)
	}
	return report.Scenarios, nil
}
