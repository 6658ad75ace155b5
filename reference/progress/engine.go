// Package progress is progress sync: the rules of features/sync for one game, with no socket and no clock.
//
// An [Engine] is told the roster, the sync messages and what the save holds. It sends only in [Engine.Wake], and
// [Engine.Due] says when that is needed. A game uses it through package player.
package progress

import (
	"math/rand/v2"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

// Verifier checks a signature as [eddsa.Verify] does.
type Verifier func(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) bool

// Sender sends a message to one member or to [wire.Everyone]. It borrows the body for the call only.
type Sender func(to wire.MemberID, m message.Message)

// Config is what an engine starts with. Its functions must not call the engine.
type Config struct {
	StartSeed eddsa.Seed // random for each start of the game
	// RoomSeed is asked on entering a room, for the seed of this game's key there. Nil means the StartSeed.
	RoomSeed func(room secret.Secret, created bool) eddsa.Seed
	// Recall is asked on entering another room, for what Keep was last given. Both may be nil.
	Recall func(room secret.Secret) (pool.Kept, bool)
	Keep   func(room secret.Secret, kept pool.Kept)

	Settings     message.Modes // the rules of a room that this game makes
	AcceptAlways bool
	Verify       Verifier    // nil for eddsa.Verify
	Report       func(Event) // may be nil
	Trace        bool        // also report each entry that is sent or received
}

// Engine is one game's progress sync. It is not safe for concurrent use.
type Engine struct {
	config  Config
	jitter  *rand.Rand
	now     node.Time // of the last call that brought one
	touched bool      // by a call that brought none, so Wake has to follow up

	store *store.Store
	saves int   // loaded since the start
	room  *room // the last one entered; nil before the first
	stay  *stay // nil outside a room
	shown Offer // as last reported

	counters   []*counter
	capacities map[message.Hash]message.Value
	keepDue    node.Time

	counter message.SectionCounter // of the last section sent
	pace    budget
}

// New returns the engine of a game that is in no room and has played no save.
func New(config Config) *Engine {
	if config.Verify == nil {
		config.Verify = eddsa.Verify
	}
	if config.Report == nil {
		config.Report = func(Event) {}
	}
	if config.RoomSeed == nil {
		config.RoomSeed = func(secret.Secret, bool) eddsa.Seed { return config.StartSeed }
	}
	return &Engine{
		config: config,
		jitter: rand.New(rand.NewChaCha8(derive(config.StartSeed, "jitter", nil))),
		store:  store.New(&store.Table{}),
		shown:  Offer{State: NoOffer},
		pace:   newBudget(sendRate, sendBurst),

		capacities: map[message.Hash]message.Value{},
		keepDue:    node.Never,
	}
}

// Receive handles a member's message. It ignores all kinds but DIGEST and SECTION. Rule budget.bytes.
func (e *Engine) Receive(now node.Time, from wire.MemberID, m message.Message) {
	e.receive(now, from, m, e)
}

// reader is an [Engine] or a [Mirror], which differ in what they take.
type reader interface {
	readDigest(m *member, body []byte)
	takeFlag(m *member, f message.Flag)
	takeRecord(m *member, r message.Record)
}

func (e *Engine) receive(now node.Time, from wire.MemberID, m message.Message, r reader) {
	e.now = now
	sender := e.member(from)
	if m.Kind != message.KindDigest && m.Kind != message.KindSection || sender == nil || sender.ignored() {
		return
	}
	if !sender.bytes.take(now, len(m.Body)) {
		return
	}
	if m.Kind == message.KindDigest {
		r.readDigest(sender, m.Body)
	} else {
		e.readSection(sender, m.Body, r)
	}
	e.settle()
}

// Wake does what is due: a new charter first, then digests, pushes and answers.
func (e *Engine) Wake(now node.Time, send Sender) {
	e.now = now
	e.settle()
	if e.keepDue <= now {
		e.keep()
	}
	if e.stay != nil {
		e.sendDigests(send)
		e.sendPushes(send)
		e.sendAnswers(send)
	}
	e.touched = false
}

// Due returns when Wake is needed next, or Never.
func (e *Engine) Due() node.Time {
	switch {
	case e.touched:
		return e.now
	case e.stay == nil:
		return e.keepDue
	}
	due := min(e.digestsDue(), e.sectionsDue(), e.stay.signingDue, e.catchingUpDue(), e.keepDue)
	for _, m := range e.stay.members {
		due = min(due, m.Due(e.now))
	}
	return due
}

// settle draws the consequences of whatever has changed.
func (e *Engine) settle() {
	if e.stay != nil {
		e.recall()
		e.signIfNeeded()
		e.recall()
		if e.acceptUnasked() {
			e.signIfNeeded()
		}
		e.checkCaughtUp()
	}
	e.showOffer()
}
