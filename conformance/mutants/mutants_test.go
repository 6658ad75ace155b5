package mutants

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/features"
)

const root = "../.."

func load(t testing.TB, files fs.FS) (*catalog.Catalog, []*Mutant, error) {
	suite, err := catalog.Load(features.Files)
	require.NoError(t, err)
	all, err := Load(files, suite)
	return suite, all, err
}

func oneFile(path, text string) fs.FS { return fstest.MapFS{path: {Data: []byte(text)}} }

func TestEveryOldTextMatchesExactlyOnce(t *testing.T) {
	_, all, err := load(t, os.DirFS("."))
	require.NoError(t, err)
	require.NotEmpty(t, all)
	for _, m := range all {
		if _, err := m.Apply(os.DirFS(root)); err != nil {
			t.Errorf("%s, at %q: %v", m.File, m, err)
		}
	}
}

func TestEveryRequiredRuleHasAFault(t *testing.T) {
	suite, all, err := load(t, os.DirFS("."))
	require.NoError(t, err)
	for _, rule := range Unguarded(suite, all) {
		t.Errorf("%s (%s) has no fault; docs/mutants.md says how to write one", rule.Name, rule.File)
	}
	assert.NotEmpty(t, Unguarded(suite, nil))
}

func TestEditsApplyInOrderHoweverTheFileWasSaved(t *testing.T) {
	const data = "A comment.\n\n-- join.capacity: several --\na.go\n- one\n- two\n+ 1\n+ 2\n# why\n- 2 three\n\n- four\n+ 4\n"
	for _, text := range []string{data, "\ufeff" + strings.ReplaceAll(data, "\n", "\r\n")} {
		_, all, err := load(t, oneFile("faults/x.txtar", text))
		require.NoError(t, err)
		changed, err := all[0].Apply(oneFile("a.go", "(one\n\t\ttwo three, four)"))
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"a.go": "(1\n , 4)"}, changed)
	}
}

func TestBadDataIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"-- join.capacity --\na.go\n- x\n":           "a heading has the form",
		"-- join.nothing: x --\na.go\n- x\n":         "there is no rule join.nothing",
		"-- join.capacity: x --\na.go\n":             "it changes nothing",
		"-- join.capacity: x --\n- x\n":              "out of place",
		"-- join.capacity: x --\na.go\n+ x\n":        "out of place",
		"-- join.capacity: x --\nb.go\n- x\n":        "b.go",
		"-- join.capacity: x --\na.go\n- y\n":        "0 times",
		"-- join.capacity: x --\na.go\n- x\n":        "2 times",
		"-- join.capacity: x --\na.go\n- x x\n+ x x": "leaves a.go as it was",
	} {
		_, all, err := load(t, oneFile("faults/x.txtar", text))
		if err == nil {
			_, err = all[0].Apply(oneFile("a.go", "x x"))
		}
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAnEditTakesItsTextLiterally(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).Funcs(fuzz.UnicodeRange{First: '!', Last: '~'}.CustomStringFuzzFunc())
	for range 500 {
		var old, fresh string
		fuzzer.Fuzz(&old)
		fuzzer.Fuzz(&fresh)
		old = "«" + old + "»"
		changed, err := Edit{Old: old, New: fresh}.apply("a " + old + " b")
		require.NoError(t, err)
		require.Equal(t, "a "+fresh+" b", changed)
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("a.go\n- x (\n+ y\n\n- z\n")
	f.Fuzz(func(t *testing.T, text string) {
		edits, _ := parseEdits(text)
		for _, edit := range edits {
			require.True(t, strings.HasSuffix(edit.File, ".go"))
			_, _ = edit.apply(text)
		}
	})
}

func TestOnlyAFailIsAKillAndOnlyPassesClearAVariant(t *testing.T) {
	for _, row := range []struct {
		verdict        catalog.Verdict // beside a pass
		fault, variant Outcome
	}{
		{catalog.Pass, Survived, Passed},
		{catalog.Fail, Killed, Accused},
		{catalog.Inconclusive, Survived, Accused},
		{catalog.Skipped, OutOfReach, Passed},
	} {
		scenarios := []scenario{{Verdict: catalog.Pass}, {Verdict: row.verdict}}
		assert.Equal(t, row.fault, weighFault(scenarios).Outcome, row.verdict)
		assert.Equal(t, row.variant, weighVariant(scenarios).Outcome, row.verdict)
	}
}

func TestAPanicAHangAndAnotherRulesFaultAreNoKills(t *testing.T) {
	if testing.Short() {
		t.Skip("builds conform several times")
	}
	const atFullRoom = "-- join.capacity: x --\nrelay/refusal.go\n- return refusedRoomFull\n+ "
	module, err := filepath.Abs(root)
	require.NoError(t, err)
	for _, row := range []struct {
		way    Way
		data   string
		limit  time.Duration
		want   Outcome
		detail string
	}{
		{Simulated, atFullRoom + "return refusedRemoved", time.Minute, Killed, "the-ninth-player"},
		{Simulated, atFullRoom + `panic("full")`, time.Minute, Broken, "conform itself failed"},
		{Simulated, atFullRoom + "select {}", time.Second, Broken, "no verdict"},
		{Simulated, atFullRoom + "return 1", time.Minute, Broken, "does not build"},
		{Simulated, "-- join.create: x --\nrelay/refusal.go\n- return refusedRoomFull\n+ return nil", time.Minute, Survived, ""},
		{Simulated, "-- sum.mix: x --\nreference/message/sums.go\n- x>>31\n+ x>>32", time.Minute, Killed, "sum.mix/"},
		{Simulated, "-- sum.mix: x --\nreference/message/sums.go\n- x>>31\n+ 1/(x-x)", time.Minute, Broken, "has no verdict"},
		{Exec, "-- join.create-open: x --\nrelay/refusal.go\n- return refusedRoomExists\n+ panic(7)", time.Minute, Broken, "it crashed"},
	} {
		suite, all, err := load(t, oneFile("faults/x.txtar", row.data))
		require.NoError(t, err)
		bench := &Bench{Root: module, Work: t.TempDir(), Suite: suite, Way: row.way, Timeout: row.limit}
		result := bench.Try(t.Context(), all[0])
		assert.Equal(t, row.want, result.Outcome, row.data)
		assert.Contains(t, result.Detail, row.detail, row.data)
	}
}
