package vectors

import (
	"math"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

var (
	song  = message.Flag{Category: message.Songs, Hash: 0xb492ac33, Value: 1}
	medal = message.Flag{Category: message.Quest, Hash: 0x692d57cb, Value: 999}
)

func usualRecord() message.Record { return recordWithBase(3) }

func recordWithBase(base int32) message.Record {
	r := message.Record{Category: message.Rupees, Hash: 0xa77921d7, PoolsEpoch: 5, Sequence: 0x01020304, Base: base, Gains: 700, Spends: 260}
	return r.Sign(room.Context(), guest)
}

// syncEntry has the members of a flag or those of a record.
type syncEntry struct {
	Type     uint8            `json:"type"`
	Category message.Category `json:"category"`
	Hash     message.Hash     `json:"hash"`
	Value    *message.Value   `json:"value,omitempty"`
	*recordFields
}

type recordFields struct {
	Key        hexBytes               `json:"public_key"`
	PoolsEpoch message.PoolsEpoch     `json:"pools_epoch"`
	Sequence   message.RecordSequence `json:"sequence"`
	Base       int32                  `json:"base"`
	Gains      uint32                 `json:"gains"`
	Spends     uint32                 `json:"spends"`
	Signature  hexBytes               `json:"signature"`
}

func entered(what about, entry message.Entry) parsed[syncEntry] {
	v := parsed[syncEntry]{about: what, Bytes: entry.Append(nil)}
	switch e := entry.(type) {
	case message.Flag:
		v.Fields = &syncEntry{1, e.Category, e.Hash, &e.Value, nil}
	case message.Record:
		v.Fields = &syncEntry{5, e.Category, e.Hash, nil, &recordFields{e.Key[:], e.PoolsEpoch, e.Sequence, e.Base, e.Gains, e.Spends, e.Signature[:]}}
	}
	return v
}

func syncEntries() []parsed[syncEntry] {
	const faulty = "layout.bad-entry"
	flag, record := entered(good("a flag", "layout.flag"), medal), entered(good("a record", "layout.record"), usualRecord())
	return []parsed[syncEntry]{
		flag,
		entered(good("a flag of zeros", "layout.flag"), message.Flag{}),
		entered(good("the last category, hash and value", "layout.flag"), message.Flag{Category: message.Ammo, Hash: math.MaxUint32, Value: math.MaxUint32}),
		record,
		entered(good("a base of 0", "layout.record"), recordWithBase(0)),
		entered(good("a base of -1", "layout.record"), recordWithBase(-1)),
		entered(good("the lowest base that can be written", "layout.record"), recordWithBase(math.MinInt32)),
		entered(good("the highest base that can be written", "layout.record"), recordWithBase(math.MaxInt32)),
		flag.changed(0, 0, bad("type 0", faulty, message.ErrEntryType)),
		record.changed(0, 4, bad("type 4", faulty, message.ErrEntryType)),
		flag.changed(1, 7, bad("category 7", faulty, message.ErrCategory)),
		flag.resized(message.FlagSize-1, bad("a flag of 9 bytes", faulty, wire.ErrTooShort)),
		record.resized(message.RecordSize-1, bad("a record of 121 bytes", faulty, wire.ErrTooShort)),
	}
}
