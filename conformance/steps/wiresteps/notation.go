package wiresteps

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
)

const quoted = steps.Quoted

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

// parseLayout joins the bytes of a table with one field a row, and returns the values that are written beside them.
func parseLayout(table *godog.Table) (all []byte, stated []field, err error) {
	rows, err := steps.RowsOf(table, "offset", "bytes", "field")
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
