package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cucumber/godog"
)

// Parts of step patterns.
const (
	Name   = `([A-Z][a-z]+)`
	Names  = `([A-Z][a-z]+(?:(?:, | and )[A-Z][a-z]+)*)`
	Quoted = `"([^"]*)"`
)

var separator = regexp.MustCompile(`, | and `)

// Split reads a list such as "Mira, Tomas and Ines".
func Split(list string) []string { return separator.Split(list, -1) }

var characterCode = regexp.MustCompile(`\{U\+[0-9A-F]{4,5}\}`)

// ParseText replaces each code such as {U+0009}, which stands for a character that a reader could not see.
func ParseText(text string) string {
	return characterCode.ReplaceAllStringFunc(text, func(code string) string {
		n, _ := strconv.ParseInt(strings.Trim(code, "{U+}"), 16, 32) // the pattern lets only hex digits through
		return string(rune(n))
	})
}

// Row is one line of a step's table, by the column's heading.
type Row map[string]string

// RowsOf insists on rows and on the needed columns, so that a slip in a feature cannot make a step check nothing.
func RowsOf(table *godog.Table, needed ...string) ([]Row, error) {
	if len(table.Rows) < 2 {
		return nil, errors.New("the table has no row under its headings")
	}
	var rows []Row
	for _, line := range table.Rows[1:] {
		r := Row{}
		for i, cell := range line.Cells {
			r[table.Rows[0].Cells[i].Value] = cell.Value
		}
		rows = append(rows, r)
	}
	for _, heading := range needed {
		if _, ok := rows[0][heading]; !ok {
			return nil, fmt.Errorf("the table has no column %q", heading)
		}
	}
	return rows, nil
}
