package mutants

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Edit replaces a text that a source file has exactly once.
type Edit struct {
	File     string // from the module's root
	Old, New string
}

// parseEdits reads a source file's path, lines of old text that start with "-", lines of new text that start with "+",
// and so on. A "-" after a "+" or after a blank line starts another edit of the same file.
func parseEdits(text string) (edits []Edit, err error) {
	var (
		file     string
		previous byte
	)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line) + "\n"
		mark, rest := line[0], line[1:]
		switch {
		case mark == '#':
			continue
		case mark == '\n':
		case mark == '-' && file != "":
			if previous != '-' {
				edits = append(edits, Edit{File: file})
			}
			edits[len(edits)-1].Old += rest
		case mark == '+' && (previous == '-' || previous == '+'):
			edits[len(edits)-1].New += rest
		case mark != '-' && mark != '+' && strings.HasSuffix(line, ".go\n"):
			file = strings.TrimSpace(line)
		default:
			return nil, fmt.Errorf(`%q is out of place; give a Go file's path, then lines with "-", then lines with "+"`, strings.TrimSpace(line))
		}
		previous = mark
	}
	if len(edits) == 0 {
		return nil, errors.New("it changes nothing")
	}
	return edits, nil
}

// apply takes any white space for any other, so that an edit outlives gofmt's alignment.
func (e Edit) apply(text string) (string, error) {
	words := strings.Fields(regexp.QuoteMeta(e.Old))
	old, err := regexp.Compile(strings.Join(words, `\s+`))
	if err != nil {
		return "", err
	}
	places := old.FindAllStringIndex(text, -1)
	if len(places) != 1 {
		return "", fmt.Errorf("%s has %q %d times, and must have it once", e.File, strings.TrimSpace(e.Old), len(places))
	}
	changed := text[:places[0][0]] + strings.TrimSpace(e.New) + text[places[0][1]:]
	if changed == text {
		return "", fmt.Errorf("an edit leaves %s as it was", e.File)
	}
	return changed, nil
}
