package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Pattern is a glob over rule names, scenario ids, and feature folders and files.
type Pattern string

// Matches reports whether the pattern selects the scenario. Letter case does not matter.
func (p Pattern) Matches(s *Scenario) bool {
	glob := strings.ToLower(string(p))
	glob = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(glob, "@"), "features/"), "/")
	return slices.ContainsFunc([]string{s.Rule.Name, s.ID, path.Dir(s.Rule.File), s.Rule.File}, func(name string) bool {
		matched, _ := path.Match(glob, name) // a malformed glob matches nothing, which Select reports
		return matched
	})
}

// Select returns the scenarios that any pattern matches. A pattern that matches none is an error, since a typing
// mistake must not pass for a clean run.
func Select(scenarios []*Scenario, patterns []Pattern) ([]*Scenario, error) {
	for _, p := range patterns {
		if !slices.ContainsFunc(scenarios, p.Matches) {
			return nil, fmt.Errorf("%q matches no rule here; `conform rules` lists them, and 'join.*' matches a family", p)
		}
	}
	return slices.DeleteFunc(slices.Clone(scenarios), func(s *Scenario) bool {
		return !slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Matches(s) })
	}), nil
}
