package scripted

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/message"
)

// Probe reports whether the game takes a digest of this member, which send seals and sends as it likes.
//
// The digest carries Mira's charter two epochs on, and her own behind it carries the epoch between. The game then shows
// the later epoch if it took the member's digest, and the earlier if it refused that, so neither verdict is a silence.
func (s *Stage) Probe(m *Member, send func(message.Digest)) (taken bool, err error) {
	s.Charter = s.Sign(*s.Charter)
	probe := m.Digest()
	probe.Charter = s.Sign(*s.Charter)
	send(probe)
	if err := s.awaitCharter(); err != nil {
		return false, err
	}
	if taken = s.Carried().Epoch == probe.Charter.Epoch; taken {
		s.Charter = probe.Charter
	}
	return taken, nil
}

// Stores reports whether the game stores an entry that send sends: its sum for that section moves if it does.
func (s *Stage) Stores(entry message.Entry, send func()) (bool, error) {
	if err := s.Refresh(); err != nil {
		return false, err
	}
	before := s.Game.Digest.Sums[entry.Section()]
	send()
	if err := s.Refresh(); err != nil {
		return false, err
	}
	return s.Game.Digest.Sums[entry.Section()] != before, nil
}

// Ask has a member show sums that differ from the game's in these sections.
func (m *Member) Ask(sections ...message.SectionIndex) {
	d := m.Digest()
	for _, section := range sections {
		d.Sums[section] = ^d.Sums[section]
	}
	m.SendDigest(d)
}

// AllSections lists them.
func AllSections() []message.SectionIndex {
	all := make([]message.SectionIndex, message.Sections)
	for i := range all {
		all[i] = message.SectionIndex(i)
	}
	return all
}

// ReadOut returns all that the game holds in some sections. It has all once the entries add up to the game's sums.
func (s *Stage) ReadOut(m *Member, sections ...message.SectionIndex) ([]message.Entry, error) {
	const readOutTime = 12 * time.Second // a real game's full save takes 4 s
	if err := s.Refresh(); err != nil {
		return nil, err
	}
	var (
		next = len(s.Heard)
		held = map[RecordName]message.Entry{}
		sums message.Sums
	)
	open := func() []message.SectionIndex {
		for ; next < len(s.Heard); next++ {
			for _, entry := range s.Heard[next].Entries {
				if s.Heard[next].For(m) && slices.Contains(sections, entry.Section()) {
					if old := held[nameOf(entry)]; old != nil {
						sums[entry.Section()] -= old.Sum()
					}
					held[nameOf(entry)] = entry
					sums[entry.Section()] += entry.Sum()
				}
			}
		}
		return slices.DeleteFunc(slices.Clone(sections), func(i message.SectionIndex) bool {
			return s.Game.Digest != nil && sums[i] == s.Game.Digest.Sums[i]
		})
	}
	if len(open()) > 0 && !s.Insist(func() { m.Ask(open()...) }, againTime, func() bool { return len(open()) == 0 }, readOutTime) {
		expected := fmt.Sprintf("SECTIONs for %s that add up to the game's sum for section %d", m.Name, open()[0])
		if len(held) == 0 {
			return nil, s.Missing(expected)
		}
		return nil, Unsure(expected, "%d entries that do not", len(held))
	}
	return slices.Collect(maps.Values(held)), nil
}

func nameOf(entry message.Entry) RecordName {
	if r, isRecord := entry.(message.Record); isRecord {
		return RecordName{message.IDOf(r.Key), r.Hash}
	}
	return RecordName{Hash: entry.(message.Flag).Hash}
}

// Held returns the value that the game holds for a flag, as it tells this member.
func (s *Stage) Held(m *Member, flag message.Flag) (message.Value, error) {
	entries, err := s.ReadOut(m, flag.Section())
	for _, entry := range entries {
		if held, isFlag := entry.(message.Flag); isFlag && held.Hash == flag.Hash {
			return held.Value, nil
		}
	}
	return 0, err
}

// steppingFlags are quest counts that every game of version 1.1.1 shares, up to 999. No feature names them.
var steppingFlags = []message.Hash{0x692d57cb, 0x0c7a5fd0, 0x204d2063, 0x235c7d9a}

// NextFlag returns a flag that the game lacks: a count that is one higher each time.
func (s *Stage) NextFlag(m *Member) (message.Flag, error) {
	const highest = 999
	for _, hash := range steppingFlags[slices.Index(steppingFlags, s.step.Hash)+1:] {
		if s.step.Hash != 0 && s.step.Value < highest {
			break
		}
		next := message.Flag{Category: message.Quest, Hash: hash}
		var err error
		if next.Value, err = s.Held(m, next); err != nil {
			return next, err
		}
		s.step = next
	}
	if s.step.Value >= highest {
		return s.step, catalog.OutOfReach("earlier runs have used up the quest counts of this save; give the game a fresh one")
	}
	s.step.Value++
	return s.step, nil
}
