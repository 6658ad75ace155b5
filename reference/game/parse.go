package game

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/store"
)

// The table's own words.
const (
	wordVersion  = "version"
	wordUnshared = "unshared"
	wordOnOff    = "on/off"
	wordCount    = "count"
)

// ParseTable reads the text of a table file. An error names the line.
func ParseTable(text string) (*Table, error) {
	t := &Table{index: map[message.Hash]int{}}
	var lineOf []int // by row
	for i, line := range strings.Split(strings.ToLower(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := t.take(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		for len(lineOf) < len(t.rows) {
			lineOf = append(lineOf, i+1)
		}
	}
	for i, row := range t.rows {
		if row.Capacity == 0 {
			continue
		}
		if holder, _ := t.Row(row.Capacity); !holder.IsCount || holder.Category.HasCounters() {
			return nil, fmt.Errorf("line %d: the capacity %s must have a row of its own, as a count that is no counter", lineOf[i], row.Capacity)
		}
		t.limited = append(t.limited, row)
	}
	switch {
	case len(t.rows) == 0:
		return nil, errors.New(`it has no rows: add one such as "10000001 progress on/off"`)
	case t.version == 0:
		return nil, errors.New(`it names no game version: add the line "version 111" for 1.1.1`)
	}
	return t, nil
}

func (t *Table) take(words []string) error {
	switch {
	case len(words) == 0:
		return nil
	case words[0] == wordVersion:
		return t.takeVersion(words[1:])
	case len(words) < 3:
		return errors.New(`a row is a hash, a category and a type with spaces between, such as "10000001 progress on/off"; a remark starts with #`)
	}
	first, last, err := parseRange(words[0])
	if err != nil {
		return err
	}
	row, err := parseRow(words[1], words[2], words[3:])
	if err != nil {
		return err
	}
	return t.add(row, first, last)
}

func (t *Table) takeVersion(words []string) error {
	version, err := strconv.ParseUint(strings.Join(words, " "), 10, 8)
	switch {
	case t.version != 0:
		return errors.New("the version is given twice")
	case err != nil || version == 0:
		return errors.New("the version is one number from 1 to 255, such as 111 for 1.1.1")
	}
	t.version = message.GameVersion(version)
	return nil
}

func (t *Table) add(row Row, first, last message.Hash) error {
	if uint64(len(t.rows))+uint64(last-first) >= store.MaxRows {
		return fmt.Errorf("a table holds at most %d flags and counters", store.MaxRows)
	}
	for offset := range last - first + 1 {
		row.Hash = first + offset
		if _, twice := t.index[row.Hash]; twice {
			return fmt.Errorf("%s has a row already", row.Hash)
		}
		t.index[row.Hash], t.rows = len(t.rows), append(t.rows, row)
	}
	return nil
}

func parseRange(text string) (first, last message.Hash, err error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, errFirst := settings.ParseHash(from)
	last, errLast := settings.ParseHash(to)
	if errFirst != nil || errLast != nil || last < first {
		return 0, 0, fmt.Errorf("%.24q is neither a hash of up to eight hex digits nor a rising range such as 10000001-100000c8", text)
	}
	return first, last, nil
}

func parseRow(categoryName, typeName string, rest []string) (Row, error) {
	category, known := message.CategoryNamed(categoryName)
	row := Row{Row: message.Row{Category: category, IsCount: typeName == wordCount}, Unshared: categoryName == wordUnshared}
	switch {
	case !known && !row.Unshared:
		return row, fmt.Errorf("%.24q is no category: write progress, items, songs, quest, keys, rupees, ammo or unshared", categoryName)
	case !row.IsCount && typeName != wordOnOff:
		return row, fmt.Errorf("%.24q is no type: write on/off or count", typeName)
	case !row.IsCount && category.HasCounters():
		return row, fmt.Errorf("a row of %s is a counter: give it the type count", category)
	case row.Unshared:
		return row, nothingMore(rest, "an unshared row ends with its type")
	case !row.IsCount:
		row.Limit = 1
		return row, nothingMore(rest, "an on/off row ends with its type")
	}
	return parseLimits(row, rest)
}

func parseLimits(row Row, words []string) (Row, error) {
	if len(words) == 0 {
		return row, errors.New("a count needs its highest value, such as 999")
	}
	highest, err := strconv.ParseUint(words[0], 10, 32)
	if err != nil || highest == 0 || highest > MaxHighest {
		return row, fmt.Errorf("the highest value %.24q is no whole number from 1 to %d", words[0], MaxHighest)
	}
	row.Limit = message.Value(highest)
	if len(words) == 1 || !row.Category.HasCounters() {
		return row, nothingMore(words[1:], "only keys, rupees and ammo have a capacity")
	}
	if row.Capacity, err = settings.ParseHash(words[1]); err != nil || row.Capacity == 0 {
		return row, fmt.Errorf("the capacity %.24q is not the hash of another row; leave it out for none", words[1])
	}
	return row, nothingMore(words[2:], "a counter's row ends with its capacity")
}

func nothingMore(words []string, why string) error {
	if len(words) > 0 {
		return fmt.Errorf("%.24q is one word too many: %s, and a remark starts with #", words[0], why)
	}
	return nil
}
