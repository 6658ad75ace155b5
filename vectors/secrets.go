package vectors

import (
	"bytes"
	"fmt"

	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const (
	roomSecret  = "KT4RZ9MW2XCHP7VB6N"
	otherSecret = "D8GY3SJF5NRW2TZK7C" // together the two hold every symbol
)

var (
	room      = must(secret.Parse(roomSecret))
	otherRoom = must(secret.Parse(otherSecret))
)

type secretsFile struct {
	Spellings []spelling `json:"spellings"`
	Draws     []draw     `json:"draws"`
	Keys      []keys     `json:"keys"`
}

func secrets() secretsFile {
	return secretsFile{
		Spellings: spellings(),
		Draws: []draw{
			drawn("the first 18 numbers", counting(0, 18)),
			drawn("the last 18 bytes that count", counting(225, 18)),
			drawn("243 to 255 are skipped", counting(234, 31)),
		},
		Keys: []keys{
			derived("the room of the other files", roomSecret),
			derived("the other room of the other files", otherSecret),
			derived("one symbol changed", "KT4RZ9MW2XCHP7VB6P"),
			derived("the first symbol only", "222222222222222222"),
		},
	}
}

type spelling struct {
	about
	Text   string `json:"text"`
	Secret string `json:"secret,omitempty"`
	Shown  string `json:"shown,omitempty"`
}

func spellings() []spelling {
	means := func(name, rule, text string, s secret.Secret) spelling {
		return spelling{good(name, rule), text, s.Reveal(), s.RevealGrouped()}
	}
	fails := func(name, rule, text string, failure wire.Fault) spelling {
		return spelling{about: bad(name, rule, failure), Text: text}
	}
	const other = "secret.other-characters"
	all := []spelling{
		means("canonical", "secret.alphabet", roomSecret, room),
		means("the remaining symbols", "secret.alphabet", otherSecret, otherRoom),
		means("as shown", "secret.shown", "KT4RZ9-MW2XCH-P7VB6N", room),
		means("lower case", "secret.spelling", "d8gy3sjf5nrw2tzk7c", otherRoom),
		means("separators anywhere", "secret.spelling", " -Kt4 rZ9--mw2 XCHp7-vb6N- ", room),
		fails("empty", "secret.length", "", wire.ErrTooShort),
		fails("17 symbols", "secret.length", roomSecret[:17], wire.ErrTooShort),
		fails("17 symbols and a dash", "secret.length", roomSecret[:17]+"-", wire.ErrTooShort),
		fails("19 symbols", "secret.length", roomSecret+"2", wire.ErrTooLong),
		fails("an underscore", "secret.alphabet", "KT4RZ9_MW2XCHP7VB6N", secret.ErrAlphabet),
		fails("a tab", other, "KT4RZ9\tMW2XCHP7VB6N", secret.ErrAlphabet),
		fails("a line break", other, roomSecret+"\n", secret.ErrAlphabet),
		fails("a NUL and more", other, roomSecret+"\x00more", secret.ErrAlphabet),
		fails("an en dash", other, "KT4RZ9\u2013MW2XCHP7VB6N", secret.ErrAlphabet),
		fails("a long s", other, "D8GY3\u017fJF5NRW2TZK7C", secret.ErrAlphabet),
		fails("a Kelvin sign", other, "\u212aT4RZ9MW2XCHP7VB6N", secret.ErrAlphabet),
	}
	for _, r := range "01AEILOQU" {
		all = append(all, fails(fmt.Sprintf("with %c", r), "secret.alphabet", roomSecret[:17]+string(r), secret.ErrAlphabet))
	}
	return all
}

type draw struct {
	about
	Random hexBytes `json:"random"`
	Secret string   `json:"secret"`
}

func drawn(name string, random []byte) draw {
	return draw{good(name, "secret.drawing"), random, must(secret.Draw(bytes.NewReader(random))).Reveal()}
}

type keys struct {
	about
	Secret     string       `json:"secret"`
	Locator    hexBytes     `json:"locator"`
	MessageKey hexBytes     `json:"message_key"`
	Label      secret.Label `json:"label"`
}

func derived(name, text string) keys {
	s := must(secret.Parse(text))
	locator := s.Locator()
	return keys{good(name, "secret.locator"), text, locator[:], s.MessageKey().Reveal(), s.Label()}
}
