package run

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/textfile"
)

//go:embed known/*.txt
var builtInLists embed.FS

const (
	sometimes    = "sometimes"
	maxKnownSize = 1 << 20
)

// KnownEntry is one line of a known list: `PATTERN [sometimes]: REASON`.
type KnownEntry struct {
	Pattern catalog.Pattern
	// Sometimes lets the scenarios pass too.
	Sometimes bool
	Reason    string
}

// KnownList names the scenarios that a subject is known to fail, and why.
type KnownList struct {
	Entries []KnownEntry
	lines   []string // as written, with the comments
}

// LoadKnown reads the built-in list of this name, or else the file. A built-in list outlives its subject's fixes, so
// its scenarios may pass.
func LoadKnown(name string, all []*catalog.Scenario) (*KnownList, error) {
	if text, err := builtInLists.ReadFile("known/" + strings.ToLower(name) + ".txt"); err == nil {
		list, err := ParseKnown(string(text), all)
		if err != nil {
			return nil, err
		}
		for i := range list.Entries {
			list.Entries[i].Sometimes = true
		}
		return list, nil
	}
	list, err := readKnown(name, all)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--known %s is neither a file nor a built-in list (python-relay, c-runtime); --write-known makes a file", name)
	}
	if err != nil {
		return nil, fmt.Errorf("--known %s: %w", name, err)
	}
	return list, nil
}

func readKnown(path string, all []*catalog.Scenario) (*KnownList, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseKnown(text, all)
}

// ParseKnown reads the text of a list. Each entry must name one of all.
func ParseKnown(text string, all []*catalog.Scenario) (*KnownList, error) {
	if len(text) > maxKnownSize {
		return nil, errors.New("it is over 1 MB, so it is no list of known failures")
	}
	list := &KnownList{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		list.lines = append(list.lines, line)
		if isComment(line) {
			continue
		}
		entry, err := parseEntry(line, all)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", len(list.lines), err)
		}
		list.Entries = append(list.Entries, entry)
	}
	return list, nil
}

func isComment(line string) bool { return line == "" || strings.HasPrefix(line, "#") }

func parseEntry(line string, all []*catalog.Scenario) (KnownEntry, error) {
	head, reason, _ := strings.Cut(line, ":")
	words := strings.Fields(head)
	entry := KnownEntry{Reason: strings.TrimSpace(reason), Sometimes: len(words) == 2 && strings.EqualFold(words[1], sometimes)}
	if entry.Reason == "" || len(words) != 1 && !entry.Sometimes {
		return entry, fmt.Errorf("%.60q is not `PATTERN: reason` or `PATTERN sometimes: reason`", line)
	}
	entry.Pattern = catalog.Pattern(words[0])
	_, err := catalog.Select(all, []catalog.Pattern{entry.Pattern})
	return entry, err
}

func (l *KnownList) entryFor(s *catalog.Scenario) *KnownEntry {
	if l == nil {
		return nil
	}
	if i := slices.IndexFunc(l.Entries, func(e KnownEntry) bool { return e.Pattern.Matches(s) }); i >= 0 {
		return &l.Entries[i]
	}
	return nil
}
