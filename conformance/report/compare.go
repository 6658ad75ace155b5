package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/coopspec/conformance/catalog"
)

// Comparison sets runs side by side, rule by rule.
type Comparison struct {
	// Suite gives the rules their order, words and levels. A rule that only a report has is taken as it says.
	Suite *catalog.Catalog

	runs []comparedRun
}

type comparedRun struct {
	name  string
	saved *Saved
}

// Add takes a run, under a name that no other has.
func (c *Comparison) Add(name string, saved *Saved) error {
	if slices.ContainsFunc(c.runs, func(r comparedRun) bool { return r.name == name }) {
		return fmt.Errorf("two reports are named %q", name)
	}
	c.runs = append(c.runs, comparedRun{name, saved})
	return nil
}

// jsonComparison is also what the Markdown and the page show.
type jsonComparison struct {
	Format          int              `json:"format"`
	Implementations []implementation `json:"implementations"`
	Rules           []*comparedRule  `json:"rules"`
}

type implementation struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Seed    uint64 `json:"seed"`
	// Rules counts them by level and standing.
	Rules map[catalog.Level]map[standing]int `json:"rules"`
}

type comparedRule struct {
	Name     string        `json:"rule"`
	Level    catalog.Level `json:"level"`
	Sentence string        `json:"sentence"`
	// Results is by an implementation's name. A relay has none for a client's rule.
	Results map[string]*ruleResult `json:"results"`

	subject   catalog.Subject
	scenarios int
}

type ruleResult struct {
	Standing standing `json:"standing"`
	Reason   string   `json:"reason,omitempty"` // of the first scenario that explains the standing
}

// Troubled reports whether the rule was tried and did not pass for some implementation.
func (r *comparedRule) Troubled() bool {
	for _, result := range r.Results {
		if result.Standing.Troubled() {
			return true
		}
	}
	return false
}

var levels = []catalog.Level{catalog.Required, catalog.Advisory}

func (c *Comparison) compare() jsonComparison {
	j := jsonComparison{Format: jsonFormat, Rules: c.allRules()}
	for _, run := range c.runs {
		j.Implementations = append(j.Implementations, run.enter(j.Rules))
	}
	j.Rules = slices.DeleteFunc(j.Rules, func(rule *comparedRule) bool { return len(rule.Results) == 0 })
	return j
}

func (c *Comparison) allRules() (rules []*comparedRule) {
	seen := map[string]bool{}
	add := func(rule *comparedRule) {
		if !seen[rule.Name] {
			seen[rule.Name], rule.Results, rules = true, map[string]*ruleResult{}, append(rules, rule)
		}
	}
	for _, r := range c.Suite.Rules {
		add(&comparedRule{Name: r.Name, Level: r.Level(), Sentence: r.Sentence, subject: r.Subject, scenarios: len(r.Scenarios)})
	}
	for _, run := range c.runs {
		for _, s := range run.saved.report.Scenarios {
			add(&comparedRule{Name: s.Rule, Level: s.Level, Sentence: "(not a rule of this conform)"})
		}
	}
	return rules
}

// enter gives the run its result for each rule about its kind of subject, and counts them.
func (run comparedRun) enter(rules []*comparedRule) implementation {
	report := run.saved.report
	byRule, judged := map[string][]jsonScenario{}, map[catalog.Subject]bool{}
	for _, s := range report.Scenarios {
		byRule[s.Rule] = append(byRule[s.Rule], s)
	}
	for _, rule := range rules {
		if byRule[rule.Name] != nil && rule.subject != "" {
			judged[rule.subject] = true
		}
	}
	counts := map[catalog.Level]map[standing]int{}
	for _, level := range levels {
		counts[level] = map[standing]int{}
		for _, s := range standings {
			counts[level][s] = 0
		}
	}
	for _, rule := range rules {
		if scenarios := byRule[rule.Name]; scenarios != nil || judged[rule.subject] {
			result := resultOf(scenarios, rule.scenarios)
			rule.Results[run.name] = result
			counts[rule.Level][result.Standing]++
		}
	}
	return implementation{Name: run.name, Subject: report.Subject, Seed: report.Seed, Rules: counts}
}

func resultOf(scenarios []jsonScenario, inSuite int) *ruleResult {
	var verdicts []catalog.Verdict
	reasons := map[catalog.Verdict]string{}
	for _, s := range scenarios {
		verdicts, reasons[s.Verdict] = append(verdicts, s.Verdict), cmp.Or(reasons[s.Verdict], s.Reason)
	}
	return &ruleResult{
		Standing: standingOf(verdicts, inSuite),
		Reason:   cmp.Or(reasons[catalog.Fail], reasons[catalog.Known], reasons[catalog.Inconclusive], reasons[catalog.Skipped]),
	}
}

// WriteJSON writes the comparison for a program.
func (c *Comparison) WriteJSON(out io.Writer) error { return writeJSON(out, c.compare()) }

// WriteHTML writes it as one page, with every rule.
func (c *Comparison) WriteHTML(out io.Writer) error { return writePage(out, "comparison", c.compare()) }
