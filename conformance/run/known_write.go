package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"example.com/coopspec/conformance/catalog"
)

const knownHeading = "# Known failures, for `conform --known FILE`. Each line is `PATTERN: reason` or `PATTERN sometimes: reason`."

// KnownFile is a known list that a run brings up to date.
type KnownFile struct {
	path string
	list *KnownList
	all  []*catalog.Scenario
}

// OpenKnownFile reads the list at path, if there is one. It refuses any other file, so that none is overwritten.
func OpenKnownFile(path string, all []*catalog.Scenario) (*KnownFile, error) {
	f := &KnownFile{path: path, list: &KnownList{lines: []string{knownHeading}}, all: all}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err == nil && !info.Mode().IsRegular():
		err = errors.New("it is not a plain file")
	case err == nil:
		f.list, err = readKnown(path, all)
	}
	if err != nil {
		return nil, fmt.Errorf("--write-known %s cannot be updated, so mend it or choose a new file: %w", path, err)
	}
	return f, nil
}

// Update adds the failures that the list lacks and takes out what has passed. Comments and reasons stay.
func (f *KnownFile) Update(results []Result) error {
	passed := func(s *catalog.Scenario) bool {
		return slices.ContainsFunc(results, func(r Result) bool { return r.Scenario == s && r.Verdict == catalog.Pass })
	}
	var text strings.Builder
	entries := f.list.Entries
	for _, line := range f.list.lines {
		if isComment(line) {
			fmt.Fprintln(&text, line)
			continue
		}
		entry := entries[0]
		entries = entries[1:]
		named, _ := catalog.Select(f.all, []catalog.Pattern{entry.Pattern}) // it matched when it was read
		if entry.Sometimes || !slices.ContainsFunc(named, passed) {
			fmt.Fprintln(&text, line)
			continue
		}
		for _, s := range slices.DeleteFunc(named, passed) {
			fmt.Fprintf(&text, "%s: %s\n", s.ID, entry.Reason)
		}
	}
	for _, r := range results {
		if (r.Verdict == catalog.Fail || r.Verdict == catalog.Known) && f.list.entryFor(r.Scenario) == nil {
			fmt.Fprintf(&text, "%s: %s\n", r.Scenario.ID, strings.Join(strings.Fields(r.Reason), " "))
		}
	}
	return atomic.WriteFile(f.path, strings.NewReader(text.String()))
}
