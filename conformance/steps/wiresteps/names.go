package wiresteps

import (
	"fmt"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

func (s *scenario) defineNames(sc *godog.ScenarioContext) {
	steps.Define(sc, `(?:it is|they are) cleaned as a name`, func() {
		s.answer = &answer{bytes: []byte(wire.CleanName(string(s.input)))}
	})
	steps.Define(sc, `(?:it is|they are) cleaned as the text of an ERROR`, func() {
		s.answer = &answer{bytes: []byte(wire.Clean(string(s.input), wire.MaxErrorText))}
	})
	steps.Define(sc, `the result has at most (\d+) bytes`, s.resultFits)
	steps.Define(sc, `the result lacks the character `+quoted, s.resultLacks)
	steps.Define(sc, `in a name, each of these characters (is kept|becomes one "\?"):`, eachCharacter)
}

func (s *scenario) resultFits(limit int) error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	if size := len(s.answer.bytes); size > limit {
		return catalog.Mismatch{Expected: fmt.Sprintf("at most %d bytes", limit), Came: fmt.Sprintf("%d bytes", size)}
	}
	return nil
}

func (s *scenario) resultLacks(code string) error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	if name := string(s.answer.bytes); strings.Contains(name, steps.ParseText(code)) {
		return catalog.Mismatch{Expected: "a name without " + code, Came: fmt.Sprintf("the name %+q", name)}
	}
	return nil
}

func eachCharacter(fate string, table *godog.Table) error {
	rows, err := steps.RowsOf(table, "from", "to")
	if err != nil {
		return err
	}
	for _, r := range rows {
		var first, last rune
		if _, err := fmt.Sscanf(r["from"]+" "+r["to"], "%U %U", &first, &last); err != nil || first > last {
			return fmt.Errorf("%q to %q is not a range of characters such as U+0000 to U+001F", r["from"], r["to"])
		}
		for c := first; c <= last; c++ {
			name := "Mi" + string(c) + "ra"
			want := either(fate == "is kept", name, "Mi?ra")
			if err := sameText(fmt.Sprintf("a name with %U cleaned to", c), want, wire.CleanName(name)); err != nil {
				return err
			}
		}
	}
	return nil
}
