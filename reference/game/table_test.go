package game_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
)

const capturesTable = "testdata/captures.table"

func TestTheRecordedGamesTableHasTheirSchema(t *testing.T) {
	table, err := game.ReadTable(capturesTable)
	require.NoError(t, err)
	assert.Len(t, table.Rows(), 214)
	assert.Equal(t, message.Schema(0x353aa46d), table.Schema())

	for _, row := range table.Rows() {
		builtin, _ := game.BuiltinTable().Row(row.Hash)
		assert.Equal(t, row, builtin)
	}
}

func TestUnsharedRowsAreNoPartOfTheSchema(t *testing.T) {
	table, err := game.ParseTable("version 111\na77921d7 rupees count 999\n01c20002 songs on/off\n692d57cb quest count 999\n7 unshared count")
	require.NoError(t, err)
	assert.Equal(t, message.Schema(0x45772f66), table.Schema())
}

func TestATableIsReadAsPeopleSaveIt(t *testing.T) {
	want, err := game.ReadTable(capturesTable)
	require.NoError(t, err)
	text, err := os.ReadFile(capturesTable)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "game.table")
	saved := "\ufeff" + strings.NewReplacer("\n", " \r\n\r\n", "  ", "\t").Replace(strings.ToUpper(string(text)))
	require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
	got, err := game.ReadTable(path)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

var badTables = map[string]string{
	"":                                 "no rows",
	"1 songs on/off":                   "no game version",
	"version 1.1.1":                    "line 1: the version is one number",
	"version 256":                      "line 1: the version is one number",
	"version 1\nversion 1":             "line 2: the version is given twice",
	"1,songs,on/off":                   "spaces between",
	"123456789 songs on/off":           `"123456789" is neither a hash`,
	"2-1 songs on/off":                 "rising range",
	"1 song on/off":                    `"song" is no category`,
	"1 songs bool":                     `"bool" is no type`,
	"1 keys on/off":                    "give it the type count",
	"1 songs on/off 1":                 "one word too many",
	"1 unshared count 9":               "one word too many",
	"1 items count":                    "needs its highest value",
	"1 items count 0":                  "from 1 to 1048576",
	"1 ammo count 20000011":            "from 1 to 1048576",
	"1 items count 9 2":                "only keys, rupees and ammo",
	"1 ammo count 9 bag":               "not the hash of another row",
	"1 ammo count 9 2 3":               "one word too many",
	"\n1 ammo count 9 2":               "line 2: the capacity 00000002 must have a row",
	"1 ammo count 9 1":                 "must have a row",
	"1 ammo count 9 2\n2 items on/off": "must have a row",
	"1-3 songs on/off\n3 items on/off": "line 2: 00000003 has a row already",
	"0-ffffffff songs on/off":          "at most 65536",
	"1-10001 songs on/off":             "at most 65536",
	"1 \x1b[2J on/off":                 `"\x1b[2j"`,
}

func TestABadTableIsRefusedWithTheCause(t *testing.T) {
	for text, cause := range badTables {
		_, err := game.ParseTable(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestTheLargestTableIsTaken(t *testing.T) {
	table, err := game.ParseTable("version 1\nffff0000-ffffffff progress on/off")
	require.NoError(t, err)
	assert.Len(t, table.Rows(), 65536)
}

func write(version message.GameVersion, rows []game.Row) string {
	var text strings.Builder
	fmt.Fprintln(&text, "version", version)
	for _, row := range rows {
		words := []string{row.Hash.String(), row.Category.String(), "on/off"}
		if row.Unshared {
			words[1] = "unshared"
		}
		if row.IsCount {
			words[2] = "count"
		}
		if row.IsCount && !row.Unshared {
			words = append(words, fmt.Sprint(row.Limit))
		}
		if row.Capacity != 0 {
			words = append(words, row.Capacity.String())
		}
		fmt.Fprintln(&text, strings.Join(words, " "))
	}
	return text.String()
}

func TestAnyRowsAreReadBackAndOneTwiceIsRefused(t *testing.T) {
	const bag = 1
	fuzzer := fuzz.NewWithSeed(1).NilChance(0).NumElements(1, 30).Funcs(func(row *game.Row, c fuzz.Continue) {
		*row = game.Row{Row: message.Row{Hash: message.Hash(c.Uint32()), IsCount: c.RandBool()}, Unshared: c.Intn(8) == 0}
		if row.Unshared {
			return
		}
		row.Category, row.Limit = message.Category(c.Intn(int(message.Categories))), 1
		if row.Category.HasCounters() {
			row.IsCount, row.Capacity = true, message.Hash(c.Intn(bag+1))
		}
		if row.IsCount {
			row.Limit += message.Value(c.Intn(game.MaxHighest))
		}
	})
	for range 300 {
		var rows []game.Row
		fuzzer.Fuzz(&rows)
		rows = append(rows, game.Row{Row: message.Row{Hash: bag, Category: message.Items, IsCount: true, Limit: 99}})
		table, err := game.ParseTable(write(111, rows))
		require.NoError(t, err)
		require.Equal(t, rows, table.Rows())

		_, err = game.ParseTable(write(111, append(rows, rows[0])))
		require.ErrorContains(t, err, fmt.Sprintf("line %d: %s has a row already", len(rows)+2, rows[0].Hash))
	}
}

func FuzzParseTable(f *testing.F) {
	f.Add("version 7 # a remark\n0x10-1f ammo count 9 2\n2 unshared count\n3 SONGS on/off")
	for text := range badTables {
		f.Add("version 1\n" + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := game.ParseTable(text)
		if err != nil {
			require.Less(t, len(err.Error()), 400)
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		again, err := game.ParseTable(write(table.Version(), table.Rows()))
		require.NoError(t, err)
		require.Equal(t, table, again)
	})
}
