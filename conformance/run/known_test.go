package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
)

const knownText = "# ours\njoin.capacity: seven is plenty: really\n\nroster.* sometimes: Zoë's timer is coarse\n"

func loadKnown(t *testing.T, content string, all []*catalog.Scenario) (*run.KnownList, error) {
	path := filepath.Join(t.TempDir(), "known.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return run.LoadKnown(path, all)
}

func TestAKnownListReadsTheSameHoweverItWasSaved(t *testing.T) {
	all := scenarios(t, "*")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(knownText)
	require.NoError(t, err)
	for how, text := range map[string]string{
		"plain": knownText, "CRLF": strings.ReplaceAll(knownText, "\n", "\r\n"), "BOM": "\ufeff" + knownText, "UTF-16": utf16,
		"CR":     strings.ReplaceAll(knownText, "\n", "\r"),
		"spaced": strings.NewReplacer("\n", " \t\n  ", " sometimes:", "\tSometimes :").Replace(knownText), "no last line end": strings.TrimSpace(knownText),
	} {
		list, err := loadKnown(t, text, all)
		require.NoError(t, err, how)
		assert.Equal(t, []run.KnownEntry{
			{Pattern: "join.capacity", Reason: "seven is plenty: really"},
			{Pattern: "roster.*", Sometimes: true, Reason: "Zoë's timer is coarse"},
		}, list.Entries, how)
	}
}

func TestABadKnownListNamesTheLineAndTheCause(t *testing.T) {
	all := scenarios(t, "*")
	for text, cause := range map[string]string{
		"\njoin.capacity":            "line 2: \"join.capacity\" is not `PATTERN: reason`",
		"join.capacity often: why":   "line 1: ",
		"join.capacty: typo":         `line 1: "join.capacty" matches no rule`,
		"j\x00o\x00":                 "neither UTF-8 nor UTF-16 with a byte order mark",
		strings.Repeat("#\n", 1<<20): "over 1 MB",
	} {
		_, err := loadKnown(t, text, all)
		assert.ErrorContains(t, err, cause)
	}
}

func TestTheBuiltInListNamesScenariosThatExistAndLetsThemPass(t *testing.T) {
	list, err := run.LoadKnown("python-relay", scenarios(t, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, list.Entries)
	for _, entry := range list.Entries {
		assert.True(t, entry.Sometimes)
	}
}

func TestAnUpdateAddsFailuresTakesOutPassesAndKeepsTheRest(t *testing.T) {
	all, path := scenarios(t, "join.create", "join.capacity", "forward.one"), filepath.Join(t.TempDir(), "known.txt")
	failed, fixed, skipped, notRun := all[0], all[1], all[2], all[3]
	for seed := range int64(20) {
		var reason string
		fuzz.NewWithSeed(seed).Fuzz(&reason)
		require.NoError(t, os.WriteFile(path, []byte("# mine\njoin.capacity: from before\nforward.one sometimes: rare\n"), 0o600))
		file, err := run.OpenKnownFile(path, all)
		require.NoError(t, err)
		require.NoError(t, file.Update([]run.Result{
			{Scenario: failed, Verdict: catalog.Fail, Reason: "two\r\nlines " + reason},
			{Scenario: fixed, Verdict: catalog.Pass}, {Scenario: skipped, Verdict: catalog.Skipped}, {Scenario: all[4], Verdict: catalog.Pass},
		}))

		text, err := os.ReadFile(path)
		require.NoError(t, err)
		want := fmt.Sprintf("# mine\n%s: from before\n%s: from before\nforward.one sometimes: rare\n%s: two lines", skipped.ID, notRun.ID, failed.ID)
		assert.Equal(t, want, string(text[:len(want)]))
		list, err := run.LoadKnown(path, all)
		require.NoError(t, err)
		assert.Len(t, list.Entries, 4)
	}
}

func TestAFileThatIsNoKnownListIsNotUpdated(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(notes, []byte("buy milk\n"), 0o600))
	for _, path := range []string{notes, filepath.Dir(notes)} {
		_, err := run.OpenKnownFile(path, scenarios(t, "*"))
		assert.ErrorContains(t, err, "cannot be updated")
	}
}

func FuzzParseKnown(f *testing.F) {
	all := scenarios(f, "join.*", "roster.*")
	f.Add(knownText)
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := run.ParseKnown(text, all); err == nil {
			for _, entry := range list.Entries {
				require.NotEmpty(t, entry.Reason)
			}
		}
	})
}
