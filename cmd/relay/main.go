// Command relay forwards the datagrams of NX2navi co-op rooms.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/coopspec/relay/server"
)

const (
	exitCannotListen = 1
	exitUsage        = 2
)

// fitRuntime keeps the relay small, unless Go's own variables say otherwise. Forwarding allocates nothing, so even
// early collections are rare. It runs on one core, and each further one in use costs memory and time at each wake.
func fitRuntime() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
}

func main() {
	var f flags
	parser := kong.Must(&f, kong.Name("relay"), kong.Description("A relay for NX2navi co-op rooms (protocol 2)."), defaults, groups)
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		parser.Errorf("%v\nSee relay --help.", err)
		os.Exit(exitUsage)
	}
	fitRuntime()
	if err := serve(f); err != nil {
		remedy := "Choose a free port with --port, and an address of this machine with --host."
		if errors.Is(err, server.ErrMetrics) {
			remedy = "Give --metrics an address of this machine and a free port, such as 127.0.0.1:9468."
		}
		if errors.Is(err, server.ErrWebSocket) {
			remedy = "Give --ws an address of this machine and a free port, such as 127.0.0.1:24681."
		}
		parser.Errorf("%v\n%s", err, remedy)
		os.Exit(exitCannotListen)
	}
}

func serve(f flags) error {
	signal.Ignore(syscall.SIGPIPE) // or Go would end the program when the log's reader is gone
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	hosts, err := net.DefaultResolver.LookupNetIP(ctx, "ip", f.Host)
	if err != nil {
		return fmt.Errorf("cannot listen on %q: %w", f.Host, err)
	}
	s, err := server.Listen(f.config(hosts[0].Unmap()))
	if err != nil {
		return err
	}
	s.Serve(ctx)
	return nil
}
