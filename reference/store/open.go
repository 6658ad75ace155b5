package store

import "example.com/coopspec/reference/message"

// MaxLearntCounters is the most counters that an [Open] store learns: twice the pools that a real game holds.
const MaxLearntCounters = 64

// Open is a store for one who has no table, and learns its rows from the room. Its table is its own, and grows.
type Open struct{ *Store }

// NewOpen returns a store with no rows yet.
func NewOpen(schema message.Schema) Open {
	return Open{New(&Table{schema: schema, index: map[message.Hash]int{}})}
}

// Learn reports whether the table now has the row. A hash stays in its first category, unless it is a flag at 0.
func (o Open) Learn(row message.Row) bool {
	t, isCounter := o.table, row.Category.HasCounters()
	if i, known := t.index[row.Hash]; known {
		if !isCounter && !t.rows[i].Category.HasCounters() && o.cells[i].held == 0 {
			t.rows[i] = row
		}
		return t.rows[i] == row
	}
	if len(t.rows) == MaxRows || isCounter && len(t.counters) == MaxLearntCounters {
		return false
	}
	t.list(len(t.rows), row)
	t.rows, o.cells = append(t.rows, row), append(o.cells, cell{})
	return true
}

// Forget puts a flag back to 0.
func (o Open) Forget(hash message.Hash) { o.hold(o.table.index[hash], 0) }

// Flags returns those above 0, in the order in which they were learnt.
func (o Open) Flags() (flags []message.Flag) {
	for i := range o.cells {
		if flag := o.flag(i); flag.Value > 0 {
			flags = append(flags, flag)
		}
	}
	return flags
}

// HoldsNothing reports whether there is neither a flag nor a record.
func (o Open) HoldsNothing() bool { return o.sums == [message.Categories]message.Sums{} }
