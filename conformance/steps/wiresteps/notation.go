package wiresteps

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cucumber/godog"
)

const quoted = `"([^"]*)"`

// parseBytes reads groups of hex digits. A group followed by *N stands N times: "4e43 00*22".
func parseBytes(text string) ([]byte, error) {
	var all []byte
	for _, word := range strings.Fields(text) {
		digits, times, repeated := strings.Cut(word, "*")
		if !repeated {
			times = "1"
		}
		group, digitsErr := hex.DecodeString(digits)
		count, countErr := strconv.ParseUint(times, 10, 16)
		if err := errors.Join(digitsErr, countErr); err != nil {
			return nil, fmt.Errorf("%q is not hex digits with an optional *count: %w", word, err)
		}
		all = append(all, bytes.Repeat(group, int(count))...)
	}
	return all, nil
}

var characterCode = regexp.MustCompile(`\{U\+[0-9A-F]{4,5}\}`)

// parseText replaces each code such as {U+0009}, which stands for a character that a reader could not see.
func parseText(text string) string {
	return characterCode.ReplaceAllStringFunc(text, func(code string) string {
		n, _ := strconv.ParseInt(strings.Trim(code, "{U+}"), 16, 32) // the pattern lets only hex digits through
		return string(rune(n))
	})
}

// row is one line of a step's table, by the column's heading.
type row map[string]string

// rowsOf insists on rows and on the needed columns, so that a slip in a feature cannot make a step check nothing.
func rowsOf(table *godog.Table, needed ...string) ([]row, error) {
	if len(table.Rows) < 2 {
		return nil, errors.New("the table has no row under its headings")
	}
	var rows []row
	for _, line := range table.Rows[1:] {
		r := row{}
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

// parseLayout joins the bytes of a table with one field a row, and returns the values that are written beside them.
func parseLayout(table *godog.Table) (all []byte, stated []field, err error) {
	rows, err := rowsOf(table, "offset", "bytes", "field")
	if err != nil {
		return nil, nil, err
	}
	for _, r := range rows {
		if r["offset"] != strconv.Itoa(len(all)) {
			return nil, nil, fmt.Errorf("the table puts %q at offset %s, but it starts at %d", r["field"], r["offset"], len(all))
		}
		b, err := parseBytes(r["bytes"])
		if err != nil {
			return nil, nil, err
		}
		all = append(all, b...)
		switch r["value"] {
		case "":
		case "as it is":
			stated = append(stated, opaque(r["field"], b))
		default:
			stated = append(stated, field{r["field"], r["value"]})
		}
	}
	return all, stated, nil
}
