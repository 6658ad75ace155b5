package message

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// GameVersion is a game's version as one number: 111 for 1.1.1.
type GameVersion uint8

// Row is one flag or counter in a game's table.
type Row struct {
	Hash     Hash
	Category Category
	IsCount  bool  // or else it is on or off
	Limit    Value // the highest value
}

// SchemaOf returns the schema of a table, whose rows may be in any order. Rule sum.schema.
func SchemaOf(version GameVersion, table []Row) Schema {
	b := append([]byte("nx2navi-coop-sync/2"), byte(version))
	for _, row := range slices.SortedFunc(slices.Values(table), func(a, b Row) int { return cmp.Compare(a.Hash, b.Hash) }) {
		var rowType byte
		if row.IsCount {
			rowType = 1
		}
		b = append(le.AppendUint32(b, uint32(row.Hash)), byte(row.Category), rowType, 0, 0)
		b = le.AppendUint64(b, uint64(row.Limit))
	}
	h := fnv.New64a()
	h.Write(b)
	return Schema(h.Sum64() ^ h.Sum64()>>32)
}
