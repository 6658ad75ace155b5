package report_test

import (
	"encoding/xml"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
)

type junit struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Remarks []struct {
			XMLName xml.Name
			Message string `xml:"message,attr"`
			Details string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"testsuite>testcase"`
}

func junitOf(t *testing.T, r *report.Report) (j junit) {
	if r.Rerun == nil {
		r.Rerun = func(s *catalog.Scenario) string { return s.ID }
	}
	require.NoError(t, xml.Unmarshal([]byte(written(t, r.WriteJUnit)), &j))
	return j
}

func TestJUnitNamesEachVerdict(t *testing.T) {
	j := junitOf(t, &report.Report{Results: []run.Result{
		required(catalog.Fail), required(catalog.Inconclusive), required(catalog.Known), required(catalog.Skipped),
		advisory(catalog.Fail), advisory(catalog.Inconclusive),
	}})
	var got []string
	for _, c := range j.Cases {
		got = append(got, c.Remarks[0].XMLName.Local+", "+c.Remarks[0].Message)
	}
	assert.Equal(t, []string{
		"failure, fail: some reason", "error, inconclusive: some reason", "skipped, known: some reason", "skipped, skipped: some reason",
		"skipped, advisory fail: some reason", "skipped, advisory inconclusive: some reason",
	}, got)
	assert.Equal(t, []int{6, 1, 1, 4}, []int{j.Tests, j.Failures, j.Errors, j.Skipped})
	assert.Contains(t, j.Cases[0].Remarks[0].Details, "> Then it opens")
}

func TestJUnitIsRedExactlyWhenTheExitStatusIsAndOnlyAPassLooksLikeOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		r := &report.Report{Strict: random.IntN(2) == 0}
		if random.IntN(8) == 0 {
			r.Err = errors.New(hostile)
		}
		if random.IntN(4) == 0 {
			r.Require = []catalog.Pattern{"door.*"}
		}
		for range random.IntN(4) {
			one := []func(catalog.Verdict) run.Result{required, advisory}[random.IntN(2)](catalog.Verdicts[random.IntN(5)])
			if random.IntN(6) == 0 {
				one.Listed = &run.KnownEntry{}
			}
			r.Results = append(r.Results, one)
		}
		j := junitOf(t, r)
		status, _ := r.Status()
		require.Equal(t, status == report.Conforms, j.Failures+j.Errors == 0)
		for i, one := range r.Results {
			require.Equal(t, one.Verdict == catalog.Pass && one.Listed == nil, len(j.Cases[i].Remarks) == 0)
		}
	}
}

func FuzzJUnitIsValidXML(f *testing.F) {
	f.Add(hostile)
	f.Fuzz(func(t *testing.T, text string) {
		failure, record := required(catalog.Fail), exchange(text)
		failure.Scenario.Name, failure.Reason, failure.Mismatch.Came, failure.Datagrams = text, text, text, record.Last(9)
		assert.Equal(t, 1, junitOf(t, &report.Report{Subject: text, Results: []run.Result{failure}}).Failures)
	})
}
