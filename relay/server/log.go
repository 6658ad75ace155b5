package server

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	logQueue = 4096
	endOfLog = ""
	// flushTime is how long a stop waits for a log that nobody reads.
	flushTime = 500 * time.Millisecond
)

// log writes lines on a goroutine of its own. When its reader is slow or gone, lines are lost and the relay goes on.
type log struct {
	lines   chan string
	lost    atomic.Int64
	flushed chan struct{}
}

func newLog() *log { return &log{lines: make(chan string, logQueue), flushed: make(chan struct{})} }

func (l *log) start(out io.Writer) {
	go func() {
		defer close(l.flushed)
		for line := <-l.lines; line != endOfLog; line = <-l.lines {
			_, _ = io.WriteString(out, line) // there is nowhere left to report a failure
			if len(l.lines) == 0 && l.lost.Load() > 0 {
				_, _ = io.WriteString(out, stamp(fmt.Sprintf("log: %d lines were lost while nobody read them", l.lost.Swap(0))))
			}
		}
	}()
}

func stamp(line string) string { return time.Now().Format(time.TimeOnly) + " " + line + "\n" }

func (l *log) print(line string) {
	select {
	case l.lines <- stamp(line):
	default:
		l.lost.Add(1)
	}
}

// close leaves the channel open, since a second transport may still cause a line.
func (l *log) close() {
	late := time.After(flushTime)
	select {
	case l.lines <- endOfLog:
	case <-late:
		return
	}
	select {
	case <-l.flushed:
	case <-late:
	}
}
