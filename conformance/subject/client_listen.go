package subject

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// ListenForGame waits at an address for a game that a person starts, and tells that person what to do.
func ListenForGame(text string, options ClientOptions, person io.Writer) (*Client, error) {
	address, err := netip.ParseAddrPort(text)
	if ip, notIP := netip.ParseAddr(text); notIP == nil {
		address, err = netip.AddrPortFrom(ip, wire.DefaultPort), nil
	}
	if err != nil {
		return nil, fmt.Errorf("--listen %s is no IP address with an optional port; use 127.0.0.1 for a game on this machine, or 0.0.0.0 for one on another", text)
	}
	g := attendedGame{person, options}
	return &Client{
		Name: "a game at " + address.String(), newNetwork: overLoopback, address: address, can: g.Can,
		attended: true, mayChangeSave: options.AllowSaveChanges, startTime: options.Wait,
		newDriver: func(node.Network, *catalog.Scenario, *rand.ChaCha8) (scripted.Driver, func() error, error) {
			return g, func() error { return nil }, nil
		},
	}, nil
}

// attendedGame is a game that only the person at it can reach.
type attendedGame struct {
	person  io.Writer
	options ClientOptions
}

var errAttended = errors.New("only the person at the game can do that")

func (attendedGame) Stop()                                     {}
func (attendedGame) Kill()                                     {}
func (attendedGame) Ended() error                              { return nil }
func (attendedGame) Can(adapter.Capability) bool               { return false }
func (attendedGame) Do(adapter.Command) (adapter.Reply, error) { return adapter.Reply{}, errAttended }
func (attendedGame) Log() string                               { return "" }
func (attendedGame) LastOutput() string                        { return "" }
func (attendedGame) WriteIni(string) error                     { return errAttended }
func (attendedGame) Profile() string                           { return "" }
func (g attendedGame) Tell(request string)                     { fmt.Fprintf(g.person, "\n%s\n\n", request) }

func (g attendedGame) Start(_ context.Context, settings adapter.Settings) error {
	if address := netip.MustParseAddrPort(settings.Relay); address.Addr().IsUnspecified() {
		settings.Relay = fmt.Sprintf("THIS-MACHINE'S-ADDRESS:%d", address.Port())
	}
	settings.Rules = nil // a joiner's do not count
	variables := settings.Variables()
	fmt.Fprint(g.person, "Start the game with these environment variables:\n\n")
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := variables[name]; value != "0" {
			fmt.Fprintf(g.person, "    %s=%s\n", name, value)
		}
	}
	next := "It can stay on its title screen. Nothing that conform sends will change a save."
	if g.options.AllowSaveChanges {
		next = "Use a copy of your profile: this run changes the save for good.\nStay on the title screen until conform asks you to load the save, after the game has entered the room."
	}
	g.Tell(fmt.Sprintf("%s\nWaiting for up to %v; the run then takes some minutes.", next, g.options.Wait))
	return nil
}
