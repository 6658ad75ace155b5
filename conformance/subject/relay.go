// Package subject reaches the thing under test: built in, started from a command, or already running.
package subject

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/trace"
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
	only      netip.Addr // the tester's one address, if it has no more
	roundTrip time.Duration
	salt      uint64 // keeps a seed from naming the same rooms twice on one running relay

	mutex     sync.Mutex
	common    instance // nil when each scenario has its own
	addresses peer.Addresses
	turns     *peer.Stage // of the scenarios that take turns
	freeTurns func()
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
	r.dropTurns()
	if r.common != nil {
		r.noteEnd()
		r.common.Stop()
	}
}

func (r *Relay) dropTurns() {
	if r.turns != nil {
		r.turns.Close()
		r.freeTurns()
		r.turns = nil
	}
}

func (r *Relay) noteEnd() (ended bool) {
	how := r.common.Ended()
	if how != nil && len(r.notes) == 0 {
		r.notes = append(r.notes, "The relay that scenarios share died during the run, and was started again: "+how.Error())
	}
	return how != nil
}

// Loan is a stage lent to one attempt.
type Loan struct {
	Stage *peer.Stage

	relay    *Relay
	instance instance
	alone    bool // no other scenario uses the instance meanwhile
	free     func()
}

// Lend begins an attempt. A retry gets a relay to itself where it can, so that no other scenario is the cause.
func (r *Relay) Lend(ctx context.Context, s *catalog.Scenario, random *rand.ChaCha8, retry bool) (*Loan, error) {
	if r.salt != 0 {
		random = seeded(random.Uint64() ^ r.salt)
	}
	loan := &Loan{relay: r}
	var err error
	switch {
	case r.TakesTurns(s):
		err = r.lendTurn(ctx, loan, random)
	case r.start != nil && (r.common == nil || retry || r.OneAddress() || s.Needs(catalog.Flood, catalog.OwnRelay)):
		err = r.lendOwn(ctx, loan, random)
	default:
		if loan.instance, err = r.revive(ctx, nil); err == nil {
			loan.Stage, loan.free = r.newStage(loan.instance, peer.Config{Addresses: &r.addresses, Random: random})
		}
	}
	if err != nil {
		return nil, err
	}
	loan.Stage.Begin(ctx)
	return loan, nil
}

func (r *Relay) newStage(on instance, config peer.Config) (*peer.Stage, func()) {
	network, free := on.Network()
	config.Network, config.Relay, config.RoundTrip = network, on.Address(), r.roundTrip
	return peer.NewStage(config), free
}

func (r *Relay) lendOwn(ctx context.Context, loan *Loan, random *rand.ChaCha8) error {
	own, err := r.start(ctx)
	if err != nil {
		return catalog.Undecided("a second copy of the relay, for this scenario alone, did not start: " + err.Error())
	}
	stage, free := r.newStage(own, peer.Config{Addresses: &peer.Addresses{Only: r.only}, Random: random, Control: own})
	loan.Stage, loan.instance, loan.alone = stage, own, true
	loan.free = func() {
		free()
		own.Stop()
	}
	return nil
}

func (r *Relay) lendTurn(ctx context.Context, loan *Loan, random *rand.ChaCha8) (err error) {
	if loan.instance, err = r.revive(ctx, nil); err != nil {
		return err
	}
	if r.turns == nil {
		r.turns, r.freeTurns = r.newStage(loan.instance, peer.Config{Addresses: &r.addresses, Random: random, Lends: true})
	}
	loan.Stage, loan.alone, loan.free = r.turns, true, func() {}
	return nil
}

// revive returns the common relay, after replacing it if it has died or is the one that has stopped answering.
func (r *Relay) revive(ctx context.Context, hung instance) (instance, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.noteEnd() && r.common != hung {
		return r.common, nil
	}
	r.dropTurns()
	r.common.Stop()
	fresh, err := r.start(ctx)
	if err != nil {
		return nil, fmt.Errorf("the relay could not be started again: %w", err)
	}
	r.common = fresh
	return fresh, nil
}

// ErrGone is the error of a running relay that no longer answers, which ends the run.
var ErrGone = errors.New("the relay has stopped answering")

// End takes the steps' outcome, returns the attempt's with its datagrams, and frees the stage.
func (l *Loan) End(outcome error) (trace.Recorder, error) {
	defer l.free()
	ctx := l.Stage.Context()
	record, outcome := l.Stage.End(outcome)
	if ctx.Err() != nil {
		return record, ctx.Err()
	}
	ended := l.instance.Ended()
	mismatch, _ := errors.AsType[catalog.Mismatch](outcome)
	switch {
	case ended != nil && l.alone:
		return record, catalog.Mismatch{Expected: "a relay that keeps running", Came: "its end: " + ended.Error(), Unsure: true}
	case ended != nil && outcome != nil:
		return record, catalog.Undecided("the relay that scenarios share died")
	case mismatch.Unsure && l.Stage.Control != nil && l.instance.Overflowed():
		return record, catalog.Undecided(fmt.Sprintf("the relay fell behind, and the system dropped datagrams for it; use fewer --jobs (%v)", mismatch))
	case !errors.Is(outcome, peer.ErrSilent):
		return record, outcome
	}
	silence := l.instance.Answers(ctx)
	switch {
	case silence == nil:
		return record, outcome
	case l.relay.start == nil:
		return record, fmt.Errorf("%w: %w", ErrGone, silence)
	case l.Stage.Control == nil:
		if _, err := l.relay.revive(ctx, l.instance); err != nil {
			return record, err
		}
	}
	if l.alone {
		outcome = catalog.Mismatch{Expected: "a relay that keeps answering", Came: "silence, even for a newcomer's CONNECT", Unsure: true}
	}
	return record, outcome
}
