package peer

import (
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
)

const (
	// A late tester sends this much at once to catch up, and puts the rest off: a burst would be its own fault.
	catchUp = 50 * time.Millisecond
	// A careful flow has no more datagrams under way than a default socket buffer holds.
	window = 48
	// After this long, a datagram without its reply no longer counts as under way.
	overdue = 500 * time.Millisecond
	// tick gathers the sends of a fast flow.
	tick = 2 * time.Millisecond
)

// Plan says what a flow sends.
type Plan struct {
	// Next prepares the datagram with this index.
	Next func(index int) *Exchange
	// Count is the number of datagrams, Interval the time between two.
	Count    int
	Interval time.Duration
	// Careful waits for a slow relay, so that what is missing was not lost in its socket's buffer.
	Careful bool
}

// Flow is traffic at a steady rate. It goes on while the network runs.
type Flow struct {
	Plan
	Sent         []*Exchange // one that was sent again is here again
	Began, Ended node.Time

	due  node.Time // of the next datagram
	wake node.Time
	port node.Port
}

// StartFlow sends the first datagram at once, and all of them if the interval is 0.
func (s *Stage) StartFlow(plan Plan) *Flow {
	f := &Flow{Plan: plan, Began: s.Now(), due: s.Now()}
	f.Wake(s.Now(), nil)
	port, err := s.Network.Attach(netip.AddrPortFrom(s.NewHost(s.NewSite()), 0), f) // only for its timer
	if err != nil {
		s.broken, port = err, noPort{}
	}
	f.port, s.streams = port, append(s.streams, f)
	return f
}

func (s *Stage) stopStreams() {
	for _, f := range s.streams {
		f.Stop()
	}
	s.streams = nil
}

// Stop ends the flow.
func (f *Flow) Stop() { f.port.Close() }

// Done reports whether everything has been sent.
func (f *Flow) Done() bool { return len(f.Sent) == f.Count }

// Receive ignores everything: a flow sends through its players.
func (f *Flow) Receive(node.Time, node.Endpoint, []byte, node.Sender) {}

// Due returns when the flow sends next.
func (f *Flow) Due() node.Time {
	if f.Done() {
		return node.Never
	}
	return f.wake
}

// Wake sends what is due.
func (f *Flow) Wake(now node.Time, _ node.Sender) {
	f.due = max(f.due, now.Add(-catchUp))
	for !f.Done() && f.due <= now && !f.congested(now) {
		f.Sent = append(f.Sent, f.Next(len(f.Sent)).Send())
		f.due, f.Ended = f.due.Add(f.Interval), now
	}
	f.wake = max(f.due, now.Add(tick))
}

func (f *Flow) congested(now node.Time) bool {
	if !f.Careful || f.Interval == 0 || len(f.Sent) < window {
		return false
	}
	oldest := f.Sent[len(f.Sent)-window]
	return len(oldest.Replies) == 0 && now.Sub(oldest.SentAt) < overdue
}
