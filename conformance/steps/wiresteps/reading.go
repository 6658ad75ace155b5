package wiresteps

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// defineReading defines the steps that parse the input and look at its fields.
func (s *scenario) defineReading(sc *godog.ScenarioContext) {
	steps.Define(sc, `they are read as (?:an?|the payload of an?) (\w+)`, s.readAs)

	steps.Define(sc, `each field has the value beside it`, s.fieldsAreAsStated)
	steps.Define(sc, `the field `+quoted+` reads (.+)`, func(name, value string) error { return s.hasFields(field{name, value}) })
	steps.Define(sc, `writing the fields back gives the same bytes`, func() error { return s.resultIs(s.input) })
	steps.Define(sc, `the byte at offset (\d+) gives the field `+quoted+` these values:`, s.byteSelects)
	steps.Define(sc, `without its last byte the input is `+outcomePattern, s.shortened)
	steps.Define(sc, `one more byte at the end is (ignored|rejected: .+)`, s.lengthened)
	steps.Define(sc, `with any one bit changed the input is rejected`, s.everyBitCounts)
	steps.Define(sc, `what still counts is (.+)`, s.stillCounts)
	steps.Define(sc, `a game would (use|drop) that roster`, s.rosterIsUsed)
}

func (s *scenario) readWith(read reader) {
	s.read, s.answer = read, new(read(s.input))
}

func (s *scenario) readAs(format string) error {
	read, ok := readers[format]
	if !ok {
		return fmt.Errorf("there is no reader for %q", format)
	}
	s.readWith(read)
	return nil
}

func (a answer) hasFields(want ...field) error {
	if err := a.is(accepted); err != nil {
		return err
	}
	for _, w := range want {
		i := slices.IndexFunc(a.fields, func(f field) bool { return f.name == w.name })
		if i < 0 {
			return catalog.Mismatch{Expected: w.String(), Came: "no such field"}
		}
		if err := same(w.String(), a.fields[i].String()); err != nil {
			return err
		}
	}
	return nil
}

func (s *scenario) hasFields(want ...field) error {
	if s.answer == nil {
		return errNoAnswer
	}
	return s.answer.hasFields(want...)
}

func (s *scenario) fieldsAreAsStated() error {
	if len(s.stated) == 0 {
		return errors.New("no earlier table of this scenario has values")
	}
	return s.hasFields(s.stated...)
}

func (s *scenario) byteSelects(offset int, name string, table *godog.Table) error {
	if s.read == nil {
		return errNoAnswer
	}
	rows, err := steps.RowsOf(table, "byte", "value")
	if err != nil {
		return err
	}
	for _, r := range rows {
		changed, err := withByte(s.input, offset, r["byte"])
		if err != nil {
			return err
		}
		if err := s.read(changed).hasFields(field{name, r["value"]}); err != nil {
			return err
		}
	}
	return nil
}

func (s *scenario) shortened(outcome string) error {
	if s.read == nil || len(s.input) == 0 {
		return errNoAnswer
	}
	return s.read(s.input[:len(s.input)-1]).is(outcome)
}

func (s *scenario) lengthened(outcome string) error {
	if s.read == nil {
		return errNoAnswer
	}
	longer := s.read(slices.Concat(s.input, []byte{0xff}))
	if outcome == "ignored" {
		return longer.hasFields(s.answer.fields...)
	}
	return longer.is(outcome)
}

func (s *scenario) everyBitCounts() error {
	if s.read == nil {
		return errNoAnswer
	}
	for bit := range 8 * len(s.input) {
		changed := slices.Clone(s.input)
		changed[bit/8] ^= 1 << (bit % 8)
		if s.read(changed).err == nil {
			return catalog.Mismatch{
				Expected: fmt.Sprintf("a rejection with bit %d of the byte at offset %d changed", bit%8, bit/8),
				Came:     "an input that is accepted",
			}
		}
	}
	return nil
}

func (s *scenario) stillCounts(want string) error {
	if s.answer == nil {
		return errNoAnswer
	}
	return same("a message that gives "+want, "a message that gives "+s.answer.usable)
}

func (s *scenario) rosterIsUsed(want string) error {
	roster, err := wire.ParseRoster(s.input)
	if err != nil {
		return answer{err: err}.is(accepted)
	}
	return same("a roster to "+want, "a roster to "+either(roster.Valid(), "use", "drop"))
}
