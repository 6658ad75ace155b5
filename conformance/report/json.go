package report

import (
	"encoding/json"
	"io"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/trace"
)

// jsonFormat changes only when a field goes or changes its meaning. docs/reports.md lists the fields.
const jsonFormat = 1

type jsonReport struct {
	Format    int                     `json:"format"`
	Subject   string                  `json:"subject"`
	Status    Status                  `json:"exit_status"`
	Summary   string                  `json:"summary"`
	Error     string                  `json:"error,omitempty"`
	Seed      uint64                  `json:"seed"`
	Strict    bool                    `json:"strict"`
	Seconds   float64                 `json:"seconds"`
	Counts    map[catalog.Verdict]int `json:"counts"`
	Required  Coverage                `json:"required"`
	Notes     []string                `json:"notes,omitempty"`
	Scenarios []jsonScenario          `json:"scenarios"`
}

type jsonScenario struct {
	Rule       string          `json:"rule"`
	Name       string          `json:"name"`
	ID         string          `json:"id"`
	Level      catalog.Level   `json:"level"`
	Basis      catalog.Basis   `json:"basis"`
	Verdict    catalog.Verdict `json:"verdict"`
	Reason     string          `json:"reason"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
	Attempts   int             `json:"attempts"`
	Retried    []string        `json:"retried,omitempty"`
	Seconds    float64         `json:"seconds"`
	Step       string          `json:"step,omitempty"`
	Expected   string          `json:"expected,omitempty"`
	Came       string          `json:"came,omitempty"`
	Datagrams  []trace.Line    `json:"datagrams,omitempty"`
	Capture    string          `json:"capture,omitempty"`
	SecretFile string          `json:"secret_file,omitempty"`
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// WriteJSON writes the report for a program.
func (r *Report) WriteJSON(out io.Writer) error {
	j := jsonReport{
		Format: jsonFormat, Subject: r.Subject, Seed: r.Seed, Strict: r.Strict, Seconds: seconds(r.Took),
		Counts: map[catalog.Verdict]int{}, Required: r.coverage(), Notes: r.Notes, Scenarios: []jsonScenario{},
	}
	j.Status, j.Summary = r.Status()
	if r.Err != nil {
		j.Error = r.Err.Error()
	}
	for _, verdict := range catalog.Verdicts {
		j.Counts[verdict] = len(r.with(verdict))
	}
	for _, result := range r.Results {
		s := result.Scenario
		scenario := jsonScenario{
			Rule: s.Rule.Name, Name: s.Name, ID: s.ID, Level: s.Rule.Level(), Basis: s.Rule.Basis,
			Verdict: result.Verdict, Reason: result.Reason, File: "features/" + s.Rule.File, Line: s.Line,
			Attempts: result.Attempts, Retried: result.Retried, Seconds: seconds(result.Took),
			Expected: result.Mismatch.Expected, Came: result.Mismatch.Came, Datagrams: result.Datagrams,
			Capture: r.captures[s].path, SecretFile: r.captures[s].secretPath,
		}
		if result.Step != nil {
			scenario.Step = result.Step.Text
		}
		j.Scenarios = append(j.Scenarios, scenario)
	}
	return writeJSON(out, j)
}

func writeJSON[Document jsonReport | jsonComparison](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
