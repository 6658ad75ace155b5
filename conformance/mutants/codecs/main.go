// Command codecs runs rules of features/wire, and writes the verdicts as conform's --json does. A codec's fault is
// built into it, since conform would have to be compiled again almost whole.
//
//	codecs FILE RULE[,RULE]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/steps/wiresteps"
	"example.com/coopspec/features"
)

type result struct {
	ID, Step, Reason string
	Verdict          catalog.Verdict
}

func main() {
	suite, err := catalog.Load(features.Files)
	if err != nil || len(os.Args) != 3 {
		log.Fatal(errors.Join(err, errors.New("usage: codecs FILE RULE[,RULE]")))
	}
	var report struct{ Scenarios []result }
	for _, s := range suite.Scenarios() {
		if slices.Contains(strings.Split(os.Args[2], ","), s.Rule.Name) {
			r, err := judge(s)
			if err != nil {
				log.Fatal(err)
			}
			report.Scenarios = append(report.Scenarios, r)
		}
	}
	text, _ := json.Marshal(report) // strings always encode
	if err := os.WriteFile(os.Args[1], text, 0o666); err != nil {
		log.Fatal(err)
	}
}

func judge(s *catalog.Scenario) (result, error) {
	held, outcome := steps.Run(s, wiresteps.Register)
	if mismatch, failed := errors.AsType[catalog.Mismatch](outcome); failed {
		return result{s.ID, s.Steps[held].Text, mismatch.Error(), catalog.Fail}, nil
	}
	if held < len(s.Steps) {
		return result{}, fmt.Errorf("%s has no verdict: %w", s.ID, outcome)
	}
	return result{ID: s.ID, Verdict: catalog.Pass}, nil
}
