// Package relaysteps defines the steps of features/relay, in terms of the scripted players of package peer.
package relaysteps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/node"
)

// Parts of step patterns.
const (
	name     = steps.Name
	names    = steps.Names
	number   = `(\d+)`
	numbers  = `(\d+(?:(?:, | and )\d+)*)`
	duration = `(\d+ min(?: \d+ s)?|[\d.]+ s)`
)

// world is what one attempt's steps remember.
type world struct {
	*peer.Stage
	home   *peer.Site
	cast   []*peer.Player   // the named players, in order of appearance
	room   *peer.Room       // "the room": the first that the scenario names
	others [][]*peer.Player // "those rooms"

	asked      map[*peer.Player]*asking
	crowd      []*peer.Attempt // "each of them"
	joinClocks map[*peer.Site]joinClock
	waited     time.Duration // as the steps said to

	// Since the latest When began.
	since     int // in the inbox
	sinceTime node.Time
	changedAt node.Time        // when the datagram went out that changed the roster
	sent      []*peer.Exchange // "it", "each message", "them"
	flow      *peer.Flow       // "they"
}

// Register defines the steps for one attempt on the stage.
func Register(sc *godog.ScenarioContext, stage *peer.Stage) {
	w := &world{Stage: stage, home: stage.NewSite(), asked: map[*peer.Player]*asking{}, joinClocks: map[*peer.Site]joinClock{}}
	var previous messages.PickleStepType
	sc.StepContext().Before(func(ctx context.Context, step *godog.Step) (context.Context, error) {
		if step.Type == messages.PickleStepType_ACTION && previous != step.Type {
			w.since, w.sinceTime, w.sent = len(w.Inbox), w.Now(), nil
		}
		previous = step.Type
		return ctx, nil
	})
	for _, define := range []func(*godog.ScenarioContext){
		w.defineRooms, w.defineAsking, w.defineAnswers, w.defineNetworks, w.defineRosters, w.defineRosterTiming,
		w.defineMessages, w.defineGuards, w.defineStrangers, w.defineRemoval, w.defineTime, w.defineFlows,
		w.defineThroughput, w.defineRunning,
	} {
		define(sc)
	}
}

// player returns the player of this name, who is new on the scenario's network at first mention.
func (w *world) player(name string) *peer.Player { return w.playerOn(name, w.home) }

func (w *world) playerOn(name string, site *peer.Site) *peer.Player {
	if i := slices.IndexFunc(w.cast, func(p *peer.Player) bool { return p.Name == name }); i >= 0 {
		return w.cast[i]
	}
	p := w.NewPlayer(name, site)
	w.cast = append(w.cast, p)
	return p
}

func (w *world) players(list string) []*peer.Player {
	var players []*peer.Player
	for _, name := range steps.Split(list) {
		players = append(players, w.player(name))
	}
	return players
}

// membersOf returns the named players that should be in a room.
func (w *world) membersOf(room *peer.Room) []*peer.Player {
	return steps.Filter(w.cast, func(p *peer.Player) bool { return p.Present && p.Seat.Room == room })
}

// speakers returns the named players that are in any room and have not fallen silent.
func (w *world) speakers() []*peer.Player {
	return steps.Filter(w.cast, func(p *peer.Player) bool { return p.Present && !p.Silent() })
}

// recent returns what has arrived since the latest When began.
func (w *world) recent() []*peer.Arrival { return w.Inbox[w.since:] }

// settle proves silence: once a later datagram of each speaker and sender is answered, the relay has handled the
// earlier ones.
func (w *world) settle(senders ...*peer.Player) error {
	for _, p := range senders {
		if !slices.Contains(w.speakers(), p) && !p.Knock() {
			return w.missing(p, "a CHALLENGE for "+p.Name+"'s later CONNECT")
		}
	}
	if err := w.pingAll(w.speakers()); err != nil {
		return err
	}
	w.Linger()
	return nil
}

func (w *world) pingAll(players []*peer.Player) error {
	var pings []*peer.Exchange
	for _, p := range players {
		pings = append(pings, p.NewPing().Quietly().Send())
	}
	if lost := w.Complete(pings...); lost != nil {
		return w.missingPong(lost.From)
	}
	return nil
}

// missingPong is the error for a member whose PING went unanswered. PINGs are how the steps see who is a member and
// prove silence, so if a new member's goes unanswered too, it says nothing about the scenario's own rule.
func (w *world) missingPong(p *peer.Player) error {
	err := w.missing(p, "a PONG for "+p.Name+", who should still be a member")
	if !errors.Is(err, peer.ErrSilent) && !w.PingsWork() {
		return catalog.Undecided("the relay answers no PING rightly, and this scenario needs that to see its own rule; mend forward.ping first")
	}
	return err
}

// missing is the error for a datagram that did not reach p. It shows what came that a game would drop, if anything.
func (w *world) missing(p *peer.Player, expected string) error {
	if flawed := w.lastFlawed(p); flawed != nil {
		return w.Missing(expected, flawed.String())
	}
	return w.Missing(expected, "nothing")
}

func (w *world) lastFlawed(p *peer.Player) *peer.Arrival {
	for _, a := range slices.Backward(w.Inbox) {
		if a.To == p && a.Flaw != "" {
			return a
		}
	}
	return nil
}

func mismatch(expected, cameFormat string, args ...any) error {
	return catalog.Mismatch{Expected: expected, Came: fmt.Sprintf(cameFormat, args...)}
}

// unsure is a mismatch that chance could also explain, such as a datagram lost, doubled or overtaken.
func unsure(expected, cameFormat string, args ...any) error {
	return catalog.Mismatch{Expected: expected, Came: fmt.Sprintf(cameFormat, args...), Unsure: true}
}

func join(players []*peer.Player) string {
	if len(players) == 0 {
		return "nobody"
	}
	names := make([]string, len(players))
	for i, p := range players {
		names[i] = p.Name
	}
	return strings.Join(names, ", ")
}
