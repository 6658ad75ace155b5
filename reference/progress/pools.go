package progress

import (
	"math"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// counter is a row of the table that can be pooled, with this game's side of its pool in the room.
type counter struct {
	message.Row
	*pool.Pool
	shown bool // nothing has changed since the game was given the pool's value
}

// newCounters starts all pools from nothing.
func (e *Engine) newCounters() {
	e.counters = nil
	for _, row := range e.store.Table().Counters() {
		c := &counter{Row: row, Pool: pool.New(pool.Amount(row.Limit))}
		c.SetCapacity(pool.Amount(e.capacities[row.Hash]))
		e.counters = append(e.counters, c)
	}
}

func (e *Engine) counterOf(hash message.Hash) *counter {
	if i := slices.IndexFunc(e.counters, func(c *counter) bool { return c.Hash == hash }); i >= 0 {
		return e.counters[i]
	}
	return nil
}

// counts goes by the player's own acceptance, and never by the maker's. Rule pool.counted.
func (e *Engine) counts(key message.KeyID) bool {
	return key == e.room.self.ID || e.room.accepted.has(key) || slices.Contains(e.room.counted, key)
}

func (e *Engine) roomOf(c *counter) pool.Room {
	r := pool.Room{Own: e.room.self.ID, Trust: pool.Trust{Counts: e.counts, Removed: e.room.book.Removed}}
	for _, earlier := range e.room.earlier {
		r.Earlier = append(r.Earlier, earlier.ID)
	}
	for key, record := range e.store.Records(c.Hash) {
		r.Stored = append(r.Stored, pool.ShareOf(key, record))
	}
	return r
}

// report takes a counter's value from a game that is playing.
func (e *Engine) report(c *counter) {
	count := pool.Amount(e.store.Local(c.Hash))
	switch {
	case c.Joined():
		held, _ := e.roomOf(c).Stored.Of(e.room.self.ID)
		if own, changed := c.Report(held, count); changed {
			e.signOwn(c, own)
			e.keepIfScarce(c)
		}
		c.shown = false
	case e.mayJoin(c):
		e.join(c, count)
	}
}

// JoinPools joins those that the game may join by now. Call it whenever a save is being played.
func (e *Engine) JoinPools() {
	for _, c := range e.counters {
		if !c.Joined() {
			e.report(c)
		}
	}
}

// mayJoin needs an acceptance of this save and of this pool, but not of whoever has come since.
// Rule pool.admitted. Rule pool.new-pool.
func (e *Engine) mayJoin(c *counter) bool {
	return e.CaughtUp() && e.mayUse(c) &&
		e.room.accepted.modes[c.Category] == message.Pool && e.room.accepted.reloads == e.Reloads()
}

// Rule pool.admitted.
func (e *Engine) mayUse(c *counter) bool {
	return e.room.book.Modes[c.Category] == message.Pool && e.room.book.Admits(e.room.self.ID)
}

// join closes the earlier records first, so that no game counts their shares twice on the way. Rule pool.restart.
func (e *Engine) join(c *counter, count pool.Amount) {
	r := e.roomOf(c)
	moving := c.Unmoved(r)
	own, changed := c.Join(r, count)
	c.shown = false
	for _, earlier := range e.room.earlier {
		if _, moves := moving.Of(earlier.ID); moves {
			e.signShare(c, earlier.Key, pool.Share{Key: earlier.ID}, pool.ClosingSequence(own.Key))
		}
	}
	if _, signed := r.Stored.Of(own.Key); !signed && len(moving) > 0 {
		e.signShare(c, e.room.self.Key, own, pool.OpeningSequence(moving[0].Key, own.Key))
	} else if changed {
		e.signOwn(c, own)
	}
	e.keepNow()
	e.config.Report(PoolJoined{c.Category, c.Hash, count, c.Value(e.roomOf(c))})
}

// signOwn goes on from the record that is held, also one that came back from the room. Rule pool.own-record.
func (e *Engine) signOwn(c *counter, own pool.Share) {
	held, _ := e.store.Record(c.Hash, own.Key)
	e.signShare(c, e.room.self.Key, own, min(held.Sequence, math.MaxUint32-1)+1)
}

func (e *Engine) signShare(c *counter, key eddsa.PrivateKey, s pool.Share, sequence message.RecordSequence) {
	e.put(c, message.Record{
		Category: c.Category, Hash: c.Hash, PoolsEpoch: e.room.book.InForce.PoolsEpoch, Sequence: sequence,
		Base: int32(s.Base), Gains: uint32(s.Gains), Spends: uint32(s.Spends),
	}.Sign(e.room.context, key))
	e.push(change{c.Hash, s.Key})
}

// put stores a record, and reports whether that shows a share to have moved.
func (e *Engine) put(c *counter, r message.Record) bool {
	c.Store(e.roomOf(c).Stored, pool.ShareOf(message.IDOf(r.Key), r), r.Sequence)
	e.store.Put(r)
	c.shown = false
	e.keepSoon()
	return e.linkHeirs(c)
}

func (e *Engine) linkHeirs(c *counter) bool {
	rules := e.room.book.InForce
	return c.Moves.Link(slices.Concat(rules.Admitted, rules.Removed), func(key message.KeyID) message.RecordSequence {
		record, _ := e.store.Record(c.Hash, key)
		return record.Sequence
	})
}

// claimAgain acts at once, joined or not, and at the title screen too. Rule pool.claim-again.
func (e *Engine) claimAgain(counters ...*counter) {
	for _, c := range counters {
		if own, changed := c.ClaimAgain(e.roomOf(c)); changed {
			e.signOwn(c, own)
		}
		c.shown = false
	}
}

// Rule pool.written.
func (e *Engine) nextPoolWrite() (Write, bool) {
	for _, c := range e.counters {
		if c.shown {
			continue
		}
		c.shown = true
		if count, differs := c.Write(e.roomOf(c)); differs {
			e.store.Report(c.Hash, message.Value(count))
			return Write{c.Category, c.Hash, message.Value(count)}, true
		}
	}
	return Write{}, false
}

// SetCapacity says how much of a counter the game can show; 0 is no capacity. Rule pool.capacity.
func (e *Engine) SetCapacity(hash message.Hash, capacity message.Value) {
	if capacity == e.capacities[hash] {
		return
	}
	e.capacities[hash] = capacity
	if c := e.counterOf(hash); c != nil {
		c.SetCapacity(pool.Amount(capacity))
		c.shown = false
	}
}
