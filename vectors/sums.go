package vectors

import (
	"fmt"
	"math"

	"example.com/coopspec/reference/message"
)

type sumsFile struct {
	Mix      []mixing `json:"mix"`
	Sections []summed `json:"sections"`
	Schemas  []schema `json:"schemas"`
}

func sums() sumsFile {
	var mix []mixing
	for _, n := range []uint64{0, 1, 5 << 56, 1 << 63, 0xfedcba9876543210, math.MaxUint64} {
		mix = append(mix, mixing{good(fmt.Sprintf("%#x", n), "sum.mix"), hex64(n), hex64(message.Mix(n))})
	}
	return sumsFile{mix, sectionSums(), schemas()}
}

type mixing struct {
	about
	Number hex64 `json:"number"`
	Mixed  hex64 `json:"mixed"`
}

type summed struct {
	about
	Entries []hexBytes           `json:"entries"`
	Section message.SectionIndex `json:"section"`
	Sum     message.Sum          `json:"sum"`
}

func sumOf(what about, all ...message.Entry) summed {
	v := summed{about: what, Section: all[0].Section()}
	for _, e := range all {
		v.Entries, v.Sum = append(v.Entries, e.Append(nil)), v.Sum+e.Sum()
	}
	return v
}

func sectionSums() []summed {
	done := func(hash message.Hash) message.Flag { return message.Flag{Hash: hash, Value: 1} }
	later := usualRecord()
	later.Sequence++
	return []summed{
		sumOf(good("a flag", "sum.flag"), done(1)),
		sumOf(good("the same flag at 0", "sum.flag"), message.Flag{Hash: 1}),
		sumOf(good("the same flag at 999", "sum.flag"), message.Flag{Hash: 1, Value: 999}),
		sumOf(good("the same flag in another category", "sum.flag"), message.Flag{Category: message.Quest, Hash: 1, Value: 1}),
		sumOf(good("a hash with its top bit set", "sum.flag"), song),
		sumOf(good("a record", "sum.record"), usualRecord()),
		sumOf(good("the same key's next record", "sum.record"), later.Sign(room.Context(), guest)),
		sumOf(good("the same sequence under another signature", "sum.record"), recordWithBase(-1)),
		sumOf(good("another key's record", "sum.record"), usualRecord().Sign(room.Context(), maker)),
		sumOf(good("a record of zeros", "sum.record"), message.Record{Category: message.Keys}.Sign(room.Context(), guest)),
		sumOf(good("three flags whose sum wraps", "sum.section"), done(1), done(0xf2), done(0x182)),
	}
}

type schema struct {
	about
	Version message.GameVersion `json:"game_version"`
	Rows    []row               `json:"rows"`
	Schema  message.Schema      `json:"schema"`
}

type row struct {
	Hash     message.Hash     `json:"hash"`
	Category message.Category `json:"category"`
	IsCount  bool             `json:"count"`
	Limit    message.Value    `json:"highest"`
}

func schemas() []schema {
	of := func(name string, version message.GameVersion, rows ...row) schema {
		table := make([]message.Row, len(rows))
		for i, r := range rows {
			table[i] = message.Row(r)
		}
		return schema{good(name, "sum.schema"), version, rows, message.SchemaOf(version, table)}
	}
	tune, stone, rupees := row{0x01c20002, message.Songs, false, 1}, row{0x692d57cb, message.Quest, true, 999}, row{0xa77921d7, message.Rupees, true, 999}
	return []schema{
		of("three rows", 111, tune, stone, rupees),
		of("the same rows in another order", 111, rupees, tune, stone),
		of("the same rows in another version", 110, tune, stone, rupees),
		of("an on/off flag", 111, tune),
		of("the same flag as a count", 111, row{tune.Hash, tune.Category, true, 1}),
	}
}
