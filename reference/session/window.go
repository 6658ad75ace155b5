package session

import (
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

const (
	windowSize = 64
	restartRun = 4
)

// window remembers which of one sender's last 64 counters were delivered. The zero value has seen nothing.
//
// Anyone with the secret can seal a counter far ahead in a member's name, which leaves the member's true messages
// below the window. So a run of four such messages starts the window again. The price is that four recorded messages
// do the same. Rule replay.far-ahead.
type window struct {
	session wire.Session
	highest envelope.Counter
	seen    uint64 // bit n is the counter highest-n; 0 before the first message

	run     int // messages below the window, each later than the one before
	runLast envelope.Counter
}

// repeats reports whether a stamp is marked as delivered. It changes nothing, so it may be asked before the seal is
// opened. Rule replay.repeat.
func (w *window) repeats(s envelope.Stamp) bool {
	behind := -lead(s.Counter, w.highest)
	return w.follows(s.Session) && behind >= 0 && w.seen>>behind&1 != 0
}

// admit reports whether to deliver a message that is no repeat, and records it. Its seal must have opened.
// Rule replay.window. Rule replay.run-opens.
func (w *window) admit(s envelope.Stamp) bool {
	switch ahead := lead(s.Counter, w.highest); {
	case !w.follows(s.Session): // Rule replay.new-session.
		w.startAt(s)
	case ahead > 0: // Rule replay.run-broken.
		w.highest, w.seen, w.run = s.Counter, w.seen<<ahead|1, 0
	case ahead > -windowSize:
		w.seen |= 1 << -ahead
	case w.extendRun(s.Counter) == restartRun: // Rule replay.fourth-older.
		w.startAt(s)
	default: // Rule replay.lone-older.
		return false
	}
	return true
}

// extendRun returns the run's new length. A counter that is no later than the last begins a new run.
// Rule replay.run-rises.
func (w *window) extendRun(c envelope.Counter) int {
	if lead(c, w.runLast) <= 0 {
		w.run = 0
	}
	w.run, w.runLast = w.run+1, c
	return w.run
}

// startAt keeps nothing of what was delivered before. Rule replay.forgets.
func (w *window) startAt(s envelope.Stamp) {
	*w = window{session: s.Session, highest: s.Counter, seen: 1}
}

func (w *window) follows(session wire.Session) bool { return w.seen != 0 && w.session == session }

// lead is how far a is ahead of b, the shorter way round the circle of counters. Rule replay.wrap.
func lead(a, b envelope.Counter) int64 { return int64(int32(a - b)) }
