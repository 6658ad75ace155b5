package settings

import (
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAChangeTouchesOnlyItsOwnLines(t *testing.T) {
	for _, c := range []struct{ before, value, after string }{
		{"", "Mira", "coop_name = Mira\n"},
		{"[video]\nscale = 2", "Mira", "[video]\nscale = 2\ncoop_name = Mira\n"},
		{"# coop_name = A\n  NX2NAVI_Coop_Name=B\nrubbish\n", "Mira", "# coop_name = A\n  NX2NAVI_Coop_Name= Mira\nrubbish\n"},
		{"coop_name =\ncoop = 1\n", " Mira", "coop_name = \" Mira\"\ncoop = 1\n"},
		{"coop_name = A\ncoop_name = B\n", "", "coop_name =\ncoop_name =\n"},
		{"", "Mira ; me", "coop_name = \"Mira ; me\"\n"},
		{"coop = 1", "", "coop = 1"},
	} {
		after, err := With(c.before, KeyName, c.value)
		require.NoError(t, err)
		assert.Equal(t, c.after, after)
	}
}

func TestAValueCannotAddALine(t *testing.T) {
	_, err := With("", KeyName, "Mira\ncoop_auto = join")
	assert.ErrorContains(t, err, "cannot hold this value of coop_name")
}

func checkChange(t *testing.T, file, value string) (changed bool) {
	after, err := With(file, KeyName, value)
	if err != nil {
		return false
	}
	was, _ := readFile(file)
	is, _ := readFile(after)
	require.Equal(t, value, is[KeyName].text)
	delete(was, KeyName)
	delete(is, KeyName)
	require.Equal(t, was, is)
	return true
}

func TestAChangedSettingReadsBackAndNoOtherChanges(t *testing.T) {
	fuzzer, changed := fuzz.NewWithSeed(1).NilChance(0), 0
	for range 300 {
		var lines []string
		var value string
		fuzzer.Fuzz(&lines)
		fuzzer.Fuzz(&value)
		if checkChange(t, "coop = 1\ncoop_name = A\n"+strings.Join(lines, "\n"), value) {
			changed++
		}
	}
	assert.Greater(t, changed, 200)
}

func FuzzWith(f *testing.F) {
	f.Add("[coop]\ncoop_name = A\ncoop = 1", `"Mira"`)
	f.Fuzz(func(t *testing.T, file, value string) { checkChange(t, file, value) })
}

func TestALineThatMissesItsSettingIsNamed(t *testing.T) {
	for line, cause := range map[string]error{
		"coop-name = Mira": errGarbledKey, "coop name = Mira": errGarbledKey, "[coop] coop = 1": errGarbledKey,
		"export NX2NAVI_COOP=1": errGarbledKey, "\u200bcoop = 1": errGarbledKey, "coop_name = Mira ; me": errRemarkInName,
		"coop_name = Mira #2": nil, "  # coop-name = Mira": nil, "scoop = 1": nil, "title = coop night": nil, "\tNX2NAVI_COOP\u00a0= 1": nil,
	} {
		_, complaints := Read(nil, "\n"+line)
		if cause == nil {
			assert.Empty(t, complaints, line)
		} else if assert.Len(t, complaints, 1, line) {
			require.ErrorIs(t, complaints[0], cause)
			assert.Equal(t, 2, complaints[0].Line)
		}
	}
}
