package clientsteps

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
)

// aFlag is the pattern of one such as "songs 01c20002 = 1".
const aFlag = `([a-z]+ [0-9a-f]{8} = \d+)`

// flags is what the steps remember of entries.
type flags struct {
	flag    message.Flag  // "that flag"
	entry   message.Entry // "it"
	planned []planned
}

func parseFlag(text string) (flag message.Flag, err error) {
	var category, hash string
	if _, err := fmt.Sscanf(text, "%s %s = %d", &category, &hash, &flag.Value); err != nil {
		return flag, err
	}
	number, err := strconv.ParseUint(hash, 16, 32)
	known := false
	if flag.Category, known = message.CategoryNamed(category); !known {
		return flag, fmt.Errorf("%q is no category", category)
	}
	flag.Hash = message.Hash(number)
	return flag, err
}

// withFlag makes a step of one that takes the flag that its text names. That is "that flag" from then on.
func (w *world) withFlag(step func() error) func(string) error {
	return func(text string) (err error) {
		if w.flag, err = parseFlag(text); err != nil {
			return err
		}
		return step()
	}
}

func (w *world) defineFlags(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` sends `+aFlag, func(name, flag string) error {
		return w.withFlag(func() error { return w.offerEntry(w.flag, func() { w.member(name).Push(w.flag) }) })(flag)
	})
	steps.Define(sc, name+` sends a new flag`, func(name string) error { return w.sendNewFlag(w.member(name), plainly) })
	steps.Define(sc, name+` sends a new flag `+oneOf(oddSections), func(name, how string) error {
		return w.sendNewFlag(w.member(name), oddSections[how])
	})
	steps.Define(sc, `the game (stores|does not store) it`, func(verdict string) error { return w.isStored(verdict == "stores", "") })
	steps.Define(sc, `the game (?:has taken a new flag|takes flags) from `+name, func(name string) error { return w.takesFlagsFrom(w.member(name)) })
	steps.Define(sc, name+`'s sections fare like this:`, w.sectionsFare)

	steps.Define(sc, `the game holds `+aFlag, w.withFlag(func() error {
		return w.holds(trace.Entry(w.flag), func(held message.Value) bool { return held == w.flag.Value })
	}))
	steps.Define(sc, `the game still holds that flag`, func() error {
		return w.holds(trace.Entry(w.flag), func(held message.Value) bool { return held == w.flag.Value })
	})
	steps.Define(sc, `the game (?:still )?lacks that flag`, func() error {
		return w.holds("less than "+trace.Entry(w.flag), func(held message.Value) bool { return held < w.flag.Value })
	})

	steps.Define(sc, name+` shows another sum for that flag's section`, func(name string) {
		w.Pass(2 * leeway) // since it was last sent that section
		w.member(name).Ask(w.flag.Section())
	})
	steps.Define(sc, `the game sends `+name+` that flag`, func(name string) error {
		m := w.member(name)
		for range 3 { // the member goes on showing that sum, as a game would
			if w.AwaitSince(w.before.heard, func(h *scripted.Heard) bool { return h.For(m) && w.hasFlag(h) }, seconds(2)) != nil {
				return nil
			}
			m.Ask(w.flag.Section())
		}
		return w.Missing("a SECTION for " + name + " with " + trace.Entry(w.flag))
	})
	steps.Define(sc, `each of the game's sections is signed for its seat, under a counter of its own`, w.sectionsAreSigned)
}

func (w *world) hasFlag(h *scripted.Heard) bool {
	return slices.Contains(h.Entries, message.Entry(w.flag))
}

// offerEntry has send send an entry. "It" is then that entry.
func (w *world) offerEntry(entry message.Entry, send func()) (err error) {
	w.entry = entry
	w.taken, err = w.Stores(entry, send)
	return err
}

func (w *world) isStored(stored bool, where string) error {
	switch {
	case stored && !w.taken:
		return unsure("the game to store "+trace.Entry(w.entry)+where, "a digest with the same sum for its section as before")
	case !stored && w.taken:
		return unsure("the game not to store "+trace.Entry(w.entry)+where, "a digest in which the sum for its section has moved")
	}
	return nil
}

