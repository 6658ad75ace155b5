package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/coopspec/conformance/catalog"
)

// maxSavedSize is several times a run of the whole suite in which everything fails.
const maxSavedSize = 32 << 20

var errForeign = errors.New("it is no report of a run; `conform relay` and `conform client` write one with --json FILE")

// Saved is the JSON report of a run that finished.
type Saved struct{ report jsonReport }

// Read takes a JSON report in UTF-8, or in UTF-16 with a byte order mark.
func Read(source io.Reader) (*Saved, error) {
	limited := &io.LimitedReader{R: source, N: maxSavedSize + 1}
	text, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	if limited.N == 0 {
		return nil, fmt.Errorf("it is over 32 MB, so %w", errForeign)
	}
	var j jsonReport
	err = json.Unmarshal(text, &j)
	switch syntax, broken := errors.AsType[*json.SyntaxError](err); {
	case broken:
		return nil, fmt.Errorf("its JSON is broken or cut off at byte %d, so %w", syntax.Offset, errForeign)
	case j.Format > jsonFormat && j.Summary != "":
		return nil, fmt.Errorf("it has format %d, and this conform reads format %d; use the one that wrote it", j.Format, jsonFormat)
	case err != nil || j.Format != jsonFormat || j.Scenarios == nil:
		return nil, errForeign
	case j.Error != "":
		return nil, fmt.Errorf("its run did not finish, so run that again. It ended with: %.300s", safe(j.Error))
	case len(j.Scenarios) == 0:
		return nil, fmt.Errorf("it has no scenario, so %w", errForeign)
	}
	return &Saved{j}, checkScenarios(j.Scenarios)
}

func checkScenarios(scenarios []jsonScenario) error {
	seen := map[string]bool{}
	for i, s := range scenarios {
		switch {
		case s.Rule == "" || s.ID == "" || s.Level != catalog.Required && s.Level != catalog.Advisory:
			return fmt.Errorf("scenario %d lacks a rule, an id or a level, so %w", i+1, errForeign)
		case !slices.Contains(catalog.Verdicts, s.Verdict):
			return fmt.Errorf("scenario %d has the verdict %.40q, so %w", i+1, s.Verdict, errForeign)
		case seen[s.ID]:
			return fmt.Errorf("it has %.200q twice, so %w", s.ID, errForeign)
		}
		seen[s.ID] = true
	}
	return nil
}
