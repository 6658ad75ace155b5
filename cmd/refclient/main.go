// Command refclient is a player in NX2navi co-op rooms that needs no game.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/coopspec/cmd/internal/version"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

type commands struct {
	version.Flag

	Play    playCommand    `cmd:"" default:"withargs" help:"Open the screen, to make or join a room. This is what plain refclient does."`
	Demo    demoCommand    `cmd:"" help:"Play with three scripted friends on this machine. It changes no file."`
	Host    hostCommand    `cmd:"" help:"Run a relay, make a room on it, and show what to tell the friends."`
	Join    joinCommand    `cmd:"" help:"Join a friend's room."`
	Bridge  bridgeCommand  `cmd:"" help:"Give a game a UDP port on this machine that leads to a relay's ws:// or wss:// URL."`
	Doctor  doctorCommand  `cmd:"" help:"Find out whether you can play on a relay, and if not, why."`
	Restore restoreCommand `cmd:"" help:"List the save's copies, and go back to one."`
	Adapter adapterCommand `cmd:"" help:"Take conform's commands as JSON lines."`
}

type adapterCommand struct{}

func (adapterCommand) Run() error { return runAdapter(os.Stdin, os.Stdout) }

func main() {
	parser := kong.Must(&commands{}, kong.Name("refclient"), kong.Description("A player in NX2navi co-op rooms (protocol 2) that needs no game."),
		kong.ExplicitGroups([]kong.Group{{
			Key: "settings", Title: "Settings, which count before the NX2NAVI_ variables and the profile's nx2navi.ini:",
		}}))
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		parser.Errorf("%v\nSee refclient --help.", withoutArgument(err))
		os.Exit(exitUsage)
	}
	if err := command.Run(); err != nil {
		parser.Errorf("%v", err)
		os.Exit(exitFailed)
	}
}

// untilSignal ends when the program is told to. A second signal ends the program at once.
func untilSignal(more ...os.Signal) (context.Context, context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE) // or Go would end the program when the log's reader is gone
	ctx, stop := signal.NotifyContext(context.Background(), append(more, os.Interrupt, syscall.SIGTERM)...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
