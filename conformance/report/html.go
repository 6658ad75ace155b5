package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
)

var (
	//go:embed page/*.html
	templateFiles embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/filter.js
	pageScript string
)

var templates = sync.OnceValue(func() *template.Template {
	// The page lets the browser run this script alone and fetch nothing, whatever a subject's text holds.
	digest := sha256.Sum256([]byte(pageScript))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(pageStyle) },
		"script":     func() template.JS { return template.JS(pageScript) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
		"levels":     func() []catalog.Level { return levels },
		"safe":       safe,
		"count":      count,
		"paragraphs": paragraphs,
		"diagram":    diagramOf,
	}).ParseFS(templateFiles, "page/*.html"))
})

func writePage[Page runPage | []*featureView | jsonComparison](out io.Writer, name string, page Page) error {
	return templates().ExecuteTemplate(out, name, page)
}

type featureView struct {
	File   string
	Source *messages.Feature
	Rules  []*ruleView
}

// ruleView has a standing and scenarios only on the page of a run.
type ruleView struct {
	*catalog.Rule
	Source    *messages.Rule
	Standing  standing
	Scenarios []scenarioView
}

// featuresOf reads the files of the rules, which come in the catalog's order.
func featuresOf(files fs.FS, rules []*ruleView) (features []*featureView, err error) {
	for _, rule := range rules {
		if len(features) == 0 || features[len(features)-1].File != rule.File {
			source, err := parseFeature(files, rule.File)
			if err != nil {
				return nil, err
			}
			features = append(features, &featureView{File: rule.File, Source: source})
		}
		feature := features[len(features)-1]
		for _, child := range feature.Source.Children {
			if child.Rule != nil && int(child.Rule.Location.Line) == rule.Line {
				rule.Source = child.Rule
			}
		}
		feature.Rules = append(feature.Rules, rule)
	}
	return features, nil
}

func parseFeature(files fs.FS, path string) (*messages.Feature, error) {
	text, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(string(text)), (&messages.Incrementing{}).NewId)
	if err != nil {
		return nil, err
	}
	return document.Feature, nil
}

// paragraph is prose with words of code in it, or else lines that were laid out by hand.
type paragraph struct {
	Parts   []part
	LaidOut string
}

type part struct {
	Text string
	Code bool
}

// paragraphs splits a Gherkin description. What is indented further than its first line keeps its layout.
func paragraphs(description string) (all []paragraph) {
	margin := description[:len(description)-len(strings.TrimLeft(description, " "))]
	for text := range strings.SplitSeq(description, "\n\n") {
		var p paragraph
		switch {
		case strings.TrimSpace(text) == "":
			continue
		case strings.Contains("\n"+text, "\n"+margin+" "):
			p.LaidOut = strings.ReplaceAll("\n"+text, "\n"+margin, "\n")[1:]
		default:
			for i, piece := range strings.Split(text, "`") {
				p.Parts = append(p.Parts, part{piece, i%2 == 1})
			}
		}
		all = append(all, p)
	}
	return all
}

// WriteRules writes rules with their reasons and examples as one page. files is what their catalog was loaded from.
func WriteRules(out io.Writer, files fs.FS, rules []*catalog.Rule) error {
	views := make([]*ruleView, len(rules))
	for i, rule := range rules {
		views[i] = &ruleView{Rule: rule}
	}
	features, err := featuresOf(files, views)
	if err != nil {
		return err
	}
	return writePage(out, "rules", features)
}

type runPage struct {
	*Report
	Headline, Why, Facts string
	Coverage             Coverage
	Standings            []standingCount
	// Attention has the rules that a reader looks for first.
	Attention []*ruleView
	Features  []*featureView
}

type standingCount struct {
	Standing standing
	Rules    int
}

type scenarioView struct {
	run.Result
	Troubled  bool
	Objection string // why a pass or a skip fails the run
	Held      []catalog.Step
	Capture   string
	Rerun     string
}

// WriteHTML writes the report as one page. files is what the scenarios' catalog was loaded from.
func (r *Report) WriteHTML(out io.Writer, files fs.FS) (err error) {
	status, why := r.Status()
	page := runPage{Report: r, Headline: status.headline(), Why: why, Coverage: r.coverage()}
	page.Facts = fmt.Sprintf("%s Seed %d, %v, begun %s.", r.tally(), r.Seed, r.Took.Round(100*time.Millisecond), r.Began.UTC().Format("2006-01-02 15:04 MST"))
	rules, counts := r.ruleViews(), map[standing]int{}
	for _, rule := range rules {
		counts[rule.Standing]++
		if rule.Open() {
			page.Attention = append(page.Attention, rule)
		}
	}
	for _, s := range standings {
		if counts[s] > 0 {
			page.Standings = append(page.Standings, standingCount{s, counts[s]})
		}
	}
	if page.Features, err = featuresOf(files, rules); err != nil {
		return err
	}
	return writePage(out, "run", page)
}

// Open reports whether the page shows the rule unfolded.
func (v *ruleView) Open() bool {
	return v.Standing == "" || slices.ContainsFunc(v.Scenarios, func(s scenarioView) bool { return s.Troubled || s.Objection != "" })
}

func (r *Report) ruleViews() (rules []*ruleView) {
	var verdicts []catalog.Verdict
	for _, result := range r.Results {
		if len(rules) == 0 || rules[len(rules)-1].Rule != result.Scenario.Rule {
			rules, verdicts = append(rules, &ruleView{Rule: result.Scenario.Rule}), nil
		}
		rule := rules[len(rules)-1]
		rule.Scenarios, verdicts = append(rule.Scenarios, r.scenarioView(result)), append(verdicts, result.Verdict)
		rule.Standing = standingOf(verdicts, len(rule.Rule.Scenarios))
	}
	return rules
}

func (r *Report) scenarioView(result run.Result) scenarioView {
	s := result.Scenario
	v := scenarioView{Result: result, Troubled: troubled(result)}
	switch {
	case stale(result):
		v.Objection = "The known list says that it fails. Take it off the list, or mark it `sometimes`."
	case r.forbiddenSkip(result):
		v.Objection = "--require forbids this skip."
	case v.Troubled:
		v.Held, v.Capture, v.Rerun = held(result), r.captures[s].String(), r.Rerun(s)
	}
	return v
}
