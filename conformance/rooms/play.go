package rooms

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/conformance/rooms/ledger"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// The game has one pool, and a flag for each chest. Nobody opens the last chest.
const (
	keys        message.Hash = 1000
	forgedChest message.Hash = 48
)

var declared = func() player.Game {
	table := []message.Row{player.Count(message.Keys, keys, ledger.Limit)}
	for chest := range forgedChest + 1 {
		table = append(table, player.Flag(message.Progress, chest))
	}
	return player.Game{Table: table}
}()

var schema = message.SchemaOf(declared.Version, declared.Table)

// Outcome is what came of a story.
type Outcome struct {
	Breach *ledger.Breach // the first; nil if every promise was kept
	Done   []Step         // those that were possible, up to the breach
	Keys   map[Person]int // of those in the room at the end

	Players, Rests, Checks, Exact int
	Simulated                     time.Duration
}

// room is a story being played.
type room struct {
	*playertest.Room
	ledger  ledger.Ledger
	actors  [Stranger + 1]*actor
	holders map[message.KeyID]*actor
	chests  message.Hash // opened so far
	forger  forger
	outcome Outcome
	// fault, if set, is told of each restart, so that a test can damage the profile.
	fault func(*playertest.Game)
}

// Play plays a story up to its end, or to the first broken promise. The same story has the same outcome.
func Play(story Story) Outcome { return play(story, nil) }

func play(story Story, fault func(*playertest.Game)) Outcome {
	r := &room{Room: must(playertest.NewRoom(declared, story.Seed)), holders: map[message.KeyID]*actor{}, fault: fault}
	r.forger = newForger(r.Secret, story.Seed)
	r.actor(Mira).enter()
	r.rest()
	check(r.Network.Impair(story.Network))
	rested := true
	for _, step := range story.Steps {
		if r.outcome.Breach != nil || !r.do(step) {
			continue
		}
		r.outcome.Done = append(r.outcome.Done, step)
		if rested = step.Haste == 0; rested {
			r.rest()
		} else {
			r.Run(step.Haste)
		}
	}
	if !rested && r.outcome.Breach == nil {
		r.rest()
	}
	return r.sumUp()
}

func (r *room) sumUp() Outcome {
	o := r.outcome
	o.Checks, o.Exact, o.Simulated, o.Keys = r.ledger.Checks, r.ledger.Exact, r.Network.Now().Sub(0), map[Person]int{}
	for _, a := range r.everyone() {
		if a.inside {
			o.Keys[a.who] = a.count()
		}
		if a.who != Stranger {
			o.Players++
		}
	}
	return o
}

func (r *room) everyone() []*actor {
	return slices.DeleteFunc(slices.Clone(r.actors[:]), func(a *actor) bool { return a == nil })
}

func (r *room) note(b *ledger.Breach) {
	if r.outcome.Breach == nil {
		r.outcome.Breach = b
	}
}

// rest ends all mischief, has everyone accept everyone, and lets the ledger check the settled room.
func (r *room) rest() {
	r.outcome.Rests++
	for _, a := range r.everyone() {
		a.deaf, a.dithering = false, false
		if a.unwelcome && a.inside {
			a.leave()
		}
		a.decide()
	}
	if err := r.settle(); err != nil {
		r.note(&ledger.Breach{Promise: ledger.Settles, How: err.Error()})
		return
	}
	r.forger.misled = false
	var saves []ledger.Save
	for _, a := range r.everyone() {
		if a.inside {
			saves = append(saves, ledger.Save{Player: a.books, Flags: a.flags()})
		}
	}
	r.note(r.ledger.Rest(saves))
}

// settle has the players do what people would: ask again if the room was full, and call Mira if it needs her.
func (r *room) settle() (err error) {
	const look = 20 * time.Second
	for end := r.Network.Now().Add(playertest.Patience); r.Network.Now() < end; {
		if err = cmp.Or(r.SettleWithin(look), r.acceptance()); !r.askAgain() && err == nil {
			return nil
		}
		if r.needsMira() {
			r.actor(Mira).enter()
		}
	}
	return cmp.Or(err, errors.New("a player is turned away again and again"))
}

func (r *room) acceptance() error {
	for _, a := range r.everyone() {
		if a.inside && a.offer.State != progress.OfferAccepted {
			return fmt.Errorf("the offer of %s stays %s", a.Name, a.offer.State)
		}
	}
	return nil
}

func (r *room) askAgain() (asked bool) {
	for _, a := range r.everyone() {
		if a.inside && a.View().State == session.Idle {
			a.enter()
			asked = true
		}
	}
	return asked
}

// needsMira is true if the relay has lost the room, or someone lacks her rules while she is away.
func (r *room) needsMira() bool {
	mira := r.actor(Mira)
	if mira.inside {
		return mira.View().State == session.Connecting
	}
	return slices.ContainsFunc(r.everyone(), func(a *actor) bool { return a.inside && a.Offer().Signer != mira.key })
}

// check and must are for what can fail only by a fault of the simulation itself.
func check(err error) {
	if err != nil {
		panic("rooms: " + err.Error())
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
