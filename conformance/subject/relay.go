// Package subject reaches the thing under test: built in, started from a command, or already running.
package subject

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/reference/node"
)

// instance is one run of a relay.
type instance interface {
	peer.Control
	Address() netip.AddrPort
	// Network returns a network from which it can be reached, and what frees that.
	Network() (node.Network, func())
	// Ended returns how it has ended by itself, or nil.
	Ended() error
	// Overflowed reports whether the system is known to have dropped datagrams for it, since it started.
	Overflowed() bool
	// Answers probes it.
	Answers(ctx context.Context) error
	Stop()
}

// Relay is a relay under test. It is safe for concurrent use, except that scenarios that take turns must do so.
type Relay struct {
	// Name says in a report what was judged.
	Name string

	start     func(context.Context) (instance, error) // nil for a relay that someone else runs
	simulated bool
	webSocket bool
	only      netip.Addr // the tester's one address, if it has no more
	roundTrip time.Duration
	salt      uint64 // keeps a seed from naming the same rooms twice on one running relay

	mutex     sync.Mutex
	common    instance // nil when each scenario has its own
	addresses peer.Addresses
	lenders   lenders
	hung      sync.Map // instances
	notes     []string
}

// Simulated reports whether time is virtual, so that nothing is slow.
func (r *Relay) Simulated() bool { return r.simulated }

// OneAddress reports whether all players share one address.
func (r *Relay) OneAddress() bool { return r.only.IsValid() }

// Lacks returns why the scenario cannot run against this relay and what would make it run, or "".
func (r *Relay) Lacks(s *catalog.Scenario) string {
	const spare = "on loopback, without --one-address, on a system with spare loopback addresses (Linux, Windows)"
	switch {
	case r.webSocket && lacksOverWebSocket(s) != "":
		return lacksOverWebSocket(s)
	case s.Needs(catalog.Simulated) && !r.simulated:
		return "needs what only the simulated network has; `conform self` runs it on the built-in relay"
	case s.Needs(catalog.Flood) && r.start == nil:
		return "floods only a relay that conform started itself; use --exec"
	case s.Needs(catalog.OwnRelay) && r.start == nil:
		return "needs to restart the relay or read its log; use --exec"
	case s.Needs(catalog.Networks) && r.OneAddress():
		return "needs several source addresses; judge the relay " + spare
	case s.Needs(catalog.OwnNetwork) && r.OneAddress() && r.start == nil:
		return "needs a network's whole budget of joins or rooms; use --exec, or judge the relay " + spare
	}
	return ""
}

// TakesTurns reports whether the scenario must run after the others of its kind, one at a time.
func (r *Relay) TakesTurns(s *catalog.Scenario) bool {
	return s.Rule.Subject == catalog.Relay && r.OneAddress() && !s.Needs(catalog.OwnNetwork, catalog.OwnRelay, catalog.Flood)
}

// Notes returns what happened to the relay outside any one scenario.
func (r *Relay) Notes() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.notes
}

// Close stops what conform started, and leaves a running relay's rooms.
func (r *Relay) Close() {
	r.lenders.closeAll()
	if r.common != nil {
		r.noteEnd()
		r.common.Stop()
	}
}

func (r *Relay) noteEnd() (ended bool) {
	how := r.common.Ended()
	if how != nil && len(r.notes) == 0 {
		r.notes = append(r.notes, "The relay that scenarios share died during the run: "+how.Error())
	}
	return how != nil
}

// revive returns the common relay, after replacing it if it has died or stopped answering.
func (r *Relay) revive(ctx context.Context) (instance, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, hung := r.hung.Load(r.common); !r.noteEnd() && !hung {
		return r.common, nil
	}
	r.lenders.closeAll()
	r.common.Stop()
	fresh, err := r.start(ctx)
	if err != nil {
		return nil, fmt.Errorf("the relay could not be started again: %w", err)
	}
	r.common = fresh
	return fresh, nil
}
