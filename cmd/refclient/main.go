// Command refclient is a player in NX2navi co-op rooms that needs no game.
package main

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/profile"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	if slices.Equal(os.Args[1:], []string{"adapter"}) {
		if err := runAdapter(os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, "refclient:", err)
			os.Exit(exitFailed)
		}
		return
	}
	var f flags
	parser := kong.Must(&f, kong.Name("refclient"), kong.Description("A player in NX2navi co-op rooms (protocol 2) that needs no game."),
		kong.ExplicitGroups([]kong.Group{{
			Key: "settings", Title: "Settings, which count before the NX2NAVI_ variables and the profile's nx2navi.ini:",
		}}))
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		parser.Errorf("%v\nSee refclient --help.", withoutArgument(err))
		os.Exit(exitUsage)
	}
	if err := runHeadless(f); err != nil {
		parser.Errorf("%v", err)
		os.Exit(exitFailed)
	}
}

func runHeadless(f flags) (err error) {
	signal.Ignore(syscall.SIGPIPE) // or Go would end the program when the log's reader is gone
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	config := game.Config{Environment: f.over(os.Environ()), Log: os.Stderr}
	if f.Table != "" {
		if config.Table, err = game.ReadTable(f.Table); err != nil {
			return err
		}
	}
	folder, err := profile.Open(f.Profile)
	if err != nil {
		return err
	}
	defer folder.Close()
	config.Profile = folder
	g, err := game.New(config)
	if err != nil {
		return err
	}
	return play(ctx, g)
}

// play runs the game until ctx ends, and then until it has said goodbye.
func play(ctx context.Context, g *game.Game) error {
	network := udp.NewNetwork()
	defer network.Close()
	if err := g.Attach(network, netip.Addr{}); err != nil {
		return fmt.Errorf("cannot open the socket: %w; give coop_port a free port, or 0 for any", err)
	}
	for ctx.Err() == nil {
		network.RunUntil(ctx, g.Exited, time.Hour)
	}
	err := g.Exit()
	network.RunUntil(context.WithoutCancel(ctx), g.Exited, game.Goodbye)
	return err
}
