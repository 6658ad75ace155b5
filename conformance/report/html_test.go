package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/features"
)

// page is parsed as a browser would. `go test -artifacts` keeps its file.
type page struct{ elements, texts []string }

func parsePage(t *testing.T, name string, write func(io.Writer) error) (p page) {
	source := written(t, write)
	require.NoError(t, os.WriteFile(filepath.Join(t.ArtifactDir(), name+".html"), []byte(source), 0o666))
	root, err := html.Parse(strings.NewReader(source))
	require.NoError(t, err)
	for n := range root.Descendants() {
		switch {
		case n.Type == html.TextNode:
			p.texts = append(p.texts, n.Data)
		case n.Data == "script":
			digest := sha256.Sum256([]byte(n.FirstChild.Data))
			require.Contains(t, html.UnescapeString(source), "'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
			fallthrough
		default:
			p.elements = append(p.elements, n.Data)
		}
	}
	require.NotRegexp(t, `[\x00\x1b\x{202e}]|ZgotmplZ|https?:`, source)
	return p
}

func (p page) text() string { return strings.Join(strings.Fields(strings.Join(p.texts, "")), " ") }

func pageOf(r *report.Report) func(io.Writer) error {
	return func(out io.Writer) error { return r.WriteHTML(out, features.Files) }
}

func TestHostileTextAddsNoElementToAPage(t *testing.T) {
	pages := func(name, text string) []page {
		r := runOf(t, "relay/01*", text, catalog.Fail, catalog.Known, catalog.Inconclusive, catalog.Skipped)
		c := report.Comparison{Suite: suite(t)}
		require.NoError(t, c.Add(text, saved(t, r)))
		return []page{
			parsePage(t, name+"-run", pageOf(r)), parsePage(t, name+"-comparison", c.WriteHTML),
			parsePage(t, name+"-error", pageOf(&report.Report{Err: errors.New(text)})),
		}
	}
	tame := pages("tame", "some quite harmless words, and a few more")
	for i, p := range pages("hostile", hostile) {
		assert.Equal(t, tame[i].elements, p.elements)
		assert.Contains(t, p.text(), "<img src=x onerror=alert(1)></script>")
	}
}

func TestTheDiagramGivesAScriptedMemberALane(t *testing.T) {
	r := runOf(t, "join.capacity", "Eve", catalog.Fail)
	assert.Contains(t, parsePage(t, "run", pageOf(r)).text(), "0.003 s, Mira to game through the relay DATA")

	source := written(t, pageOf(r))
	matches := func(pattern string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(source, -1) {
			found = append(found, strings.Join(match[1:], " "))
		}
		return found
	}
	assert.Equal(t, []string{"Mira", "Eve", "relay", "game", "Eve"}, matches(`<b><bdi>(\w+)`))
	assert.Equal(t, []string{"leftward 2 1 CONNECT", " 2 1 ROSTER", " 0 3 DATA", " 1 2 DATA", "leftward 2 2 ?"},
		matches(`arrow ?(\w*)" style="--left: (\d); --width: (\d)"><span>([^<]+)`))
}

func TestThePageOfRulesLeavesNoWordOfTheFeaturesOut(t *testing.T) {
	rules := suite(t).Rules
	text := parsePage(t, "rules", func(out io.Writer) error { return report.WriteRules(out, features.Files, rules) }).text()
	keywords := []string{"Rule:", "Scenario", "Outline:", "Examples:", "Background:", "@" + string(catalog.Promised), "@needed", "@observed", "@correction"}
	for _, rule := range rules {
		_, rest, found := strings.Cut(text, rule.Sentence+" "+rule.Name+" "+string(rule.Level()))
		require.True(t, found, rule.Name)
		shown := rule.Sentence + rest[:min(len(rest), 2*len(rule.Text)+200)]
		for line := range strings.Lines(rule.Text) {
			for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \n|`\\", r) }) {
				if !slices.Contains(keywords, word) && word != "@"+rule.Name && !strings.HasPrefix(strings.TrimSpace(line), "#") {
					require.Contains(t, shown, word, rule.Name)
				}
			}
		}
	}
}