// sendSection is a way to sign and send a section.
type sendSection func(*world, *scripted.Member, message.Section)

func plainly(_ *world, m *scripted.Member, s message.Section) { m.SendSection(m.Sign(s)) }

func (w *world) sendNewFlag(m *scripted.Member, send sendSection) (err error) {
	if w.flag, err = w.NextFlag(w.Members[0]); err != nil {
		return err
	}
	return w.offerEntry(w.flag, func() { send(w, m, m.Section(w.flag)) })
}

// takesFlagsFrom also waits for a game that accepts every room, but not at once.
func (w *world) takesFlagsFrom(m *scripted.Member) error {
	err := w.sendNewFlag(m, plainly)
	for end := w.Now().Add(actTime); err == nil && !w.taken && w.Now() < end; {
		w.Pass(200 * time.Millisecond)
		err = w.offerEntry(w.flag, func() { m.Push(w.flag) })
	}
	if err != nil {
		return err
	}
	return w.isStored(true, " from "+m.Name)
}

var oddSections = func() map[string]sendSection {
	odd := map[string]sendSection{
		"in another schema": func(w *world, m *scripted.Member, s message.Section) {
			s.Schema++
			plainly(w, m, s)
		},
		"signed by Mira's key": func(w *world, m *scripted.Member, s message.Section) {
			m.SendSection(s.Sign(w.Secret.Context(), m.Seat, w.Mira.Key))
		},
		"raised after the signing": func(w *world, m *scripted.Member, s message.Section) { m.SendSection(w.signedLower(m, s)) },
		"behind a changed copy of it": func(w *world, m *scripted.Member, s message.Section) {
			genuine := m.Sign(s)
			changed := genuine
			changed.Packed = message.Flag{Category: w.flag.Category, Hash: w.flag.Hash}.Append(nil)
			m.SendSection(changed)
			m.SendSection(genuine)
		},
	}
	for words, place := range elsewhere {
		odd[words] = func(w *world, m *scripted.Member, s message.Section) {
			room, seat := place(w, m.Seat)
			m.SendSection(s.Sign(room, seat, m.Key))
		}
	}
	return odd
}()

// signedLower returns the section with the signature that it would have if its flag were one lower.
func (w *world) signedLower(m *scripted.Member, s message.Section) message.Section {
	lower, flag := s, w.flag
	flag.Value--
	lower.Packed = flag.Append(nil)
	s.Signature = m.Sign(lower).Signature
	return s
}

func (w *world) sectionsFare(name string, table *godog.Table) error {
	rows, err := fates(table)
	for _, row := range rows {
		err := w.sendNewFlag(w.member(name), func(w *world, m *scripted.Member, s message.Section) {
			if s.Counter = message.SectionCounter(row.counter); row.broken {
				m.SendSection(w.signedLower(m, s))
			} else {
				plainly(w, m, s)
			}
		})
		if err == nil {
			err = w.isStored(row.taken, " from "+row.words)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (w *world) holds(expected string, good func(message.Value) bool) error {
	held, err := w.Held(w.Members[0], w.flag)
	if err == nil && !good(held) {
		return unsure("the game to hold "+expected, "its answer, in which that is %d", held)
	}
	return err
}

func (w *world) sectionsAreSigned() error {
	used := map[message.SectionCounter]*scripted.Heard{}
	for _, h := range steps.Filter(w.Heard, func(h *scripted.Heard) bool { return h.Section != nil }) {
		if !eddsa.Verify(w.Game.Digest.Identity.Key, h.Section.Signed(w.Secret.Context(), w.Game.Seat), h.Section.Signature) {
			return wrong("sections that the game's key has signed for its seat", "%s, whose signature does not pass", h)
		}
		if earlier := used[h.Section.Counter]; earlier != nil && earlier.Section.Signature != h.Section.Signature {
			return wrong("a new counter for each section", "%s, after %s", h, earlier)
		}
		used[h.Section.Counter] = h
	}
	return nil
}
