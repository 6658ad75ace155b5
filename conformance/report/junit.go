package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Time   float64       `xml:"time,attr"`
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

// junitCase is a pass if it has no remark.
type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Time    float64      `xml:"time,attr"`
	Failure *junitRemark `xml:"failure"`
	Error   *junitRemark `xml:"error"`
	Skipped *junitRemark `xml:"skipped"`
}

type junitRemark struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func remark(kind, reason, details string) *junitRemark {
	return &junitRemark{Message: safe(kind + ": " + reason), Details: details}
}

// WriteJUnit writes the report for a CI system. It has a failure or an error exactly if the exit status is not 0, and
// only a pass looks like one.
func (r *Report) WriteJUnit(out io.Writer) error {
	j := junitReport{Name: safe(strings.TrimSpace("conform " + r.Subject)), Time: seconds(r.Took)}
	for _, result := range r.Results {
		j.add("features/"+result.Scenario.Rule.File, r.junitCase(result))
	}
	if status, why := r.Status(); r.Err != nil {
		j.add("conform", junitCase{Class: "conform", Name: "The run", Error: remark(why, r.Err.Error(), "")})
	} else if status != Conforms && j.Failures+j.Errors == 0 {
		j.add("conform", junitCase{Class: "conform", Name: "The run", Error: remark("no verdict", why, "")})
	}
	text, err := xml.MarshalIndent(j, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func (r *Report) junitCase(result run.Result) junitCase {
	s := result.Scenario
	c := junitCase{Class: s.Rule.Name, Name: s.Name, File: "features/" + s.Rule.File, Line: s.Line, Time: seconds(result.Took)}
	var details strings.Builder
	if troubled(result) {
		r.writeProblem(&details, result)
	}
	as := func(kind string) *junitRemark { return remark(kind, result.Reason, details.String()) }
	switch verdict := result.Verdict; {
	case stale(result):
		c.Failure = remark("passed, but the known list says that it fails", result.Listed.Reason, "")
	case verdict == catalog.Pass:
	case r.forbiddenSkip(result):
		c.Error = as("skipped against --require")
	case verdict == catalog.Skipped || verdict == catalog.Known:
		c.Skipped = as(string(verdict))
	case !r.counts(result):
		c.Skipped = as("advisory " + string(verdict))
	case verdict == catalog.Fail:
		c.Failure = as(string(verdict))
	default:
		c.Error = as(string(verdict))
	}
	return c
}

func (j *junitReport) add(suiteName string, c junitCase) {
	if len(j.Suites) == 0 || j.Suites[len(j.Suites)-1].Name != suiteName {
		j.Suites = append(j.Suites, &junitSuite{Name: suiteName})
	}
	suite := j.Suites[len(j.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	suite.count(c)
	j.count(c)
}

func (n *junitCounts) count(c junitCase) {
	switch n.Tests++; {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
