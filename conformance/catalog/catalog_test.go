package catalog_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/features"
)

const sample = `@relay
Feature: Doors
  Background:
    Given a house

  @door.opens @promised
  Rule: A door opens
    Background:
      Given a door

    Scenario Outline: Mira's <key> key
      When she turns the <key> key
      Then it opens

      Examples: At hand
        | key  |
        | iron |

      @slow
      Examples: Far away
        | key    |
        | golden |

  @door.creaks @observed
  Rule: A door creaks
    Example: At night
      Then it creaks
`

func load(text string) (*catalog.Catalog, error) {
	return catalog.Load(fstest.MapFS{"house/doors.feature": {Data: []byte(text)}})
}

func TestEachRowIsAScenarioWithItsOwnNeeds(t *testing.T) {
	c, err := load(sample)
	require.NoError(t, err)
	scenarios := c.Scenarios()
	require.Len(t, scenarios, 3)
	iron, golden, night := scenarios[0], scenarios[1], scenarios[2]

	assert.Equal(t, "door.opens/miras-golden-key", golden.ID)
	assert.Equal(t, 22, golden.Line)
	assert.Equal(t, []catalog.Step{
		{Text: "Given a house", Line: 4, SetUp: true}, {Text: "Given a door", Line: 9, SetUp: true},
		{Text: "When she turns the golden key", Line: 12}, {Text: "Then it opens", Line: 13},
	}, golden.Steps)
	assert.True(t, golden.Needs(catalog.Flood, catalog.Slow))
	assert.False(t, iron.Needs(catalog.Slow))
	assert.Equal(t, catalog.Required, iron.Rule.Level())
	assert.Equal(t, catalog.Advisory, night.Rule.Level())
}

func TestAFileThatBreaksAConventionIsRefusedWithTheCause(t *testing.T) {
	for cause, change := range map[string][2]string{
		"needs one of the tags":   {"@relay\n", ""},
		"a Rule needs two tags":   {" @observed", ""},
		"unknown tag @sloww":      {"@slow", "@sloww"},
		"is used twice":           {"Mira's <key> key", "Mira's key"},
		"must stand under a Rule": {"  @door.opens", "  Example: Loose\n    Then it is\n  @door.opens"},
		"has no example":          {"    Example: At night\n      Then it creaks\n", ""},
	} {
		_, err := load(strings.Replace(sample, change[0], change[1], 1))
		assert.ErrorContains(t, err, cause)
	}
}

func TestPatterns(t *testing.T) {
	c, err := load(sample)
	require.NoError(t, err)
	for pattern, want := range map[catalog.Pattern]int{
		"door.opens": 2, "@Door.Opens": 2, "door.*": 3, "*": 3, "house": 3, "features/house/": 3, "house/door*": 3,
		"door.opens/miras-iron-key": 1, "*/*golden*": 1, "door": 0, "[": 0, "": 0,
	} {
		selected, err := catalog.Select(c.Scenarios(), []catalog.Pattern{pattern})
		assert.Len(t, selected, want, pattern)
		assert.Equal(t, want == 0, err != nil, pattern)
	}
}

func TestEveryScenarioAloneIsThatScenarioAndNoOther(t *testing.T) {
	c, err := catalog.Load(features.Files)
	require.NoError(t, err)
	for _, s := range c.Scenarios() {
		ids := (&messages.Incrementing{}).NewId
		document, err := gherkin.ParseGherkinDocument(bytes.NewReader(s.Alone()), ids)
		require.NoError(t, err, s.ID)
		pickles := gherkin.Pickles(*document, "", ids)
		require.Len(t, pickles, 1, s.ID)
		assert.Equal(t, s.Name, pickles[0].Name)
		assert.Len(t, pickles[0].Steps, len(s.Steps), s.ID)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := load(text); err == nil {
			for _, s := range c.Scenarios() {
				require.NotEmpty(t, s.Alone())
			}
		}
	})
}
