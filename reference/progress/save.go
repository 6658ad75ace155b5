package progress

import (
	"errors"
	"fmt"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/store"
)

// ErrUndeclared is the fault of a hash that is not in the game's table.
var ErrUndeclared = errors.New("not among the game's flags and counters")

// Save is what a save holds, by hash. What is left out is 0.
type Save map[message.Hash]message.Value

// Load starts the play of a save, with the table of the game. It forgets the flags that were merged, and ignores
// hashes that are not in the table. Rule merge.forgets. Rule play.other-save. Rule pool.records-stay.
func (e *Engine) Load(table *store.Table, save Save) {
	if table != e.store.Table() {
		e.store = store.New(table)
		e.newCounters()
	}
	e.store.Load(save)
	for _, c := range e.counters {
		c.Unload()
	}
	e.saves++
	if e.stay != nil {
		e.stay.caughtUp, e.stay.digestToAll, e.stay.pushes = false, true, pushes{}
	}
	e.touched = true
}

// Reloads returns how many saves were loaded after the first.
func (e *Engine) Reloads() int { return max(0, e.saves-1) }

// Set notes a value of the save, while it is being played. Rule merge.push.
func (e *Engine) Set(hash message.Hash, value message.Value) error {
	row, known := e.store.Table().Row(hash)
	if !known {
		return fmt.Errorf("%s is %w", hash, ErrUndeclared)
	}
	before := e.store.Local(hash)
	switch rose := e.store.Report(hash, value); {
	case row.Category.HasCounters():
		if c := e.counterOf(hash); value != before || !c.Joined() {
			e.report(c)
		}
	case rose && e.stay != nil && e.room.book.Modes[row.Category] == message.Shared:
		e.push(change{hash: hash})
	}
	return nil
}

// Write is a flag or a counter that the game must set.
type Write struct {
	Category message.Category
	Hash     message.Hash
	Value    message.Value
}

// NextWrite returns what the game must now set, and counts it as set. Storing, passing on and counting gains and
// spends go on while writes wait. Rule offer.holds-writes.
func (e *Engine) NextWrite() (Write, bool) {
	if e.offerState() != OfferAccepted {
		return Write{}, false
	}
	if flag, lacks := e.store.NextWrite(e.room.book.Modes); lacks {
		return Write(flag), true
	}
	return e.nextPoolWrite()
}

// Schema returns the table's, or 0 before the first save.
func (e *Engine) Schema() message.Schema { return e.store.Table().Schema() }

// Sums returns what the next digest would say. They are all 0 without a charter. Rule digest.sums.
func (e *Engine) Sums() message.Sums {
	if e.stay == nil {
		return message.Sums{}
	}
	return e.store.Sums(e.room.book.Modes)
}
