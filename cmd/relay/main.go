// Command relay forwards the datagrams of NX2navi co-op rooms.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
)

const (
	exitCannotListen = 1
	exitUsage        = 2
)

type flags struct {
	Host            string `default:"0.0.0.0" help:"Address or name to listen on; :: serves IPv6 and IPv4."`
	Port            uint16 `default:"${port}" help:"UDP port; 0 takes a free one."`
	MaxRooms        int    `default:"${rooms}" help:"Most open rooms."`
	RoomsPerNetwork int    `default:"${networkRooms}" help:"Most open rooms made from one IPv4 /24 or IPv6 /48."`
	LogAddrs        bool   `help:"Put players' addresses and networks in the log."`
	LogJoins        bool   `help:"Log each join that is charged to a network."`
}

func (f *flags) Validate() error {
	if f.MaxRooms < 1 || f.RoomsPerNetwork < 1 {
		return errors.New("--max-rooms and --rooms-per-network must be 1 or more, or nobody could make a room")
	}
	return nil
}

func main() {
	var f flags
	parser := kong.Must(&f, kong.Name("relay"), kong.Description("A relay for NX2navi co-op rooms (protocol 2)."), kong.Vars{
		"port":         strconv.Itoa(wire.DefaultPort),
		"rooms":        strconv.Itoa(relay.DefaultMaxRooms),
		"networkRooms": strconv.Itoa(relay.DefaultRoomsPerNetwork),
	})
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		parser.Errorf("%v\nSee relay --help.", err)
		os.Exit(exitUsage)
	}
	if err := serve(f); err != nil {
		parser.Errorf("%v\nChoose a free port with --port, and an address of this machine with --host.", err)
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
	s, err := server.Listen(server.Config{
		Address:         netip.AddrPortFrom(hosts[0].Unmap(), f.Port),
		MaxRooms:        f.MaxRooms,
		RoomsPerNetwork: f.RoomsPerNetwork,
		Detail:          server.Detail{Addresses: f.LogAddrs, Joins: f.LogJoins},
		Log:             os.Stdout,
	})
	if err != nil {
		return err
	}
	s.Serve(ctx)
	return nil
}
