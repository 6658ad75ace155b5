package store

import "example.com/coopspec/reference/message"

// Flag returns a flag at the value that is held.
func (s *Store) Flag(hash message.Hash) message.Flag { return s.flag(s.table.index[hash]) }

func (s *Store) flag(i int) message.Flag {
	row := s.table.rows[i]
	return message.Flag{Category: row.Category, Hash: row.Hash, Value: s.cells[i].held}
}

// Local returns what the save has of a flag or a counter.
func (s *Store) Local(hash message.Hash) message.Value { return s.cells[s.table.index[hash]].local }

// Merge takes a value from the room, and reports whether it was higher than the one held.
// Rule merge.flag. Rule merge.highest.
func (s *Store) Merge(hash message.Hash, value message.Value) bool {
	i := s.table.index[hash]
	if value <= s.cells[i].held {
		return false
	}
	s.hold(i, value)
	s.queue(i)
	return true
}

// Report takes a value from the game, and reports whether a flag rose by it.
func (s *Store) Report(hash message.Hash, value message.Value) bool {
	i := s.table.index[hash]
	s.cells[i].local = value
	rose := s.brought(i) > s.cells[i].held
	if rose {
		s.hold(i, s.brought(i))
	}
	return rose
}

// brought is what the save adds to a row's flag. Others would hold a value above the limit against this game.
func (s *Store) brought(i int) message.Value {
	if row := s.table.rows[i]; !row.Category.HasCounters() {
		return min(s.cells[i].local, row.Limit)
	}
	return 0
}

func (s *Store) hold(i int, value message.Value) {
	old := s.flag(i)
	if old.Value != value {
		s.cells[i].held = value
		s.sums[old.Category][old.Section()] += s.flag(i).Sum() - old.Sum()
	}
}

// ForgetMerged goes back to the flags of the save, which the game thus brings to any room.
// Rule merge.forgets. Rule merge.joiner-brings.
func (s *Store) ForgetMerged() {
	for i := range s.cells {
		s.hold(i, s.brought(i))
		s.cells[i].written, s.cells[i].queued = 0, false
	}
	s.writes = nil
}

// Load holds the flags of another save, and no others.
func (s *Store) Load(save map[message.Hash]message.Value) {
	for i, row := range s.table.rows {
		s.cells[i].local = save[row.Hash]
	}
	s.ForgetMerged()
}

// lacks is false for a value that the game was given and has cleared since: it knows better.
func (c cell) lacks() bool { return c.held > c.local && c.held != c.written }

func (s *Store) queue(i int) {
	if c := &s.cells[i]; c.lacks() && !c.queued {
		c.queued, s.writes = true, append(s.writes, i)
	}
}

// Review looks again at what the game lacks, since new rules may share more.
func (s *Store) Review() {
	for i := range s.cells {
		s.queue(i)
	}
}

// NextWrite returns a shared flag that is higher than in the save, and counts it as written. Rule play.applied.
func (s *Store) NextWrite(modes message.Modes) (message.Flag, bool) {
	for len(s.writes) > 0 {
		flag, c := s.flag(s.writes[0]), &s.cells[s.writes[0]]
		s.writes, c.queued = s.writes[1:], false
		if c.lacks() && modes[flag.Category] == message.Shared {
			c.local, c.written = c.held, c.held
			return flag, true
		}
	}
	return message.Flag{}, false
}
