package clientsteps

import (
	"fmt"
	"slices"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
)

// This file sets the scenes of features/pools. A game needs no command for that: the pool itself writes its count.

// presentKeys returns those of the members who are in the room and not removed.
func (w *world) presentKeys() (keys []message.KeyID) {
	for _, m := range w.Members {
		if !slices.Contains(w.Charter.Removed, m.ID()) {
			keys = append(keys, m.ID())
		}
	}
	return keys
}

// admitAll has Mira admit the game and every member. A game that is the maker does that itself.
func (w *world) admitAll() error {
	if w.MarksGame {
		return nil
	}
	return w.Decree(func(c *message.Charter) {
		for _, key := range append(w.presentKeys(), w.GameID()) {
			if !slices.Contains(c.Admitted, key) {
				c.Admitted = append(c.Admitted, key)
			}
		}
	})
}

// resetWith returns the step in which Mira starts new pools for everyone in the room, with a change if there is one.
func (w *world) resetWith(change func(*message.Charter)) func() error {
	return func() error {
		return w.Decree(func(c *message.Charter) {
			c.PoolsEpoch++
			if c.Admitted = append(w.presentKeys(), w.GameID()); change != nil {
				change(c)
			}
		})
	}
}

// catchUp does what the members of a real room would: hand on the records, and come to hold what the game holds.
// A game joins a pool only then.
func (w *world) catchUp() error {
	var records []message.Entry
	for _, r := range w.roomRecords() {
		records = append(records, r)
	}
	w.pushAll(w.Members[0], records)
	if err := w.Refresh(); err != nil {
		return err
	}
	w.Ahead = false
	w.echo()
	w.Pass(frameTime + w.RoundTrip())
	return nil
}

func (w *world) catchUpUntil(expected string, done func() bool) error {
	for end := w.Now().Add(actTime + scripted.DigestTime); w.Now() < end; {
		if err := w.catchUp(); err != nil || done() {
			return err
		}
	}
	return w.Missing(expected + ", once it is admitted and all sums agree")
}

// join has the game join the pool. Its records show which counters of small keys it has: the first empty one is taken.
func (w *world) join() error {
	joined := func() bool {
		_, found := w.ownRecord(w.counter)
		return found || w.counter == 0 && len(w.ownRecords(w.category)) > 0
	}
	if err := inTurn(w.admitAll, func() error { return w.catchUpUntil("the game's record in the pool", joined) }); err != nil || w.counter != 0 {
		return err
	}
	own := w.ownRecords(w.category)
	empty := slices.IndexFunc(own, func(r message.Record) bool { return r.Base == 0 })
	if empty < 0 && w.MarksGame {
		return catalog.OutOfReach("needs a save with a dungeon in which the player has no key")
	}
	w.counter = own[max(empty, 0)].Hash
	return nil
}

// emptyPools starts new pools into which nobody carries anything, and then admits the members but not the game.
func (w *world) emptyPools() error {
	admitMembers := func() error { return w.Decree(func(c *message.Charter) { c.Admitted = w.presentKeys() }) }
	clear(w.records)
	return inTurn(w.resetWith(func(c *message.Charter) { c.Admitted = nil }), admitMembers)
}

// giveKeys leaves the game with a count in its save, outside an empty pool. Alone in a pool, its base shows its count.
func (w *world) giveKeys(count int32) error {
	var has int32
	for range 3 {
		if err := inTurn(w.emptyPools, w.join); err != nil {
			return err
		}
		own, _ := w.ownRecord(w.counter)
		if has = own.Base; has == count {
			return w.emptyPools()
		}
		err := w.record(w.Mira, w.Mira, func(r *message.Record) { r.Gains, r.Spends = uint32(max(count-has, 0)), uint32(max(has-count, 0)) })
		if err != nil {
			return err
		}
	}
	return unsure(fmt.Sprintf("the game to join a new pool with the %d keys that the last one held", count), "a base of %d; it must be playing, and not paused", has)
}

// planKeys has to learn the counter from a first start, if the game can be told of a change only at its start.
func (w *world) planKeys(now, later int32) error {
	if err := inTurn(func() error { return w.acceptedRoom("Mira") }, w.join, w.emptyPools); err != nil {
		return err
	}
	w.plan(planned{Hash: w.counter, Value: now, Frame: 1}, planned{Hash: w.counter, Value: later, Frame: w.plannedFrame()})
	if !w.Driver.Can(adapter.Set) {
		if err := w.restart(); err != nil {
			return err
		}
	}
	return w.carryOutPlan(1, w.plannedTime())
}

// restartWith sets the count again after the restart, since nothing outside can make a real game save.
func (w *world) restartWith(count int32) error {
	w.Pass(2 * frameTime)
	w.plan(planned{Hash: w.counter, Value: count, Frame: 1})
	return w.restartAndJoin(func() error { return w.carryOutPlan(1, w.plannedTime()) })
}

func (w *world) restartAndJoin(between func() error) error {
	w.Ahead = true
	return inTurn(w.restart, between, func() error { return w.Introduce(w.Members...) }, w.join)
}

func (w *world) spendAndCrash(count int32) error {
	w.Pass(readTime) // for the game to have saved all that came before
	if err := w.Do(adapter.Command{Do: adapter.Spend, Hash: adapter.Hash(w.counter), Value: count}); err != nil {
		return err
	}
	if !w.Wait(func() bool { r, _ := w.ownRecord(w.counter); return r.Spends > 0 }, actTime) {
		return w.Missing("the game's record with that spend")
	}
	w.Kill()
	return nil
}
