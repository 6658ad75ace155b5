package progress

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// startPools follows a signer's first charter. The player has accepted no other, so no pool has been joined.
func (e *Engine) startPools() {
	e.store.KeepRecords(e.inPools)
	e.newCounters()
	e.room.recalled, e.room.counted, e.room.earlier = false, nil, nil
}

// followCharter brings the pools in line with a charter that has just replaced another of its signer.
// A removal in it acts before its reset. Rule pool.removal. Rule pool.remove-and-reset. Rule pool.leave.
func (e *Engine) followCharter(before *message.Charter) {
	now := e.room.book.InForce
	removes := slices.ContainsFunc(now.Removed, func(key message.KeyID) bool { return !slices.Contains(before.Removed, key) })
	for _, c := range e.counters {
		e.linkHeirs(c)
		if removes {
			c.NoteRemoval()
		}
	}
	if now.PoolsEpoch != before.PoolsEpoch {
		e.resetPools()
	} else {
		e.store.KeepRecords(e.inPools)
		e.claimAgain(e.counters...)
	}
	for _, c := range e.counters {
		if !e.mayUse(c) {
			c.Leave()
		}
	}
}

// resetPools takes any other pools' epoch for one reset, however many were missed. Rule pool.reset.
func (e *Engine) resetPools() {
	carries := map[*counter]pool.Share{}
	for _, c := range e.counters {
		reset := pool.Reset{Admits: e.room.book.Admits, Pooled: e.room.book.Modes[c.Category] == message.Pool, Missed: e.room.behind}
		if carry, signs := c.Reset(e.roomOf(c), reset); signs {
			carries[c] = carry
		}
	}
	e.store.KeepRecords(e.inPools)
	for _, c := range e.counters {
		if carry, signs := carries[c]; signs {
			e.signOwn(c, carry)
		}
	}
}
