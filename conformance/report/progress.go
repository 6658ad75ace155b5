package report

import (
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
)

const redrawInterval = 200 * time.Millisecond

// Progress is one line on a terminal that counts the verdicts so far. It uses no escape sequence.
type Progress struct {
	mutex  sync.Mutex
	counts map[catalog.Verdict]int
	done   int
	stop   chan struct{}
	drawn  sync.WaitGroup
}

// StartProgress draws the line until Stop.
func StartProgress(terminal io.Writer, total int) *Progress {
	p := &Progress{counts: map[catalog.Verdict]int{}, stop: make(chan struct{})}
	began, redraw := time.Now(), time.Tick(redrawInterval)
	p.drawn.Go(func() {
		for {
			line := p.line(total, time.Since(began))
			fmt.Fprintf(terminal, "\r%-72s", line)
			select {
			case <-redraw:
			case <-p.stop:
				fmt.Fprintf(terminal, "\r%72s\r", "")
				return
			}
		}
	})
	return p
}

// Add counts a result.
func (p *Progress) Add(result run.Result) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.counts[result.Verdict]++
	p.done++
}

// Stop erases the line.
func (p *Progress) Stop() {
	close(p.stop)
	p.drawn.Wait()
}

func (p *Progress) line(total int, elapsed time.Duration) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := fmt.Sprintf("%v  %d/%d", elapsed.Truncate(time.Second), p.done, total)
	for _, verdict := range catalog.Verdicts {
		if p.counts[verdict] > 0 {
			line += fmt.Sprintf("  %d %s", p.counts[verdict], verdict)
		}
	}
	return line
}
