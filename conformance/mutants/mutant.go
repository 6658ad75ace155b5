// Package mutants tests the suite itself. A fault is a small mistake in the reference or the relay, and its rule must
// fail. A lawful variant is a change that the description allows, and no required rule may fail. Both are data, and
// docs/mutants.md has their format.
package mutants

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"example.com/coopspec/conformance/catalog"
)

// Mutant is one changed implementation.
type Mutant struct {
	Name    string // a fault's rule, or a lawful variant's own name
	What    string // the change, in words
	Rule    *catalog.Rule
	Subject catalog.Subject
	File    string // its data file, such as "faults/relay.txtar"
	Edits   []Edit
}

// Lawful reports whether m is a variant, which has no rule to break.
func (m *Mutant) Lawful() bool { return m.Rule == nil }

func (m *Mutant) String() string { return m.Name + ": " + m.What }

// Load reads faults/*.txtar and lawful/SUBJECT*.txtar.
func Load(files fs.FS, suite *catalog.Catalog) ([]*Mutant, error) {
	paths, err := fs.Glob(files, "*/*.txtar")
	if err != nil {
		return nil, err
	}
	var all []*Mutant
	for _, file := range paths {
		text, err := fs.ReadFile(files, file)
		if err != nil {
			return nil, err
		}
		for _, section := range txtar.Parse([]byte(plain(text))).Files {
			m, err := parse(file, section, suite)
			if err != nil {
				return nil, fmt.Errorf("%s, at %q: %w", file, section.Name, err)
			}
			all = append(all, m)
		}
	}
	return all, nil
}

// plain undoes what an editor may add when it saves a file.
func plain(text []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n")
}

func parse(file string, section txtar.File, suite *catalog.Catalog) (m *Mutant, err error) {
	name, what, found := strings.Cut(section.Name, ": ")
	if !found {
		return nil, fmt.Errorf("a heading has the form %q", "-- NAME: what is changed --")
	}
	m = &Mutant{Name: name, What: what, File: file}
	rule := slices.IndexFunc(suite.Rules, func(r *catalog.Rule) bool { return r.Name == name })
	switch {
	case strings.HasPrefix(file, "lawful/relay"):
		m.Subject = catalog.Relay
	case strings.HasPrefix(file, "lawful/client"):
		m.Subject = catalog.Client
	case path.Dir(file) != "faults":
		return nil, fmt.Errorf("its file must be in faults/, or start with lawful/relay or lawful/client")
	case rule < 0:
		return nil, fmt.Errorf("there is no rule %s; `conform rules` lists them", name)
	default:
		m.Rule, m.Subject = suite.Rules[rule], suite.Rules[rule].Subject
	}
	m.Edits, err = parseEdits(string(section.Data))
	return m, err
}

// Matches reports whether the glob names m, its rule's feature file, or its data file or that file's folder.
func (m *Mutant) Matches(pattern catalog.Pattern) bool {
	if !m.Lawful() && pattern.Matches(m.Rule.Scenarios[0]) {
		return true
	}
	return slices.ContainsFunc([]string{m.Name, m.File, strings.TrimSuffix(m.File, ".txtar"), path.Dir(m.File)}, func(name string) bool {
		matched, _ := path.Match(string(pattern), name) // a malformed glob matches nothing
		return matched
	})
}

// Rules returns the names of the rules that judge m.
func (m *Mutant) Rules(suite *catalog.Catalog) (names []string) {
	for _, rule := range suite.Rules {
		if rule == m.Rule || m.Lawful() && rule.Subject == m.Subject && rule.Level() == catalog.Required {
			names = append(names, rule.Name)
		}
	}
	return names
}

// Unguarded returns the required rules that no fault breaks.
func Unguarded(suite *catalog.Catalog, all []*Mutant) []*catalog.Rule {
	return slices.DeleteFunc(slices.Clone(suite.Rules), func(rule *catalog.Rule) bool {
		return rule.Level() != catalog.Required || slices.ContainsFunc(all, func(m *Mutant) bool { return m.Rule == rule })
	})
}

// Apply returns the new text of each source file that m changes.
func (m *Mutant) Apply(source fs.FS) (map[string]string, error) {
	changed := map[string]string{}
	for _, edit := range m.Edits {
		text, err := fs.ReadFile(source, edit.File)
		if err == nil {
			changed[edit.File], err = edit.apply(cmp.Or(changed[edit.File], plain(text)))
		}
		if err != nil {
			return nil, err
		}
	}
	return changed, nil
}
