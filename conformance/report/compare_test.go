package report_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/report"
	"example.com/coopspec/conformance/run"
)

func saved(t *testing.T, r *report.Report) *report.Saved {
	s, err := report.Read(strings.NewReader(written(t, r.WriteJSON)))
	require.NoError(t, err)
	return s
}

// house has a rule of two scenarios for each name.
func house(subject catalog.Subject, names ...string) (rules []*catalog.Rule) {
	for _, name := range names {
		rule := &catalog.Rule{Name: name, Basis: catalog.Promised, Subject: subject}
		rule.Scenarios = []*catalog.Scenario{{Rule: rule, ID: name + "/a"}, {Rule: rule, ID: name + "/b"}}
		rules = append(rules, rule)
	}
	return rules
}

func judged(t *testing.T, subject string, rules []*catalog.Rule, verdicts ...catalog.Verdict) *report.Saved {
	r := &report.Report{Subject: subject, Seed: 7}
	for i, verdict := range verdicts {
		r.Results = append(r.Results, run.Result{Scenario: rules[i/2].Scenarios[i%2], Verdict: verdict, Reason: "as it is " + string(verdict)})
	}
	return saved(t, r)
}

func markdown(c *report.Comparison) string {
	var out strings.Builder
	c.WriteMarkdown(&out)
	return out.String()
}

func TestARulePassesOnlyIfAllItsScenariosDo(t *testing.T) {
	const pass, fail, known, skip, unsure = catalog.Pass, catalog.Fail, catalog.Known, catalog.Skipped, catalog.Inconclusive
	doors, keys := house(catalog.Relay, "door.a", "door.b", "door.c", "door.d"), house(catalog.Client, "key.a")
	c := &report.Comparison{Suite: &catalog.Catalog{Rules: append(doors, keys...)}}
	require.NoError(t, c.Add("old", judged(t, "a hut", doors, pass, pass, known, fail, pass, known, skip, skip)))
	require.NoError(t, c.Add("new", judged(t, "a villa", doors, pass, skip, pass, unsure, pass)))
	require.NoError(t, c.Add("guest", judged(t, "my_game", append(keys, house(catalog.Client, "key.gone")...), pass, pass, fail)))
	require.ErrorContains(t, c.Add("old", nil), "two reports")
	assert.Equal(t, `| Required rules | Passed | In part | Failed | Known | Inconclusive | Not reachable | Not run |
| -------------- | ------ | ------- | ------ | ----- | ------------ | ------------- | ------- |
| old            | 1      | 0       | 1      | 1     | 0            | 1             | 0       |
| new            | 0      | 2       | 0      | 0     | 1            | 0             | 1       |
| guest          | 1      | 0       | 1      | 0     | 0            | 0             | 0       |

| Advisory rules | Passed | In part | Failed | Known | Inconclusive | Not reachable | Not run |
| -------------- | ------ | ------- | ------ | ----- | ------------ | ------------- | ------- |
| old            | 0      | 0       | 0      | 0     | 0            | 0             | 0       |
| new            | 0      | 0       | 0      | 0     | 0            | 0             | 0       |
| guest          | 0      | 0       | 0      | 0     | 0            | 0             | 0       |

| Rule     | Level    | old    | new          | guest  |
| -------- | -------- | ------ | ------------ | ------ |
| door.b   | required | failed | inconclusive |        |
| door.c   | required | known  | in part      |        |
| key.gone | required |        |              | failed |

**old** is a hut, seed 7.

- door.b, failed: as it is fail
- door.c, known: as it is known
- 1 rule not reachable, or only in part: as it is skipped

**new** is a villa, seed 7.

- door.b, inconclusive: as it is inconclusive
- 1 rule not reachable, or only in part: as it is skipped

**guest** is my_game, seed 7.

- key.gone, failed: as it is fail
`, markdown(c))

	var j struct {
		Implementations []struct{ Rules map[string]map[string]int }
	}
	require.NoError(t, json.Unmarshal([]byte(written(t, c.WriteJSON)), &j))
	assert.Equal(t, 2, j.Implementations[1].Rules["required"]["in part"])
}

func TestMarkdownKeepsOutsideTextAsText(t *testing.T) {
	c := &report.Comparison{Suite: &catalog.Catalog{}}
	require.NoError(t, c.Add("a|b", judged(t, "<b>__x__ `y`\n# [z](u)\x1b\\", house(catalog.Relay, "door.a"), catalog.Pass)))
	assert.Contains(t, markdown(c), "**a\\|b** is \\<b>\\_\\_x\\_\\_ \\`y\\` \\# \\[z](u)?\\\\, seed 7.")
}

func TestReadNamesWhatIsWrongWithAFile(t *testing.T) {
	good := written(t, runOf(t, "join.capacity", "a relay").WriteJSON)
	for text, want := range map[string]string{
		"":                 "broken or cut off at byte 0",
		good[:100]:         "broken or cut off at byte 100",
		"<?xml ?>":         "broken",
		"[1]":              "no report of a run",
		"null":             "no report of a run",
		`{"format": "v2"}`: "no report of a run",
		strings.Replace(good, `"format": 1`, `"format": 2`, 1):                   "it has format 2",
		strings.ReplaceAll(good, `"verdict": "pass"`, `"verdict": "ok"`):         `the verdict "ok"`,
		strings.ReplaceAll(good, `"level"`, `"rank"`):                            "lacks a rule, an id or a level",
		written(t, (&report.Report{Err: errors.New("no\x1b answer")}).WriteJSON): "did not finish, so run that again. It ended with: no? answer",
		written(t, (&report.Comparison{Suite: suite(t)}).WriteJSON):              "no report of a run",
	} {
		_, err := report.Read(strings.NewReader(text))
		require.ErrorContains(t, err, want)
	}
	_, err := report.Read(strings.NewReader(good + strings.Repeat(" ", 32<<20)))
	require.ErrorContains(t, err, "over 32 MB")

	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	for _, text := range []string{"\ufeff" + strings.ReplaceAll(good, "\n", "\r\n"), wide} {
		_, err := report.Read(strings.NewReader(text))
		require.NoError(t, err)
	}
}

func readAndShow(t *testing.T, text string) {
	if s, err := report.Read(strings.NewReader(text)); err == nil {
		c := &report.Comparison{Suite: &catalog.Catalog{}}
		require.NoError(t, c.Add("a", s))
		require.NoError(t, c.WriteHTML(io.Discard))
		require.NotRegexp(t, `[\x00-\x09\x0b-\x1f]`, markdown(c))
	}
}

const smallReport = `{"format":1,"subject":"a","scenarios":[{"rule":"a.b","id":"c","level":"required","verdict":"fail","reason":"d"}]}`

func TestWhateverIsReadCanBeShown(t *testing.T) {
	for seed := range int64(300) {
		var text string
		fuzz.NewWithSeed(seed).Fuzz(&text)
		quoted, _ := json.Marshal(text + hostile)
		readAndShow(t, strings.NewReplacer(`"a"`, string(quoted), `"a.b"`, string(quoted), `"d"`, string(quoted)).Replace(smallReport))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(smallReport)
	f.Fuzz(readAndShow)
}
