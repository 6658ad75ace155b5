package wiresteps

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/message"
)

type sums struct {
	*scenario
	sums *message.Sums
}

func (s *sums) define(sc *godog.ScenarioContext) {
	steps.Define(sc, `the number ([0-9a-f]{16}) is mixed`, func(digits string) {
		n, _ := strconv.ParseUint(digits, 16, 64) // the pattern lets only 16 hex digits through
		s.answer = &answer{bytes: fmt.Appendf(nil, "%016x", message.Mix(n))}
	})
	steps.Define(sc, `these flags are summed:`, s.sumFlags)
	steps.Define(sc, `that record is summed`, s.sumRecord)
	steps.Define(sc, `the schema is worked out for game version (\d+) and this table:`, s.workOutSchema)

	steps.Define(sc, `that gives ([0-9a-f]+)`, s.resultIsText)
	steps.Define(sc, `section (\d+) has the sum ([0-9a-f]{8}), and the others 0`, s.onlySumIs)
}

func (s *sums) add(entry message.Entry) {
	if s.sums == nil {
		s.sums = &message.Sums{}
	}
	s.sums[entry.Section()] += entry.Sum()
}

// flagsOf reads a row whose hash is one, or a range such as "10000001 to 100000c8".
func flagsOf(r steps.Row, valueColumn string) (flags []message.Flag, err error) {
	category, ok := message.CategoryNamed(r["category"])
	if !ok {
		return nil, fmt.Errorf("%q is no category", r["category"])
	}
	from, to, isRange := strings.Cut(r["hash"], " to ")
	first, firstErr := strconv.ParseUint(from, 16, 32)
	last, lastErr := strconv.ParseUint(either(isRange, to, from), 16, 32)
	value, valueErr := strconv.ParseUint(r[valueColumn], 10, 32)
	if err := errors.Join(firstErr, lastErr, valueErr); err != nil {
		return nil, err
	}
	for hash := first; hash <= last; hash++ {
		flags = append(flags, message.Flag{Category: category, Hash: message.Hash(hash), Value: message.Value(value)})
	}
	return flags, nil
}

func (s *sums) sumFlags(table *godog.Table) error {
	rows, err := steps.RowsOf(table, "category", "hash", "value")
	if err != nil {
		return err
	}
	for _, r := range rows {
		flags, err := flagsOf(r, "value")
		if err != nil {
			return err
		}
		for _, flag := range flags {
			s.add(flag)
		}
	}
	return nil
}

func (s *sums) sumRecord() error {
	entry, err := parseEntry(s.input)
	if err != nil {
		return answer{err: err}.is(accepted)
	}
	s.add(entry)
	return answer{fields: entryFields(entry)}.hasFields(s.stated...)
}

func (s *sums) onlySumIs(section int, want string) error {
	if s.sums == nil || section >= message.Sections {
		return fmt.Errorf("no earlier step of this scenario summed a section %d", section)
	}
	for i, sum := range s.sums {
		of := fmt.Sprintf("section %d with the sum ", i)
		if err := same(of+either(i == section, want, "00000000"), fmt.Sprintf("%s%08x", of, sum)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sums) workOutSchema(version int, table *godog.Table) error {
	rows, err := steps.RowsOf(table, "hash", "category", "type", "highest")
	if err != nil {
		return err
	}
	var all []message.Row
	for _, r := range rows {
		flags, err := flagsOf(r, "highest")
		if err != nil {
			return err
		}
		for _, f := range flags {
			all = append(all, message.Row{Hash: f.Hash, Category: f.Category, IsCount: r["type"] == "count", Limit: f.Value})
		}
	}
	s.answer = &answer{bytes: []byte(message.SchemaOf(message.GameVersion(version), all).String())}
	return nil
}
