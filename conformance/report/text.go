package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/reference/wire"
)

const (
	lineWidth   = 76
	longestLine = 1000
)

// WriteText writes the report for a person. Its last line says how many required rules were not judged.
func (r *Report) WriteText(out io.Writer) {
	for _, group := range byReason(r.with(catalog.Inconclusive)) {
		r.writeAlike(out, group, "for the same reason")
	}
	r.writeFailures(out)
	writeGroups(out, "Known to fail", r.with(catalog.Known))
	for _, result := range r.where(stale) {
		fmt.Fprintf(out, "PASSED, but the known list says that it fails: %s\n  Take it off the list, or mark it `sometimes`.\n\n", result.Scenario.ID)
	}
	writeGroups(out, "Skipped", r.with(catalog.Skipped))
	writeGroups(out, "Skipped against --require", r.where(r.forbiddenSkip))
	for _, note := range r.Notes {
		fmt.Fprintf(out, "%s\n\n", note)
	}

	fmt.Fprintf(out, "Judged %s in %v, seed %d.\n", safe(r.Subject), r.Took.Round(100*time.Millisecond), r.Seed)
	fmt.Fprintln(out, r.tally())
	if advisory := len(r.with(catalog.Fail)) - r.counting(catalog.Fail); advisory > 0 {
		fmt.Fprintf(out, "Advisory failures, which count only with --strict: %d.\n", advisory)
	}
	status, why := r.Status()
	fmt.Fprintf(out, "%s: %s.\n", status.headline(), why)
	fmt.Fprintln(out, r.coverage())
}

func (r *Report) tally() string {
	var counts []string
	for _, verdict := range catalog.Verdicts {
		counts = append(counts, fmt.Sprint(len(r.with(verdict)), " ", verdict))
	}
	return fmt.Sprintf("%s: %s.", count(len(r.Results), "scenario"), strings.Join(counts, ", "))
}

// held returns the steps before the one that did not hold.
func held(result run.Result) []catalog.Step {
	steps := result.Scenario.Steps
	for i := range steps {
		if &steps[i] == result.Step {
			return steps[:i]
		}
	}
	return steps
}

// writeFailures shows each failure in full. One fault often stops many scenarios before they reach their own rule, so
// of those only the first is, and it comes before the ones that point at the cause.
func (r *Report) writeFailures(out io.Writer) {
	inSetUp := func(result run.Result) bool { return result.Step != nil && result.Step.SetUp }
	r.writeAlike(out, r.where(func(result run.Result) bool { return result.Verdict == catalog.Fail && inSetUp(result) }), "in a Given step")
	for _, result := range r.with(catalog.Fail) {
		if !inSetUp(result) {
			r.writeProblem(out, result)
		}
	}
}

// writeAlike shows the first result in full, and names the rules of the others.
func (r *Report) writeAlike(out io.Writer, results []run.Result, how string) {
	if len(results) > 0 {
		r.writeProblem(out, results[0])
	}
	if len(results) > 1 {
		fmt.Fprintf(out, "Also %s %s (--only shows one in full):\n%s\n\n", strings.ToUpper(string(results[0].Verdict)), how, wrap(ruleCounts(results[1:]), "  "))
	}
}

func (r *Report) writeProblem(out io.Writer, result run.Result) {
	s, rule := result.Scenario, result.Scenario.Rule
	fmt.Fprintf(out, "%s %s (%s: %s)\n", strings.ToUpper(string(result.Verdict)), rule.Name, rule.Level(), rule.Basis.Meaning())
	fmt.Fprintf(out, "  Rule: %s\n  Example: %s (features/%s:%d)\n", rule.Sentence, s.Name, rule.File, s.Line)
	for _, step := range held(result) {
		fmt.Fprintf(out, "      %s\n", step.Text)
	}
	if result.Step != nil {
		fmt.Fprintf(out, "    > %s\n", result.Step.Text)
	}
	if result.Verdict != catalog.Inconclusive {
		fmt.Fprintf(out, "  Expected: %s\n  Came:     %s\n", safe(result.Mismatch.Expected), safe(result.Mismatch.Came))
	} else {
		fmt.Fprintf(out, "  Why: %s\n", safe(result.Reason))
	}
	if result.Attempts > 1 {
		fmt.Fprintf(out, "  This was the last of %d attempts.\n", result.Attempts)
	}
	if len(result.Datagrams) > 0 {
		fmt.Fprintln(out, "  Last datagrams, without keep-alives and unchanged rosters:")
	}
	for _, d := range result.Datagrams {
		fmt.Fprintf(out, "    %7.3f s  %-16s %s", d.Seconds, safe(d.From+" > "+d.To), d.Datagram)
		if d.More > 0 {
			fmt.Fprintf(out, " (and %d more like it)", d.More)
		}
		fmt.Fprintln(out)
	}
	if saved, ok := r.captures[s]; ok {
		fmt.Fprintf(out, "  All datagrams: %s\n", safe(saved.String()))
	}
	fmt.Fprintf(out, "  Run it alone: %s\n\n", safe(r.Rerun(s)))
}

// writeGroups lists results by their reason.
func writeGroups(out io.Writer, title string, results []run.Result) {
	if len(results) == 0 {
		return
	}
	fmt.Fprintf(out, "%s:\n", title)
	for _, group := range byReason(results) {
		fmt.Fprintf(out, "  %s: %s\n%s\n", count(len(group), "scenario"), safe(group[0].Reason), wrap(ruleCounts(group), "      "))
	}
	fmt.Fprintln(out)
}

func byReason(results []run.Result) (groups [][]run.Result) {
	for _, result := range results {
		if i := slices.IndexFunc(groups, func(g []run.Result) bool { return g[0].Reason == result.Reason }); i >= 0 {
			groups[i] = append(groups[i], result)
		} else {
			groups = append(groups, []run.Result{result})
		}
	}
	return groups
}

// ruleCounts names the rules of the results, with how many of its scenarios each has among them if not all.
func ruleCounts(results []run.Result) []string {
	var rules []*catalog.Rule
	counts := map[*catalog.Rule]int{}
	for _, result := range results {
		if counts[result.Scenario.Rule]++; counts[result.Scenario.Rule] == 1 {
			rules = append(rules, result.Scenario.Rule)
		}
	}
	names := make([]string, len(rules))
	for i, rule := range rules {
		if names[i] = rule.Name; counts[rule] < len(rule.Scenarios) {
			names[i] += fmt.Sprintf(" (%d of %d)", counts[rule], len(rule.Scenarios))
		}
	}
	return names
}

func wrap(items []string, indent string) string {
	lines := []string{indent + items[0]}
	for _, item := range items[1:] {
		if last := &lines[len(lines)-1]; len(*last)+len(item) < lineWidth {
			*last += ", " + item
		} else {
			*last += ","
			lines = append(lines, indent+item)
		}
	}
	return strings.Join(lines, "\n")
}

// safe keeps outside text from acting on the terminal, and indents its later lines so that none passes for ours.
func safe(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = wire.Clean(line, longestLine)
	}
	return strings.Join(lines, "\n    ")
}
