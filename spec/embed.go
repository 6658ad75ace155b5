// Package spec holds the protocol's manual.
package spec

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.md
var pages embed.FS

// MapPage lists every rule, so it is no rule's page.
const MapPage = "map.md"

// Page is one file of the manual.
type Page struct {
	Name string
	Text string
}

// Pages returns the manual, by name.
func Pages() []Page {
	names, _ := fs.Glob(pages, "*.md") // the files are built in, so nothing here can fail
	all := make([]Page, len(names))
	for i, name := range names {
		text, _ := pages.ReadFile(name)
		all[i] = Page{name, string(text)}
	}
	return all
}

// Passages returns the sections of the page that name the rule in backticks, each with its heading.
func (p Page) Passages(rule string) []string {
	var passages []string
	for section := range strings.SplitSeq(p.Text, "\n## ") {
		if strings.Contains(section, "`"+rule+"`") {
			passages = append(passages, strings.TrimSpace(strings.TrimPrefix(section, "# ")))
		}
	}
	return passages
}
