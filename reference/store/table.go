package store

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/coopspec/reference/message"
)

// MaxRows is the size of the largest table. A real game holds no more flags.
const MaxRows = 65536

// Table is a game's flags and counters. It never changes, so many stores can use one. The zero value is the table
// of a game that has played no save yet: empty, with schema 0.
type Table struct {
	schema   message.Schema
	rows     []message.Row
	index    map[message.Hash]int
	flagsIn  [message.Sections][]int
	counters []int
}

// NewTable returns the table of these rows under a schema, or says what is wrong with them.
func NewTable(schema message.Schema, rows []message.Row) (*Table, error) {
	if len(rows) > MaxRows {
		return nil, fmt.Errorf("%d flags and counters are too many: a game can have %d", len(rows), MaxRows)
	}
	if schema == 0 {
		return nil, errors.New("schema 0 means that no save was played: choose another version or schema")
	}
	t := &Table{schema: schema, rows: slices.Clone(rows), index: make(map[message.Hash]int, len(rows))}
	for i, row := range rows {
		if err := t.check(row); err != nil {
			return nil, err
		}
		t.list(i, row)
	}
	return t, nil
}

func (t *Table) list(i int, row message.Row) {
	t.index[row.Hash] = i
	if row.Category.HasCounters() {
		t.counters = append(t.counters, i)
	} else {
		section := message.Flag{Hash: row.Hash}.Section()
		t.flagsIn[section] = append(t.flagsIn[section], i)
	}
}

func (t *Table) check(row message.Row) error {
	switch _, twice := t.index[row.Hash]; {
	case twice:
		return fmt.Errorf("hash %s is declared twice: each flag and counter needs its own", row.Hash)
	case row.Category >= message.Categories:
		return fmt.Errorf("%s is in %s, which does not exist", row.Hash, row.Category)
	case row.Limit == 0:
		return fmt.Errorf("%s has limit 0, so it could never be set: give its highest value", row.Hash)
	case row.Limit > math.MaxInt32:
		return fmt.Errorf("%s has limit %d: a save holds at most %d", row.Hash, row.Limit, math.MaxInt32)
	case !row.IsCount && row.Limit != 1:
		return fmt.Errorf("%s is on or off, but has limit %d: make it a count, or its limit 1", row.Hash, row.Limit)
	}
	return nil
}

// Schema returns the number by which games tell that they have the same table.
func (t *Table) Schema() message.Schema { return t.schema }

// Counters returns the rows that can be pooled.
func (t *Table) Counters() (rows []message.Row) {
	for _, i := range t.counters {
		rows = append(rows, t.rows[i])
	}
	return rows
}

// Row looks up a flag or a counter.
func (t *Table) Row(hash message.Hash) (message.Row, bool) {
	i, ok := t.index[hash]
	if !ok {
		return message.Row{}, false
	}
	return t.rows[i], true
}
