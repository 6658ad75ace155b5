package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/features"
	"example.com/coopspec/spec"
	"example.com/coopspec/vectors"
)

type rulesCommand struct {
	Pattern catalog.Pattern `arg:"" optional:"" default:"*" help:"A rule's name, or a glob over names, folders and files."`
	HTML    string          `name:"html" placeholder:"FILE" help:"Write these rules with their examples as one web page."`
}

func (c *rulesCommand) Validate() error { return checkOutputs(c.HTML) }

func (c *rulesCommand) Run(s *session) error {
	scenarios, err := catalog.Select(s.suite.Scenarios(), []catalog.Pattern{c.Pattern})
	if err != nil {
		return err
	}
	var rules []*catalog.Rule
	for _, scenario := range scenarios {
		rules = append(rules, scenario.Rule)
	}
	if rules = slices.Compact(rules); c.HTML != "" {
		return writeFile(c.HTML, func(out io.Writer) error { return report.WriteRules(out, features.Files, rules) })
	}
	if len(rules) == 1 {
		showRule(rules[0])
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, rule := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.Name, rule.Level(), rule.Basis, rule.Sentence)
	}
	return table.Flush()
}

func showRule(rule *catalog.Rule) {
	fmt.Printf("%s is %s: %s.\n\nfeatures/%s:%d\n\n%s\n\n", rule.Name, rule.Level(), rule.Basis.Meaning(), rule.File, rule.Line, rule.Text)
	fmt.Println("Its scenarios, for --only and --known:")
	for _, scenario := range rule.Scenarios {
		fmt.Println("  " + scenario.ID)
	}
	for _, page := range spec.Pages() {
		for _, passage := range page.Passages(rule.Name) {
			if page.Name != spec.MapPage {
				fmt.Printf("\nspec/%s: %s\n", page.Name, passage)
			}
		}
	}
}

type vectorsCommand struct {
	Folder string `arg:"" optional:"" default:"vectors" help:"Where to write them (default: ${default})."`
}

func (c *vectorsCommand) Run() error {
	paths, err := vectors.Write(c.Folder)
	for _, path := range paths {
		fmt.Println(path)
	}
	return err
}
