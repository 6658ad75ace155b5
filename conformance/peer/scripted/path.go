package scripted

import (
	"sync/atomic"
	"time"

	"example.com/coopspec/reference/envelope"
)

// path is what has been seen of the network between the tester and the game.
type path struct {
	roundTrip atomic.Int64 // the shortest, as a duration; 0 before the first
	lossy     atomic.Bool
}

// RoundTrip is at least that of the network. A game that is slow to answer makes it longer, up to a second.
func (s *Stage) RoundTrip() time.Duration { return time.Duration(s.Habits.roundTrip.Load()) }

// timed notes how long an exchange took that the game may have answered at once.
func (s *Stage) timed(exchange func() bool) bool {
	began := s.Now()
	answered := exchange()
	if took := min(s.Now().Sub(began), time.Second); answered && took > 0 && (s.RoundTrip() == 0 || took < s.RoundTrip()) {
		s.Habits.roundTrip.Store(int64(took))
	}
	return answered
}

// noteCounter takes a gap between the game's counters for a loss, since the relay gets every message.
func (s *Stage) noteCounter(counter envelope.Counter) {
	if counter > s.Game.counter+1 && s.Game.counter != 0 {
		s.Habits.lossy.Store(true)
	}
	s.Game.counter = max(s.Game.counter, counter)
}

// copies is how often the stage sends a datagram. A game must bear a repeat, as the network may make one too.
func (s *Stage) copies() int {
	if s.Habits.lossy.Load() && !s.Once {
		return 2
	}
	return 1
}
