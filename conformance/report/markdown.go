package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/wire"
)

// WriteMarkdown writes the counts, the rules that anyone did not pass, and why. It also reads well on a terminal.
func (c *Comparison) WriteMarkdown(out io.Writer) {
	j := c.compare()
	for _, level := range levels {
		writeTable(out, j.countRows(level))
	}
	if rows := j.troubleRows(); len(rows) > 1 {
		writeTable(out, rows)
	}
	for n, i := range j.Implementations {
		if n > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "**%s** is %s, seed %d.\n", plain(i.Name), plain(i.Subject), i.Seed)
		if reasons := j.reasons(i.Name); len(reasons) > 0 {
			fmt.Fprintf(out, "\n- %s\n", strings.Join(reasons, "\n- "))
		}
	}
}

// Columns leaves out the rarer standings where nobody has them.
func (j jsonComparison) Columns() []standing {
	return slices.DeleteFunc(slices.Clone(standings), func(s standing) bool {
		has := func(i implementation) bool { return i.Rules[catalog.Required][s]+i.Rules[catalog.Advisory][s] > 0 }
		return (s == inconclusive || s == notRun) && !slices.ContainsFunc(j.Implementations, has)
	})
}

func (j jsonComparison) countRows(level catalog.Level) [][]string {
	head := []string{capital(string(level)) + " rules"}
	for _, s := range j.Columns() {
		head = append(head, capital(string(s)))
	}
	rows := [][]string{head}
	for _, i := range j.Implementations {
		row := []string{plain(i.Name)}
		for _, s := range j.Columns() {
			row = append(row, strconv.Itoa(i.Rules[level][s]))
		}
		rows = append(rows, row)
	}
	return rows
}

func (j jsonComparison) troubleRows() [][]string {
	head := []string{"Rule", "Level"}
	for _, i := range j.Implementations {
		head = append(head, plain(i.Name))
	}
	rows := [][]string{head}
	for _, rule := range j.Rules {
		if !rule.Troubled() {
			continue
		}
		row := []string{plain(rule.Name), string(rule.Level)}
		for _, i := range j.Implementations {
			cell := ""
			if result := rule.Results[i.Name]; result != nil {
				cell = string(result.Standing)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// reasons has a line for each rule in trouble, and then one for each reason to skip.
func (j jsonComparison) reasons(name string) (lines []string) {
	var skips []string
	rules := map[string]int{}
	for _, rule := range j.Rules {
		switch result := rule.Results[name]; {
		case result == nil || result.Reason == "":
		case result.Standing.Troubled():
			lines = append(lines, fmt.Sprintf("%s, %s: %s", plain(rule.Name), result.Standing, plain(result.Reason)))
		default:
			if rules[result.Reason]++; rules[result.Reason] == 1 {
				skips = append(skips, result.Reason)
			}
		}
	}
	for _, reason := range skips {
		lines = append(lines, fmt.Sprintf("%s not reachable, or only in part: %s", count(rules[reason], "rule"), plain(reason)))
	}
	return lines
}

func writeTable(out io.Writer, rows [][]string) {
	line := make([]string, len(rows[0]))
	for column := range line {
		for _, row := range rows {
			line[column] = max(line[column], strings.Repeat("-", utf8.RuneCountInString(row[column])))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	for _, row := range slices.Insert(rows, 1, line) {
		fmt.Fprintf(table, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = table.Flush() // as for any other line
	fmt.Fprintln(out)
}

// markup matches what Markdown may act on. An underscore within a word is safe.
var markup = regexp.MustCompile("[\\\\|`*[<&~#$]|\\b_+|_+\\b")

// plain makes outside text one line that neither a terminal nor Markdown acts on.
func plain(text string) string {
	return markup.ReplaceAllStringFunc(wire.Clean(strings.Join(strings.Fields(text), " "), longestLine), func(marks string) string {
		return strings.Repeat(`\`+marks[:1], len(marks))
	})
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
