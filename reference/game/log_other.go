package game

import (
	"io"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// Log writes the game's lines for a member that is no game, such as a mirror.
type Log struct{ journal journal }

// NewLog returns a log that gives out one whole line with each Write. Nil writes nothing.
func NewLog(out io.Writer) *Log { return &Log{newJournal(out, false)} }

// Session writes the line for an event, if the game has one.
func (l *Log) Session(now node.Time, event session.Event) {
	l.journal.now = now
	l.journal.session(event)
}

// Sync writes the line for an event, if the game has one.
func (l *Log) Sync(now node.Time, event progress.Event) {
	l.journal.now = now
	l.journal.progress(event)
}

// Line writes a line of the caller's own.
func (l *Log) Line(format string, args ...any) { l.journal.coop(format, args...) }
