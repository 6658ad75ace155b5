package vectors

import (
	"strings"

	"example.com/coopspec/reference/wire"
)

const (
	theNonce   wire.Nonce   = 0xf1e2d3c4b5a69788
	theSession wire.Session = 0x9a8b7c6d5e4f3021
)

// One join, from the first CONNECT to a removal.
var (
	firstConnect = wire.Connect{
		Intent: wire.Join, Locator: room.Locator(), Client: 0xc1c2c3c4c5c6c7c8, Session: theSession, Nonce: theNonce, Name: "Inês",
	}
	theChallenge = wire.Challenge{Nonce: theNonce, Cookie: wire.Cookie(counting(0x50, 16))}
	theRoster    = wire.Roster{
		{Member: 1, Marks: wire.Maker | wire.Away, Session: 0x0a0b0c0d0e0f1011, Name: "Mira"},
		{Member: 3, Session: theSession, Name: "Inês"},
	}
	theJoined  = wire.Joined{Member: 3, Nonce: theNonce, Token: wire.Token(counting(0x70, 16)), Roster: theRoster}
	theRefusal = wire.Refusal{Reason: wire.RoomFull, Nonce: theNonce, Text: "eight is enough"}
	thePing    = wire.Ping(counting(0xd1, 4))
	theKick    = wire.Kick{Member: 3, Session: theSession}
)

type payloadsFile struct {
	Connect   []parsed[connectFields]   `json:"connect"`
	Challenge []parsed[challengeFields] `json:"challenge"`
	Joined    []parsed[joinedFields]    `json:"joined"`
	Error     []parsed[refusalFields]   `json:"error"`
	Roster    []parsed[rosterFields]    `json:"roster"`
	Ping      []parsed[pingFields]      `json:"ping"`
	Kick      []parsed[kickFields]      `json:"kick"`
}

func payloads() payloadsFile {
	return payloadsFile{connects(), challenges(), joineds(), refusals(), rosters(), pings(), kicks()}
}

func cutShort(name string) about { return bad(name, "payload.cut-short", wire.ErrTooShort) }

func oneByteMore() about { return bad("a trailing byte", "payload.trailing-bytes", wire.ErrTooLong) }

func nameTooLong() about { return bad("a name of 25 bytes", "payload.limits", wire.ErrNameTooLong) }

type connectFields struct {
	Intent  wire.Intent `json:"intent"`
	Flags   uint8       `json:"flags"`
	Locator hexBytes    `json:"locator"`
	Client  hex64       `json:"client"`
	Session hex64       `json:"session"`
	Nonce   hex64       `json:"nonce"`
	Name    hexBytes    `json:"name"`
	Cookie  hexBytes    `json:"cookie"`
	Token   hexBytes    `json:"token"`
}

func connects() []parsed[connectFields] {
	const rule = "payload.connect"
	vector := func(what about, change func(*wire.Connect)) parsed[connectFields] {
		c := firstConnect
		change(&c)
		return parsed[connectFields]{about: what, Bytes: c.Append(nil), Fields: &connectFields{
			c.Intent, c.Flags, c.Locator[:], hex64(c.Client), hex64(c.Session), hex64(c.Nonce), hexBytes(c.Name), c.Cookie[:], c.Token[:],
		}}
	}
	named := func(size int) func(*wire.Connect) {
		return func(c *wire.Connect) { c.Name = string(counting('A', size)) }
	}
	rejoin := vector(good("with cookie and token", rule), func(c *wire.Connect) { c.Cookie, c.Token = theChallenge.Cookie, theJoined.Token })
	return []parsed[connectFields]{
		vector(good("create", rule), func(c *wire.Connect) { c.Intent = wire.Create }),
		rejoin,
		vector(good("no name", rule), named(0)),
		vector(good("a name of 24 bytes", rule), named(wire.MaxName)),
		vector(good("odd intent, flags and name", "payload.unchecked"), func(c *wire.Connect) { c.Intent, c.Flags, c.Name = 3, 0xff, "\x00\xff" }),
		rejoin.trailed(),
		vector(about{}, named(wire.MaxName+1)).rejected(nameTooLong()),
		rejoin.resized(len(rejoin.Bytes)-1, cutShort("cut in the token")),
		rejoin.resized(42, cutShort("cut before the name's length")),
	}
}

type challengeFields struct {
	Nonce  hex64    `json:"nonce"`
	Cookie hexBytes `json:"cookie"`
}

func challenges() []parsed[challengeFields] {
	c := theChallenge
	v := parsed[challengeFields]{
		about: good("24 bytes", "payload.challenge"), Bytes: c.Append(nil), Fields: &challengeFields{hex64(c.Nonce), c.Cookie[:]},
	}
	return []parsed[challengeFields]{v, v.resized(23, cutShort("23 bytes")), v.resized(25, oneByteMore())}
}

type refusalFields struct {
	Reason wire.Reason `json:"reason"`
	Nonce  hex64       `json:"nonce"`
	Text   hexBytes    `json:"text"`
}

func refusals() []parsed[refusalFields] {
	vector := func(what about, r wire.Refusal) parsed[refusalFields] {
		return parsed[refusalFields]{about: what, Bytes: r.Append(nil), Fields: &refusalFields{r.Reason, hex64(r.Nonce), hexBytes(r.Text)}}
	}
	full := vector(good("with a text", "payload.error"), theRefusal)
	bare := vector(good("without nonce or text", "payload.error"), wire.Refusal{Reason: wire.Removed})
	return []parsed[refusalFields]{
		full,
		bare,
		vector(good("an unknown reason and a text of 255 bytes", "payload.unchecked"), wire.Refusal{Reason: 200, Text: strings.Repeat("!", 255)}),
		full.trailed(),
		full.resized(len(full.Bytes)-1, cutShort("cut in the text")),
		bare.resized(9, cutShort("9 bytes")),
	}
}

type pingFields struct {
	Echo hexBytes `json:"echo"`
}

func pings() []parsed[pingFields] {
	v := parsed[pingFields]{about: good("4 bytes", "payload.ping"), Bytes: thePing.Append(nil), Fields: &pingFields{thePing[:]}}
	return []parsed[pingFields]{v, v.trailed(), v.resized(3, cutShort("3 bytes"))}
}

type kickFields struct {
	Member  wire.MemberID `json:"member"`
	Session hex64         `json:"session"`
}

func kicks() []parsed[kickFields] {
	vector := func(what about, k wire.Kick) parsed[kickFields] {
		return parsed[kickFields]{about: what, Bytes: k.Append(nil), Fields: &kickFields{k.Member, hex64(k.Session)}}
	}
	v := vector(good("9 bytes", "payload.kick"), theKick)
	return []parsed[kickFields]{
		v,
		vector(good("member 0", "payload.unchecked"), wire.Kick{Session: 1}),
		v.resized(8, cutShort("8 bytes")),
		v.resized(10, oneByteMore()),
	}
}
