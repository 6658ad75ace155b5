package load

import (
	"math/rand/v2"
	"slices"
	"time"
)

const keptDelays = 200_000

// delays keeps an even sample of any number of delays.
type delays struct {
	sample  []time.Duration
	seen    int
	longest time.Duration
}

func (d *delays) add(delay time.Duration, random *rand.Rand) {
	d.seen, d.longest = d.seen+1, max(d.longest, delay)
	if len(d.sample) < keptDelays {
		d.sample = append(d.sample, delay)
	} else if i := random.IntN(d.seen); i < keptDelays {
		d.sample[i] = delay
	}
}

// Latency is the time from a sender's turn to a receiver's, the tester's own work included.
type Latency struct{ P50, P90, P99, P999, Longest time.Duration }

func (d *delays) latency() Latency {
	if len(d.sample) == 0 {
		return Latency{}
	}
	slices.Sort(d.sample)
	at := func(thousandths int) time.Duration { return d.sample[len(d.sample)*thousandths/1000] }
	return Latency{at(500), at(900), at(990), at(999), d.longest}
}
