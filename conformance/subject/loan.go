package subject

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/trace"
)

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
	case r.TakesTurns(s), r.start == nil && !retry && !s.Needs(catalog.OwnNetwork, catalog.Networks, catalog.Slow):
		err = r.lendUsedRoom(ctx, loan, random)
	case r.start != nil && (r.common == nil || retry || r.OneAddress() || s.Needs(catalog.Flood, catalog.OwnRelay)):
		err = r.lendOwn(ctx, loan, random)
	default:
		if loan.instance, err = r.revive(ctx); err == nil {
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

func (r *Relay) lendUsedRoom(ctx context.Context, loan *Loan, random *rand.ChaCha8) (err error) {
	if loan.instance, err = r.revive(ctx); err != nil {
		return err
	}
	l := r.lenders.take(r.OneAddress())
	if l == nil {
		l = &lender{}
		l.Stage, l.free = r.newStage(loan.instance, peer.Config{Addresses: &r.addresses, Random: random, Lends: true})
	}
	loan.Stage, loan.alone, loan.free = l.Stage, r.OneAddress(), func() { r.lenders.putBack(l) }
	return nil
}

// ErrGone is the error of a running relay that no longer answers, which ends the run.
var ErrGone = errors.New("the relay has stopped answering")

// End takes the steps' outcome, returns the attempt's with its datagrams, and frees the stage.
func (l *Loan) End(outcome error) (trace.Recorder, error) {
	ctx := l.Stage.Context()
	record, outcome := l.Stage.End(outcome)
	if ctx.Err() == nil {
		outcome = l.weigh(ctx, outcome)
	}
	l.free()
	if ctx.Err() != nil {
		return record, ctx.Err()
	}
	return record, outcome
}

// weigh corrects an outcome by what is known of the relay from outside the protocol.
func (l *Loan) weigh(ctx context.Context, outcome error) error {
	ended := l.instance.Ended()
	mismatch, mismatched := errors.AsType[catalog.Mismatch](outcome)
	switch {
	case lostConnection(l.Stage.Network) && !errors.Is(outcome, peer.ErrSilent):
		return catalog.Undecided("a player's WebSocket connection broke off or fell behind")
	case ended != nil && l.alone:
		return catalog.Mismatch{Expected: "a relay that keeps running", Came: "its end: " + ended.Error(), Unsure: true}
	case ended != nil && outcome != nil:
		return catalog.Undecided("the relay that scenarios share died")
	case mismatch.Unsure && l.Stage.Control != nil && l.instance.Overflowed():
		return catalog.Undecided(fmt.Sprintf("the relay fell behind, and the system dropped datagrams for it; use fewer --jobs (%v)", mismatch))
	case mismatched && l.Stage.Lends && !l.alone:
		return catalog.Undecided(fmt.Sprintf("an earlier scenario in this room may be the cause (%v)", mismatch))
	case !errors.Is(outcome, peer.ErrSilent):
		return outcome
	}
	silence := l.instance.Answers(ctx)
	switch {
	case silence == nil:
		return outcome
	case l.relay.start == nil:
		return fmt.Errorf("%w: %w", ErrGone, silence)
	case l.Stage.Control == nil:
		l.relay.hung.Store(l.instance, true)
	}
	if l.alone {
		outcome = catalog.Mismatch{Expected: "a relay that keeps answering", Came: "silence, even for a newcomer's CONNECT", Unsure: true}
	}
	return outcome
}
