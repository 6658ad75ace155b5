package vectors

import "example.com/coopspec/reference/wire"

type entryFields struct {
	Member  wire.MemberID `json:"member"`
	Flags   wire.Marks    `json:"flags"`
	Session hex64         `json:"session"`
	Name    hexBytes      `json:"name"`
}

func entries(roster wire.Roster) []entryFields {
	all := make([]entryFields, len(roster))
	for i, e := range roster {
		all[i] = entryFields{e.Member, e.Marks, hex64(e.Session), hexBytes(e.Name)}
	}
	return all
}

func crowd(members, nameSize int) wire.Roster {
	roster := make(wire.Roster, members)
	for i := range roster {
		roster[i] = wire.Entry{
			Member: wire.MemberID(i + 1), Session: theSession + wire.Session(i), Name: string(counting('A'+byte(i), nameSize)),
		}
	}
	return roster
}

func nineMembers() about { return bad("9 members", "payload.limits", wire.ErrTooMany) }

type rosterFields struct {
	Entries []entryFields `json:"entries"`
}

func rosters() []parsed[rosterFields] {
	const rule = "payload.roster"
	vector := func(what about, r wire.Roster) parsed[rosterFields] {
		return parsed[rosterFields]{about: what, Bytes: r.Append(nil), Fields: &rosterFields{entries(r)}}
	}
	two := vector(good("2 members", rule), theRoster)
	odd := wire.Roster{{Member: 9, Marks: 0xfc}, {Member: 0, Name: "\n"}, {Member: 9}}
	return []parsed[rosterFields]{
		two,
		vector(good("nobody", rule), nil),
		vector(good("8 members with names of 24 bytes", rule), crowd(wire.MaxMembers, wire.MaxName)),
		vector(good("odd numbers, flags and names", "payload.unchecked"), odd),
		two.trailed(),
		vector(about{}, crowd(wire.MaxMembers+1, 1)).rejected(nineMembers()),
		vector(about{}, crowd(1, wire.MaxName+1)).rejected(nameTooLong()),
		two.resized(0, cutShort("empty")),
		two.resized(len(two.Bytes)-1, cutShort("cut in a name")),
		two.resized(20, cutShort("cut in a session")),
		two.changed(0, 3, cutShort("an entry fewer than the count")),
	}
}

type joinedFields struct {
	Member  wire.MemberID `json:"member"`
	Nonce   hex64         `json:"nonce"`
	Token   hexBytes      `json:"token"`
	Entries []entryFields `json:"entries"`
}

func joineds() []parsed[joinedFields] {
	const rule = "payload.joined"
	vector := func(what about, roster wire.Roster) parsed[joinedFields] {
		j := theJoined
		j.Roster = roster
		return parsed[joinedFields]{about: what, Bytes: j.Append(nil), Fields: &joinedFields{j.Member, hex64(j.Nonce), j.Token[:], entries(roster)}}
	}
	two := vector(good("2 members", rule), theRoster)
	return []parsed[joinedFields]{
		two,
		vector(good("8 members with names of 24 bytes", rule), crowd(wire.MaxMembers, wire.MaxName)),
		vector(good("26 bytes: the receiver is not listed", "payload.unchecked"), nil),
		two.trailed(),
		vector(about{}, crowd(wire.MaxMembers+1, 1)).rejected(nineMembers()),
		vector(about{}, crowd(3, wire.MaxName+1)).rejected(nameTooLong()),
		two.resized(25, cutShort("25 bytes")),
		two.resized(len(two.Bytes)-1, cutShort("cut in a name")),
	}
}
