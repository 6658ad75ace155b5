package server

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	logQueue = 4096
	// flushTime is how long a stop waits for a log that nobody reads.
	flushTime = 500 * time.Millisecond
)

// log writes lines on a goroutine of its own. When its reader is slow or gone, lines are lost and the relay goes on.
type log struct {
	lines   chan string
	lost    atomic.Int64
	flushed chan struct{}
}

func startLog(out io.Writer) *log {
	l := &log{lines: make(chan string, logQueue), flushed: make(chan struct{})}
	go func() {
		defer close(l.flushed)
		for line := range l.lines {
			_, _ = io.WriteString(out, line) // there is nowhere left to report a failure
			if len(l.lines) == 0 && l.lost.Load() > 0 {
				_, _ = io.WriteString(out, stamp(fmt.Sprintf("log: %d lines were lost while nobody read them", l.lost.Swap(0))))
			}
		}
	}()
	return l
}

func stamp(line string) string { return time.Now().Format(time.TimeOnly) + " " + line + "\n" }

func (l *log) print(line string) {
	select {
	case l.lines <- stamp(line):
	default:
		l.lost.Add(1)
	}
}

func (l *log) close() {
	close(l.lines)
	select {
	case <-l.flushed:
	case <-time.After(flushTime):
	}
}
