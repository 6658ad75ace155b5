package game

import (
	_ "embed" // for the built-in table
	"fmt"
	"slices"
	"sync"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/textfile"
)

// MaxHighest is the most that a row can give as its highest value. A pool record holds no more.
const MaxHighest = 1 << 20

// Row is one flag or counter of the game.
type Row struct {
	message.Row
	Unshared bool         // it stays in the save, and has neither a category nor a limit
	Capacity message.Hash // of the count that says how much of a counter the player can carry; 0 for none
}

// Table is the flags and counters of a game, as laid out in docs/refclient.md. It never changes, so many games can
// play one.
type Table struct {
	version message.GameVersion
	rows    []Row
	index   map[message.Hash]int
	limited []Row // the counters that have a capacity
}

//go:embed builtin.table
var builtinText string

var builtin = sync.OnceValue(func() *Table {
	table, err := ParseTable(builtinText)
	if err != nil {
		panic(err)
	}
	return table
})

// BuiltinTable returns the table of the game that refclient plays unless it is given another.
func BuiltinTable() *Table { return builtin() }

// ReadTable reads a table file. An error names the file.
func ReadTable(path string) (*Table, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the table: %w", err)
	}
	table, err := ParseTable(text)
	if err != nil {
		return nil, fmt.Errorf("the table %s: %w", path, err)
	}
	return table, nil
}

// Version returns the version of the game whose table this is.
func (t *Table) Version() message.GameVersion { return t.version }

// Rows returns the rows in the order of the file.
func (t *Table) Rows() []Row { return slices.Clone(t.rows) }

// Row looks up a flag or a counter.
func (t *Table) Row(hash message.Hash) (Row, bool) {
	i, known := t.index[hash]
	if !known {
		return Row{}, false
	}
	return t.rows[i], true
}

// Declaration returns the game as package player wants it: its shared rows, with the default rules.
func (t *Table) Declaration() player.Game {
	shared := make([]message.Row, 0, len(t.rows))
	for _, row := range t.rows {
		if !row.Unshared {
			shared = append(shared, row.Row)
		}
	}
	return player.Game{Table: shared, Version: t.version}
}

// Schema returns the number by which games tell that they have the same table.
func (t *Table) Schema() message.Schema { return message.SchemaOf(t.version, t.Declaration().Table) }
