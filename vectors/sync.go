package vectors

import (
	"math"
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

const theSchema message.Schema = 0x8a7b6c5d

// Every good message of sync.json is truly signed, in the one room: by its maker, or by a guest in this seat.
var (
	maker, guest = room.SigningKey(makerSeed), room.SigningKey(guestSeed)
	guestSeat    = message.Seat{Member: 3, Session: theSession}
)

type syncFile struct {
	Digests  []partly[digestFields]  `json:"digests"`
	Charters []parsed[charterFields] `json:"charters"`
	Sections []partly[sectionFields] `json:"sections"`
	Entries  []parsed[syncEntry]     `json:"entries"`
	Signed   []signedString          `json:"signed"`
}

func syncMessages() syncFile {
	return syncFile{digests(), charters(), sections(), syncEntries(), signedStrings()}
}

// partly is a vector for a message whose parts before a fault still count.
type partly[Fields any] struct {
	parsed[Fields]
	Usable *int `json:"usable,omitempty"`
}

func usable[Fields any](parts int, v parsed[Fields]) partly[Fields] { return partly[Fields]{v, &parts} }

type digestFields struct {
	Schema    message.Schema `json:"schema"`
	Key       hexBytes       `json:"public_key"`
	Before    hex64          `json:"session_before"`
	Name      hexBytes       `json:"name"`
	Signature hexBytes       `json:"signature"`
	Charter   *charterFields `json:"charter,omitempty"`
	Sums      message.Sums   `json:"sums"`
}

func digested(what about, name string, before wire.Session, c *message.Charter, sums message.Sums) parsed[digestFields] {
	id := message.Identity{Before: before, Name: name}.Sign(room.Context(), guestSeat, guest)
	fields := &digestFields{theSchema, id.Key[:], hex64(before), hexBytes(name), id.Signature[:], nil, sums}
	if c != nil {
		fields.Charter = chartered(about{}, c).Fields
	}
	return parsed[digestFields]{about: what, Bytes: message.Digest{Schema: theSchema, Identity: id, Charter: c, Sums: sums}.Append(nil), Fields: fields}
}

func usualDigest() parsed[digestFields] {
	sums := message.Sums{0: 0x01020304, 17: 0xf0e0d0c0, 63: math.MaxUint32}
	return digested(good("a charter, a session before and three sums", "layout.digest"), "Zoë", 0x8877665544332211, usualCharter(), sums)
}

func digests() []partly[digestFields] {
	const (
		rule, faulty = "layout.digest", "layout.bad-digest"
		charterAt    = 111 + len("Zoë")
	)
	usual := usualDigest()
	trailed, sumsAt := usual.trailed(), len(usual.Bytes)-257
	trailed.Rule = faulty
	named := func(what about, size int, c *message.Charter) parsed[digestFields] {
		return digested(what, string(counting('A', size)), 0, c, message.Sums{})
	}
	return []partly[digestFields]{
		{parsed: usual},
		{parsed: named(good("368 bytes: no name and no charter", rule), 0, nil)},
		{parsed: named(good("826 bytes: the longest name and lists", rule), wire.MaxName, listing(message.MaxAdmitted, message.MaxRemoved))},
		{parsed: trailed},
		usable(0, usual.resized(0, bad("empty", faulty, wire.ErrTooShort))),
		usable(0, usual.changed(0, 3, bad("version 3", faulty, message.ErrSyncVersion))),
		usable(0, named(about{}, wire.MaxName+1, nil).rejected(bad("a name of 25 bytes", faulty, wire.ErrNameTooLong))),
		usable(0, usual.resized(charterAt-1, bad("nothing after the identity", faulty, wire.ErrTooShort))),
		usable(1, usual.resized(charterAt, bad("a charter announced and missing", faulty, wire.ErrTooShort))),
		usable(1, usual.changed(charterAt+4, 8, bad("8 categories", faulty, message.ErrCategory))),
		usable(1, named(about{}, 0, listing(message.MaxAdmitted+1, 0)).rejected(bad("25 admitted keys", faulty, wire.ErrTooMany))),
		usable(1, usual.resized(sumsAt-1, bad("cut in the charter's signature", faulty, wire.ErrTooShort))),
		usable(2, usual.resized(sumsAt, bad("nothing after the charter", faulty, wire.ErrTooShort))),
		usable(2, usual.changed(sumsAt, 63, bad("63 sums", faulty, message.ErrSumCount))),
		usable(2, usual.resized(len(usual.Bytes)-1, bad("cut in the last sum", faulty, wire.ErrTooShort))),
	}
}

type charterFields struct {
	Epoch      message.Epoch      `json:"epoch"`
	Modes      message.Modes      `json:"modes"`
	PoolsEpoch message.PoolsEpoch `json:"pools_epoch"`
	Admitted   []hex64            `json:"admitted"`
	Removed    []hex64            `json:"removed"`
	Key        hexBytes           `json:"public_key"`
	Signature  hexBytes           `json:"signature"`
}

func chartered(what about, c *message.Charter) parsed[charterFields] {
	list := func(ids []message.KeyID) []hex64 {
		all := make([]hex64, len(ids))
		for i, id := range ids {
			all[i] = hex64(id)
		}
		return all
	}
	return parsed[charterFields]{about: what, Bytes: c.Append(nil), Fields: &charterFields{
		c.Epoch, c.Modes, c.PoolsEpoch, list(c.Admitted), list(c.Removed), c.Maker[:], c.Signature[:],
	}}
}

func usualCharter() *message.Charter {
	return message.Charter{
		Epoch: 0x01020304, Modes: message.DefaultModes(), PoolsEpoch: 5,
		Admitted: []message.KeyID{message.IDOf(maker.Public()), message.IDOf(guest.Public())}, Removed: []message.KeyID{0xf1e2d3c4b5a69788},
	}.Sign(room.Context(), maker)
}

func listing(admitted, removed int) *message.Charter {
	ids := make([]message.KeyID, admitted+removed)
	for i := range ids {
		ids[i] = 0x8070605040302001 + message.KeyID(i)
	}
	return message.Charter{Epoch: 1, Admitted: ids[:admitted], Removed: ids[admitted:]}.Sign(room.Context(), maker)
}

func charters() []parsed[charterFields] {
	const rule = "layout.charter"
	usual := chartered(good("two keys admitted and one removed", rule), usualCharter())
	odd := message.Charter{Epoch: math.MaxUint32, Modes: message.Modes{255, 2, 3, 0, 1, 1, 9}, PoolsEpoch: math.MaxUint32}
	return []parsed[charterFields]{
		usual,
		chartered(good("114 bytes: empty lists", rule), listing(0, 0)),
		chartered(good("434 bytes: full lists", rule), listing(message.MaxAdmitted, message.MaxRemoved)),
		chartered(good("modes that are not allowed, and the last epochs", rule), odd.Sign(room.Context(), maker)),
		usual.changed(4, 6, bad("6 categories", rule, message.ErrCategory)),
		usual.resized(len(usual.Bytes)-1, bad("cut in the signature", rule, wire.ErrTooShort)),
		chartered(about{}, listing(message.MaxAdmitted+1, 0)).rejected(bad("25 admitted keys", rule, wire.ErrTooMany)),
		chartered(about{}, listing(0, message.MaxRemoved+1)).rejected(bad("17 removed keys", rule, wire.ErrTooMany)),
	}
}

type sectionFields struct {
	Schema    message.Schema `json:"schema"`
	Entries   []syncEntry    `json:"entries"`
	Counter   hex64          `json:"section_counter"`
	Signature hexBytes       `json:"signature"`
}

// sectioned packs the entries whether or not they fit.
func sectioned(what about, counter message.SectionCounter, all ...message.Entry) parsed[sectionFields] {
	s, fields := message.Section{Schema: theSchema, Count: uint8(len(all)), Counter: counter}, []syncEntry{}
	for _, e := range all {
		s.Packed, fields = e.Append(s.Packed), append(fields, *entered(about{}, e).Fields)
	}
	s = s.Sign(room.Context(), guestSeat, guest)
	return parsed[sectionFields]{about: what, Bytes: s.Append(nil), Fields: &sectionFields{theSchema, fields, hex64(counter), s.Signature[:]}}
}

func usualSection() parsed[sectionFields] {
	return sectioned(good("a flag, a record and a flag", "layout.section"), 0x8102030405060708, song, usualRecord(), medal)
}

func sections() []partly[sectionFields] {
	const (
		rule, whole, entry = "layout.section", "layout.bad-section", "layout.bad-entry"
		second, third      = 6 + message.FlagSize, 6 + message.FlagSize + message.RecordSize
	)
	usual, empty := usualSection(), sectioned(good("78 bytes: no entries", rule), 0)
	full := slices.Concat(slices.Repeat([]message.Entry{usualRecord()}, 4), slices.Repeat([]message.Entry{song}, 58))
	return []partly[sectionFields]{
		{parsed: usual},
		{parsed: empty},
		{parsed: sectioned(good("1146 bytes: 4 records and 58 flags", rule), math.MaxUint64, full...)},
		{parsed: empty.resized(77, bad("77 bytes", whole, wire.ErrTooShort))},
		{parsed: empty.resized(message.MaxBody+1, bad("1147 bytes", whole, wire.ErrTooLong))},
		{parsed: usual.changed(0, 5, bad("version 5", whole, message.ErrSyncVersion))},
		usable(0, usual.changed(6, 2, bad("the first entry has the type 2", entry, message.ErrEntryType))),
		usable(1, usual.changed(second+1, 7, bad("the second entry has the category 7", entry, message.ErrCategory))),
		usable(2, usual.changed(third, 5, bad("the third entry would reach into the counter", entry, wire.ErrTooShort))),
		usable(3, usual.changed(5, 4, bad("a fourth entry is missing", entry, wire.ErrTooShort))),
	}
}
