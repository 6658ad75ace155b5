package peer

import (
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

// Missing is the error for something that did not come. It holds the relay to account only if that still answers.
func (s *Stage) Missing(expected, came string) error {
	if !s.control(func(newcomer *Player) bool { return newcomer.Knock() || s.memberAnswered() }) {
		return ErrSilent
	}
	return catalog.Mismatch{Expected: expected, Came: came, Unsure: true}
}

// PingsWork is false if even the maker of a new room gets no PONG.
func (s *Stage) PingsWork() bool {
	return s.control(func(newcomer *Player) bool {
		made := newcomer.Ask(newcomer.NewRequest(wire.Create, s.NewRoom()), AnswerChallenges)
		return !made.Is(wire.TypeJoined) || s.Complete(newcomer.NewPing().Send()) == nil
	})
}

// control runs a check on a quiet relay, and keeps it out of the attempt's trace.
func (s *Stage) control(check func(newcomer *Player) bool) bool {
	if len(s.streams) > 0 {
		s.stopStreams()
		s.Pass(time.Second) // or the budget that a flood has spent would make the check look like a lost datagram
	}
	record := s.record
	defer func() { s.record = record }()
	s.record = trace.Recorder{}
	return check(s.NewPlayer("control", s.NewSite()))
}

func (s *Stage) memberAnswered() bool {
	i := slices.IndexFunc(s.players, func(p *Player) bool { return p.Present })
	return i >= 0 && s.Complete(s.players[i].NewPing().Send()) == nil
}
