// Command conform runs the rules of the NX2navi co-op protocol against an implementation.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/coopspec/cmd/internal/version"
	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/features"
)

type commands struct {
	version.Flag

	Self      selfCommand      `cmd:"" help:"Run every feature against the built-in reference."`
	Relay     relayCommand     `cmd:"" help:"Judge a relay over UDP: one that is running, or one that conform starts."`
	Client    clientCommand    `cmd:"" set:"jobs=1" help:"Judge a game or any other client over UDP, as its relay and all other members."`
	Load      loadCommand      `cmd:"" help:"Drive a relay that conform starts with real rooms, and measure it."`
	Impair    impairCommand    `cmd:"" help:"Be a bad network between clients and a relay: a UDP proxy that delays, loses, repeats and reorders."`
	Capture   captureCommand   `cmd:"" help:"Read a packet capture: each room's story, why players were disconnected, and which rules are broken."`
	Dissector dissectorCommand `cmd:"" help:"Write a Wireshark dissector for the protocol, in Lua."`
	Rules     rulesCommand     `cmd:"" help:"List the rules, or show one with its scenarios and its part of the manual."`
	Report    reportCommand    `cmd:"" help:"Set the JSON reports of several implementations side by side."`
	Vectors   vectorsCommand   `cmd:"" help:"Write the language-neutral byte vectors into a folder."`
}

// session is what every command gets, and where it leaves its exit status.
type session struct {
	ctx    context.Context
	suite  *catalog.Catalog
	status report.Status
}

func main() { os.Exit(int(execute(os.Args[1:]))) }

func execute(args []string) report.Status {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	parser := kong.Must(&commands{}, kong.Name("conform"),
		kong.Vars{"jobs": strconv.Itoa(run.DefaultJobs), "wait": defaultWait.String()},
		kong.Description("Runs the rules of the NX2navi co-op protocol against an implementation.\n\n"+
			"Exit status: 0 it conforms, 1 a required scenario failed, 2 conform could not judge."))
	s := &session{ctx: ctx}

	if len(args) == 0 {
		parser.Exit = func(int) { os.Exit(int(report.CannotJudge)) }
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		err = fmt.Errorf("%w\nSee conform --help", err)
		reportUsageError(args, err)
	} else if s.suite, err = catalog.Load(features.Files); err == nil {
		err = parsed.Run(s)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "conform: %v\n", err)
		return report.CannotJudge
	}
	return s.status
}
