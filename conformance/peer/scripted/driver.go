package scripted

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
)

// GameName is the name of the game's player, unless a scenario gives another.
const GameName = "Noor"

// Driver is the hold on a game, besides its datagrams.
type Driver interface {
	// Start starts the game, in the profile of any earlier start.
	Start(ctx context.Context, settings adapter.Settings) error
	// Stop ends it, if it is running.
	Stop()
	// Kill ends it without a warning, as a crash would.
	Kill()
	// Ended returns how it has ended by itself, or nil.
	Ended() error
	Can(adapter.Capability) bool
	// Do does what a player would.
	Do(adapter.Command) (adapter.Reply, error)
	// Log returns what this start has printed.
	Log() string
	// LastOutput returns the end of that, for an error message.
	LastOutput() string
	// WriteIni puts these lines into the ini file, in place of those of the last call.
	WriteIni(lines string) error
	// Profile is the folder that conform made for the game, or "".
	Profile() string
	// Tell asks something of the person at the game, if there is one.
	Tell(request string)
}

// Habits are what the starts of one game have shown so far, so that no two wait in vain for the same thing.
type Habits struct {
	path
	asks, digests, plays habit
}

// habit is true once seen, and false once waited for in vain before that.
type habit struct{ known atomic.Pointer[bool] }

// await waits for done for as long as a start may take, or only briefly for what this game has never done.
func (s *Stage) await(h *habit, done func() bool) bool {
	limit := s.StartTime
	if known := h.known.Load(); known != nil && !*known {
		limit = min(limit, DigestTime)
	}
	came := s.Wait(done, limit)
	if came {
		h.known.Store(&came)
	} else {
		h.known.CompareAndSwap(nil, &came)
	}
	return came
}

// Settings returns those of a game that joins the room.
func (s *Stage) Settings() adapter.Settings {
	return adapter.Settings{
		Relay: s.port.Address().String(), Secret: s.Secret.RevealGrouped(), Name: GameName, Auto: adapter.Join,
		Rules: adapter.RulesOf(message.DefaultModes()), AcceptAlways: s.Shared && s.MayChangeSave,
	}
}

// Started reports whether the game has been started, and not stopped since.
func (s *Stage) Started() bool { return s.Game.started }

// Start starts the game, or starts it again.
func (s *Stage) Start(settings adapter.Settings) error {
	s.guardSave(settings.AcceptAlways || len(settings.Scheduled) > 0)
	s.Stop()
	s.Game = Game{Records: s.Game.Records, PlayingSince: s.Now()}
	if err := s.Driver.Start(s.ctx, settings); err != nil {
		return err
	}
	s.Game.started = true
	s.Network.TakeLag()
	return nil
}

// Stop ends the game, and hears its last words.
func (s *Stage) Stop() {
	if s.Game.started {
		s.Game.started = false
		s.Driver.Stop()
		s.Pass(100*time.Millisecond + s.RoundTrip())
		s.Game.InRoom = false
		s.Network.TakeLag()
	}
}

// Kill is Stop without a warning.
func (s *Stage) Kill() {
	s.Driver.Kill()
	s.Stop()
}

// guardSave is the last guard of a real save: the tags should have kept the scenario from running.
func (s *Stage) guardSave(changesIt bool) {
	if changesIt && !s.MayChangeSave {
		panic("a scenario without the tag @save was about to change the save")
	}
}

// Need returns why the scenario cannot go on with this game, or nil.
func (s *Stage) Need(capability adapter.Capability) error {
	if !s.Driver.Can(capability) {
		return catalog.OutOfReach(fmt.Sprintf("needs the capability %q, which an adapter can declare", capability))
	}
	return nil
}

// Try has the player do something, which the game may refuse.
func (s *Stage) Try(command adapter.Command) (adapter.Reply, error) {
	s.guardSave(command.Do == adapter.Accept || command.Do == adapter.Set || command.Do == adapter.Spend)
	if err := s.Need(command.Do); err != nil {
		return adapter.Reply{}, err
	}
	s.Pass(s.RoundTrip()) // or the command would overtake what the relay has sent
	return s.Driver.Do(command)
}

// Do has the player do something.
func (s *Stage) Do(command adapter.Command) error {
	reply, err := s.Try(command)
	if err == nil && !reply.OK {
		return Unsure(fmt.Sprintf("the game to take the command %q", command.Do), "its refusal: %q", cmp.Or(reply.Error, "no reason"))
	}
	return err
}
