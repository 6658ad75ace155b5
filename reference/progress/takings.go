package progress

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/wire"
)

// Taking is what one key has spent from the pools beyond its gains.
type Taking struct {
	Key    message.KeyID
	Member wire.MemberID                   // 0 if it is not in the room
	Took   [message.Categories]pool.Amount // summed over each category's pools
}

// Takings lists the admitted keys that took anything, this game's own too. Rule pool.took.
func (e *Engine) Takings() (takings []Taking) {
	if e.stay == nil || e.room.book.InForce == nil {
		return nil
	}
	took := map[message.KeyID][message.Categories]pool.Amount{}
	for _, c := range e.counters {
		r := e.roomOf(c)
		entered := c.Counted(r).Entered()
		for _, s := range r.Stored {
			sums := took[s.Key]
			sums[c.Category] += s.Took(entered, pool.Amount(c.Limit))
			took[s.Key] = sums
		}
	}
	for _, key := range e.room.book.InForce.Admitted {
		if took[key] != (Taking{}).Took {
			takings = append(takings, Taking{key, e.holder(key), took[key]})
		}
	}
	return takings
}

// Pool is one pooled counter as this game counts it.
type Pool struct {
	Category message.Category
	Hash     message.Hash
	Value    pool.Amount // below 0 for a debt, and not held to any capacity
	Joined   bool
}

// Pools lists the counters that the room's rules pool, in the table's order.
func (e *Engine) Pools() (pools []Pool) {
	for _, c := range e.counters {
		if e.stay != nil && e.room.book.Modes[c.Category] == message.Pool {
			pools = append(pools, Pool{c.Category, c.Hash, c.Value(e.roomOf(c)), c.Joined()})
		}
	}
	return pools
}
