// Package pool is the arithmetic of pooled counters, as laid out in spec/pools.md. It has no keys and no messages:
// package progress stores the records, says whose count, and signs what is worked out here.
package pool

import (
	"slices"

	"example.com/coopspec/reference/message"
)

// Amount is a number of keys, rupees or ammunition.
type Amount int64

// Max bounds a record's base either way, its gains and its spends.
const Max Amount = 1 << 20

func bounded(a Amount) Amount { return min(max(a, -Max), Max) }

// Share is the numbers of one key's record.
type Share struct {
	Key    message.KeyID `json:"key"`
	Base   Amount        `json:"base"`
	Gains  Amount        `json:"gains"`
	Spends Amount        `json:"spends"`
}

// ShareOf returns the numbers of a record whose key has this id.
func ShareOf(key message.KeyID, r message.Record) Share {
	return Share{key, Amount(r.Base), Amount(r.Gains), Amount(r.Spends)}
}

// InBounds reports whether a record can have these numbers. Rule pool.bounds.
func (s Share) InBounds() bool {
	return s.Base == bounded(s.Base) && min(s.Gains, s.Spends) >= 0 && max(s.Gains, s.Spends) <= Max
}

// Shares are those of one pool, at most one for each key.
type Shares []Share

// Of returns a key's share, or one of zeros.
func (shares Shares) Of(key message.KeyID) (Share, bool) {
	if i := slices.IndexFunc(shares, func(s Share) bool { return s.Key == key }); i >= 0 {
		return shares[i], true
	}
	return Share{Key: key}, false
}

func (shares Shares) where(keep func(Share) bool) Shares {
	return slices.DeleteFunc(slices.Clone(shares), func(s Share) bool { return !keep(s) })
}

// Highest is what the players brought. Counts are never added, and one below zero is none. Rule pool.brought.
func (shares Shares) Highest() (highest Amount) {
	for _, s := range shares {
		highest = max(highest, s.Base)
	}
	return highest
}

// Entered is all that ever went into the pool. Rule pool.value.
func (shares Shares) Entered() Amount {
	entered := shares.Highest()
	for _, s := range shares {
		entered += s.Gains
	}
	return entered
}

// Charged is how much of a key's spends counts. Rule pool.spend-limit.
func (s Share) Charged(entered, limit Amount) Amount { return min(s.Spends, s.Gains+limit, entered) }

// Value is what the pool holds. Each key is charged apart, so it can be below zero. Rule pool.value. Rule pool.debt.
func (shares Shares) Value(limit Amount) Amount {
	entered := shares.Entered()
	value := entered
	for _, s := range shares {
		value -= s.Charged(entered, limit)
	}
	return value
}

// Shown is what a game has of a pool. A capacity of 0 is none, and what lies above is not lost. Rule pool.capacity.
func Shown(value, limit, capacity Amount) Amount {
	if capacity > 0 {
		limit = min(limit, capacity)
	}
	return min(max(value, 0), limit)
}

// Took is what a key spent beyond its gains. What it brought is not subtracted. Rule pool.took.
func (s Share) Took(entered, limit Amount) Amount { return max(0, s.Charged(entered, limit)-s.Gains) }
