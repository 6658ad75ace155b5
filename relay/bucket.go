package relay

import (
	"time"

	"example.com/coopspec/reference/node"
)

// limit is the size of a budget: so much a second, and so much at once.
type limit struct {
	rate, burst float64
}

// bucket is a token bucket whose zero value is full. Unlike rate.Limiter it is two words without a lock, and takes
// the fractional bursts that shares need.
type bucket struct {
	spent float64
	at    node.Time
}

// left refills the bucket and returns what it holds.
func (b *bucket) left(now node.Time, l limit) float64 {
	b.spent, b.at = max(0, b.spent-l.rate*now.Sub(b.at).Seconds()), now
	return l.burst - b.spent
}

// take charges the whole amount or nothing.
func (b *bucket) take(now node.Time, l limit, amount float64) bool {
	if b.left(now, l) < amount {
		return false
	}
	b.spent += amount
	return true
}

func (b *bucket) fullAt(l limit) node.Time {
	return b.at.Add(time.Duration(b.spent / l.rate * float64(time.Second)))
}

// share is a bucket whose limit changes with the number of those who share. The zero value is full at its first size.
type share struct {
	bucket
	limit limit
}

// resize refills at the old rate and cuts down to the new burst. A share that grows is not topped up.
func (s *share) resize(now node.Time, l limit) {
	if s.limit != (limit{}) {
		s.spent = max(0, l.burst-s.left(now, s.limit))
	}
	s.limit = l
}
