package doctor

import (
	"slices"
	"time"

	"example.com/coopspec/reference/wire"
)

// Where a path begins to be felt in play. These are this program's choice, and no part of the protocol.
const (
	longRoundTrip = 300 * time.Millisecond
	muchJitter    = 50 * time.Millisecond
	someLoss      = 0.03
	heavyLoss     = 0.10
)

// measure times a series of PINGs, or without a seat a slower one of knocks, and returns the share that was lost.
func (e *exam) measure(v *visitor) float64 {
	times, gap, datagram := 100, 20*time.Millisecond, v.ping
	if !v.seated() {
		times, gap, datagram = 40, 60*time.Millisecond, v.knock
	}
	var trips []*trip
	e.Network.TakeLag()
	e.repeat(times, gap, func() {
		trips = append(trips, e.newTrip())
		v.send(datagram(trips[len(trips)-1]))
	}, func() bool { return false })
	e.wait(func() bool { return len(timesOf(trips)) == len(trips) }, v.patience())

	took := timesOf(trips)
	if len(took) > 0 {
		e.noteDelay(took)
	}
	lost := share{len(trips) - len(took), len(trips)}
	loss := float64(lost.part) / float64(max(lost.whole, 1))
	switch {
	case loss >= heavyLoss:
		e.note(lossTopic, HeavyLoss, lost)
	case loss >= someLoss:
		e.note(lossTopic, SomeLoss, lost)
	default:
		e.note(lossTopic, LittleLoss, lost)
	}
	return loss
}

func timesOf(trips []*trip) (took []time.Duration) {
	for _, t := range trips {
		if t.back {
			took = append(took, t.took)
		}
	}
	return took
}

// noteDelay gives the median, and as jitter the mean change from one round trip to the next.
func (e *exam) noteDelay(took []time.Duration) {
	var jitter time.Duration
	for i := 1; i < len(took); i++ {
		jitter += (took[i] - took[i-1]).Abs() / time.Duration(len(took)-1)
	}
	median, cause := slices.Sorted(slices.Values(took))[len(took)/2], Quick
	switch {
	case e.Network.TakeLag() > busyLag:
		cause = Busy
	case median > longRoundTrip:
		cause = Slow
	case jitter > muchJitter:
		cause = Uneven
	}
	e.note(delayTopic, cause, milliseconds(median), milliseconds(jitter))
}

// sizes go from the protocol's limit down. Twenty rounds a second of them stay within a member's budget.
var sizes = []byteCount{wire.MaxDatagram, 1000, 500, 100}

// trySizes needs a second member: a relay sends nothing large but another's DATA, and a path may drop one way only.
func (e *exam) trySizes(sender *visitor, loss float64) {
	receiver, err := e.newVisitor(sender.relay)
	if err == nil && receiver.ask(wire.Join) == wire.NetworkLimit {
		e.noteRefusal(wire.NetworkLimit)
	}
	if err != nil || !receiver.seated() {
		e.note(sizeTopic, SizeUntested)
		return
	}
	const (
		rounds = 20
		gap    = 50 * time.Millisecond
		// enough smaller ones must come before the lack of a large one is put down to its size
		enough = 5
	)
	trips := map[byteCount][]*trip{}
	came := func(size byteCount) int { return len(timesOf(trips[size])) }
	passes := func() bool { return came(wire.MaxDatagram) > 0 }
	e.repeat(rounds, gap, func() {
		for _, size := range sizes {
			t := e.newTrip()
			trips[size] = append(trips[size], t)
			sender.send(sender.data(t, receiver, size))
		}
	}, passes)
	e.wait(passes, sender.patience())

	switch largest := slices.IndexFunc(sizes, func(size byteCount) bool { return came(size) > 0 }); {
	case largest == 0:
		e.note(sizeTopic, LargePass)
	case slices.ContainsFunc(sizes, func(size byteCount) bool { return came(size) >= enough }):
		e.note(sizeTopic, LargeDropped, sizes[largest])
	case largest < 0 && loss < heavyLoss:
		e.note(sizeTopic, NotForwarded)
	default:
		e.note(sizeTopic, SizeUntested)
	}
}
