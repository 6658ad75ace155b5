// Package scripted plays the relay and all other members to one game. Like package peer it knows the codecs and no
// rule: it sends what a step tells it to, and reads the game's own datagrams for signs of what the game took.
package scripted

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Config says where a stage is, and what may be done to its game.
type Config struct {
	Network node.Network
	Address netip.AddrPort // of the scripted relay; port 0 picks a free one
	Random  *rand.ChaCha8
	Secret  secret.Secret
	Driver  Driver
	// Shared makes it serve one scenario after another, on one start of the game.
	Shared bool
	// Attended says that a person has started the game, and may close it.
	Attended bool
	// MayChangeSave allows flags and pool records to be sent, and the game to accept.
	MayChangeSave bool
	// StartTime is how long the game may take to ask for a place, to say who it is, and to play a save.
	StartTime time.Duration
	Habits    *Habits
}

// Stage is one game with its scripted relay and members. Only the attempt between Begin and End may use it.
type Stage struct {
	Config
	relay
	Game Game
	// Mira signs the charter. Her key lasts as long as the stage, since a game that has accepted takes no other.
	Mira    *Member
	Charter *message.Charter
	// Heard holds all that the game has sent during the attempt.
	Heard []*Heard

	ctx     context.Context
	began   node.Time
	record  trace.Recorder
	context secret.Context
	key     secret.Key
	epoch   message.Epoch // the highest that Mira has signed
	step    message.Flag  // the last that NextFlag gave
	used    bool          // by an earlier attempt
	doubt   string        // why a mismatch in this attempt may not be the game's fault
}

// NewStage opens the relay's port. The game starts when a step needs it.
func NewStage(config Config) (_ *Stage, err error) {
	s := &Stage{Config: config, context: config.Secret.Context(), key: config.Secret.MessageKey(), ctx: context.Background()}
	s.Tagger = wire.NewTagger(config.Secret.Locator())
	s.Room, s.Sequence = wire.RoomID(s.Random.Uint64())|1, wire.Sequence(s.Random.Uint64())
	s.Mira = s.NewMember("Mira")
	s.Charter = s.Sign(message.Charter{Modes: message.DefaultModes()})
	s.port, err = s.Network.Attach(config.Address, (*relayNode)(s))
	return s, err
}

// Begin starts an attempt, in a room that nobody else is in.
func (s *Stage) Begin(ctx context.Context) {
	s.ctx, s.began, s.record, s.Heard, s.doubt = ctx, s.Now(), trace.Recorder{}, nil, ""
	s.conduct, s.Members = conduct{}, nil
	s.Mira.script = script{}
	s.Mira.NewSession()
	s.Charter = s.Sign(message.Charter{Modes: message.DefaultModes(), PoolsEpoch: s.Charter.PoolsEpoch})
	s.Network.TakeLag()
}

// End takes the steps' outcome and returns the attempt's, with its datagrams. It withdraws a mismatch that the tester
// or an earlier scenario may have caused.
func (s *Stage) End(outcome error) (trace.Recorder, error) {
	if late := peer.Lateness(s.Network); late != "" {
		s.doubt = late
	}
	mismatch, mismatched := errors.AsType[catalog.Mismatch](outcome)
	switch ended := s.Driver.Ended(); {
	case s.ctx.Err() != nil:
		outcome = s.ctx.Err()
	case ended != nil && s.Game.started && (outcome == nil || mismatched):
		outcome = Unsure("the game to keep running", "its end: %v", ended)
	case s.flooded():
		outcome = Unsure("a game that keeps to a member's 200 datagrams a second", "%d datagrams in %v", maxHeard, s.Now().Sub(s.began).Round(time.Second))
	case mismatched && s.Attended && s.Now().Sub(s.Game.lastHeard) > AskTime:
		outcome = catalog.Unreachable(fmt.Sprintf("the game has stopped sending, so it was closed or has given up (%v)", mismatch))
	case mismatched && s.doubt != "":
		outcome = catalog.Undecided(fmt.Sprintf("%s (%v)", s.doubt, mismatch))
	case mismatched:
		mismatch.Unsure, mismatch.Lossy = mismatch.Unsure || s.used, s.Habits.lossy.Load()
		outcome = mismatch
	}
	s.used = true
	return s.record, outcome
}

// Unsure is a mismatch that a lost or late datagram could also explain, as it could most of what a game shows.
func Unsure(expected, cameFormat string, args ...any) error {
	return catalog.Mismatch{Expected: expected, Came: fmt.Sprintf(cameFormat, args...), Unsure: true}
}

// Missing is the error for something that the game did not send.
func (s *Stage) Missing(expected string) error {
	if a := s.Game.Attempt; a != nil && !s.Game.InRoom && s.Game.Seat.Session != 0 && !a.expected {
		return Unsure(expected, "a CONNECT: the game has lost its place")
	}
	for _, h := range s.Heard {
		if h.Flaw != "" {
			return Unsure(expected, "%s", h)
		}
	}
	return Unsure(expected, "nothing")
}

// Now returns the network's time.
func (s *Stage) Now() node.Time { return s.Network.Now() }

// Wait runs the network until done returns true or limit has passed, and reports which.
func (s *Stage) Wait(done func() bool, limit time.Duration) bool {
	s.port.Reschedule()
	gone := func() bool { return s.flooded() || s.Game.started && s.Driver.Ended() != nil }
	return s.Network.RunUntil(s.ctx, func() bool { return done() || gone() }, limit) && done()
}

// Pass lets time pass.
func (s *Stage) Pass(d time.Duration) { s.Wait(func() bool { return false }, d) }

// Insist calls send at once and again each period, until done returns true or limit has passed, and reports which.
func (s *Stage) Insist(send func(), period time.Duration, done func() bool, limit time.Duration) bool {
	for range (limit + period - 1) / period {
		if send(); s.Wait(done, period) {
			return true
		}
	}
	return false
}

// Draw returns a random value of a fixed size.
func Draw[Value any](s *Stage) (v Value) {
	_ = binary.Read(s.Random, binary.LittleEndian, &v) // the source never fails
	return v
}
