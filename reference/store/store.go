// Package store holds a game's merged state: flags, pool records and their sums, beside what the save itself has.
// It merges whatever it is given; package progress decides what may get here.
package store

import "example.com/coopspec/reference/message"

// Store is the state of one game. Each hash given to it must be in its table.
type Store struct {
	table *Table
	cells []cell // one for each row
	// sums has each category apart, so that a change of rules costs nothing.
	sums    [message.Categories]message.Sums
	records map[message.Hash][]record
	writes  []int // rows that the game may lack, oldest first
}

type cell struct {
	held    message.Value // the highest in the room
	local   message.Value // what the save has
	written message.Value // what it was last given
	queued  bool
}

// New returns an empty store.
func New(table *Table) *Store {
	return &Store{table: table, cells: make([]cell, len(table.rows)), records: map[message.Hash][]record{}}
}

// Table returns the store's table.
func (s *Store) Table() *Table { return s.table }

// Sums returns the sums of what counts under these modes. Rule digest.sums.
func (s *Store) Sums(modes message.Modes) (sums message.Sums) {
	for category, mode := range modes {
		if mode != message.Own {
			for section, sum := range &s.sums[category] {
				sums[section] += sum
			}
		}
	}
	return sums
}

// Entries returns all that counts in one section under these modes. An own category stays held, but does not count.
// Rule merge.own-category. Rule merge.passed-on.
func (s *Store) Entries(section message.SectionIndex, modes message.Modes) []message.Entry {
	entries := make([]message.Entry, 0, len(s.table.flagsIn[section]))
	for _, i := range s.table.flagsIn[section] {
		if flag := s.flag(i); flag.Value > 0 && modes[flag.Category] == message.Shared {
			entries = append(entries, flag)
		}
	}
	for _, i := range s.table.counters {
		for _, r := range s.records[s.table.rows[i].Hash] {
			if r.section == section && modes[r.Category] == message.Pool {
				entries = append(entries, r.Record)
			}
		}
	}
	return entries
}
