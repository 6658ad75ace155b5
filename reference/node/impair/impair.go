// Package impair makes a path bad in a repeatable way: it delays, loses, repeats and reorders what travels on it.
// It has no clock and no socket, so it serves a simulated network and a real one alike.
package impair

import (
	"fmt"
	"math/rand/v2"
	"time"

	"example.com/coopspec/reference/node"
)

const (
	// HoldBack is the extra delay of a datagram that is picked for reordering.
	HoldBack = 50 * time.Millisecond
	// MaxDelay is the most that Delay and Jitter can each be.
	MaxDelay = time.Hour
	// Capacity is the most datagrams on one path at once. More are lost, as in a router's queue.
	Capacity = 1 << 16
)

// Chance is a probability, from 0 to 1.
type Chance float64

// Conditions say what happens to each datagram, independently of the others. The zero value is a perfect path.
type Conditions struct {
	Delay   time.Duration
	Jitter  time.Duration // the most extra delay, drawn evenly; it can reorder datagrams that are closer than this
	Loss    Chance
	Repeat  Chance // that a datagram which is not lost arrives twice, each copy with a delay of its own
	Reorder Chance // that a copy is late by [HoldBack], so that those behind it overtake it
}

// Check returns an error that names the first value out of range.
func (c Conditions) Check() error {
	for i, d := range []time.Duration{c.Delay, c.Jitter} {
		if d < 0 || d > MaxDelay {
			return fmt.Errorf("the %s is %v: give one from 0 to %v", []string{"delay", "jitter"}[i], d, MaxDelay)
		}
	}
	for i, p := range []Chance{c.Loss, c.Repeat, c.Reorder} {
		if valid := p >= 0 && p <= 1; !valid {
			return fmt.Errorf("the chance of %s is %v: give one from 0 to 1, such as 0.3 for 30 %%", []string{"loss", "a repeat", "reordering"}[i], p)
		}
	}
	return nil
}

// Path holds datagrams, of any type, until they arrive. It is not safe for concurrent use.
type Path[Datagram any] struct {
	conditions Conditions
	random     *rand.Rand
	queue      queue[Datagram]
}

// NewPath returns a perfect path. The same seed and the same calls give the same arrivals.
func NewPath[Datagram any](seed uint64) *Path[Datagram] {
	return &Path[Datagram]{random: rand.New(rand.NewPCG(seed, 0))}
}

// Set changes the conditions for what is sent from now on. After an error they are unchanged.
func (p *Path[Datagram]) Set(conditions Conditions) error {
	if err := conditions.Check(); err != nil {
		return err
	}
	p.conditions = conditions
	return nil
}

// Send puts a datagram on the path. It is not copied: a repeat is the same value again.
func (p *Path[Datagram]) Send(now node.Time, d Datagram) {
	if p.happens(p.conditions.Loss) {
		return
	}
	p.launch(now, d)
	if p.happens(p.conditions.Repeat) {
		p.launch(now, d)
	}
}

// Due returns when the next datagram arrives, or [node.Never].
func (p *Path[Datagram]) Due() node.Time { return p.queue.next() }

// Take returns the next datagram that has arrived by now, if there is one. Those due together keep their order.
func (p *Path[Datagram]) Take(now node.Time) (d Datagram, ok bool) {
	if p.queue.Len() == 0 || p.Due() > now {
		return d, false
	}
	return p.queue.take(), true
}

func (p *Path[Datagram]) launch(now node.Time, d Datagram) {
	delay := p.conditions.Delay + time.Duration(p.random.Int64N(int64(p.conditions.Jitter)+1))
	if p.happens(p.conditions.Reorder) {
		delay += HoldBack
	}
	if p.queue.Len() < Capacity {
		p.queue.add(now.Add(delay), d)
	}
}

func (p *Path[Datagram]) happens(chance Chance) bool { return Chance(p.random.Float64()) < chance }
