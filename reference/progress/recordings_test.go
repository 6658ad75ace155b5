package progress

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/store"
)

// eachRecording runs a subtest for each file of one folder of recordings, or skips the test.
func eachRecording(t *testing.T, folder, extension string, replay func(t *testing.T, name string, content []byte)) {
	root := os.Getenv("COOPSPEC_INTEROP")
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if root == "" || os.IsNotExist(err) {
		t.Skip("COOPSPEC_INTEROP names no folder with " + folder)
	}
	require.NoError(t, err)
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == extension {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				content, err := os.ReadFile(filepath.Join(root, folder, name))
				require.NoError(t, err)
				replay(t, name, content)
			})
		}
	}
}

type hexNumber uint64

func (n *hexNumber) UnmarshalText(text []byte) error {
	number, err := strconv.ParseUint(string(text), 16, 64)
	*n = hexNumber(number)
	return err
}

type recordedRow struct {
	Name, Category string
	Hash           hexNumber
	Limit          message.Value
}

type recordedTable []recordedRow

// values are flags and counters by name, without those at 0.
type values map[string]message.Value

func (rows recordedTable) build(t *testing.T, schema message.Schema) *store.Table {
	var built []message.Row
	for _, row := range rows {
		category, known := message.CategoryNamed(row.Category)
		require.True(t, known, row.Category)
		built = append(built, message.Row{Hash: message.Hash(row.Hash), Category: category, IsCount: row.Limit > 1, Limit: row.Limit})
	}
	table, err := store.NewTable(schema, built)
	require.NoError(t, err)
	return table
}

func (rows recordedTable) hash(name string) message.Hash {
	return message.Hash(rows[slices.IndexFunc(rows, func(row recordedRow) bool { return row.Name == name })].Hash)
}

func (rows recordedTable) name(hash message.Hash) string {
	return rows[slices.IndexFunc(rows, func(row recordedRow) bool { return message.Hash(row.Hash) == hash })].Name
}

func (rows recordedTable) save(named values) Save {
	save := Save{}
	for name, value := range named {
		save[rows.hash(name)] = value
	}
	return save
}

func mustParse(text string) secret.Secret {
	room, err := secret.Parse(text)
	if err != nil {
		panic(err)
	}
	return room
}

var firstRoom, secondRoom = mustParse("BCDFGH-JKMNPR-STVWXY"), mustParse("K7M3PR-BCDFGH-234567")

// forgetOthersRecords is what the C engine does on leaving and on loading a save.
func (e *Engine) forgetOthersRecords() {
	e.store.KeepRecords(func(key message.KeyID, _ message.PoolsEpoch) bool { return key == e.Key() })
}
