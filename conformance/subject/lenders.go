package subject

import (
	"sync"
	"time"

	"example.com/coopspec/conformance/peer"
)

const (
	// A room stays open for ten minutes after its players have left. With one for each scenario, five runs would fill
	// a running relay, so even where addresses are plenty, scenarios that can use a room again share this many.
	maxLenders = 16
	// The members of a stage send no pings between scenarios, so one that has waited longer is given up.
	maxIdle = time.Second
)

// lender is a stage whose room serves one scenario after another.
type lender struct {
	*peer.Stage
	free     func()
	returned time.Time
}

func (l *lender) close() {
	l.Close()
	l.free()
}

// lenders holds the lenders that are not in use. The zero value is empty.
type lenders struct {
	mutex sync.Mutex
	idle  []*lender
	inUse chan struct{}
}

// take waits for its turn, and returns an idle lender or nil for a new one. With one address it gives up none.
func (ls *lenders) take(oneAddress bool) *lender {
	ls.mutex.Lock()
	if ls.inUse == nil {
		ls.inUse = make(chan struct{}, maxLenders)
	}
	ls.mutex.Unlock()
	ls.inUse <- struct{}{}

	ls.mutex.Lock()
	defer ls.mutex.Unlock()
	for len(ls.idle) > 0 {
		l := ls.idle[len(ls.idle)-1]
		if ls.idle = ls.idle[:len(ls.idle)-1]; oneAddress || time.Since(l.returned) < maxIdle {
			return l
		}
		l.close()
	}
	return nil
}

func (ls *lenders) putBack(l *lender) {
	ls.mutex.Lock()
	defer ls.mutex.Unlock()
	l.returned, ls.idle = time.Now(), append(ls.idle, l)
	<-ls.inUse
}

func (ls *lenders) closeAll() {
	ls.mutex.Lock()
	defer ls.mutex.Unlock()
	for _, l := range ls.idle {
		l.close()
	}
	ls.idle = nil
}
