package menu

import (
	"errors"
	"strings"

	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

// The most bytes in a field.
const (
	maxRelay  = 159
	maxSecret = 63
)

type field struct {
	kind RowKind
	Entry
	fault error // until the next edit
}

func (t *Tab) openField(kind RowKind) {
	t.field = &field{kind: kind, Entry: Entry{Limit: maxSecret}}
	switch kind {
	case NameRow:
		t.field.Limit = wire.MaxName
		if !t.facts.Unnamed {
			t.field.Type(t.facts.PlayerName)
		}
	case RelayRow:
		t.field.Limit = maxRelay
		t.field.Type(t.facts.Relay)
	}
}

// AskSecret opens the field of Join a room, if that row could.
func (t *Tab) AskSecret() {
	if i := t.find(RowID{Kind: JoinRow}); i >= 0 && t.page.Rows[i].Greyed == "" && t.window == nil && t.field == nil {
		t.focus = t.page.Rows[i].RowID
		t.openField(JoinRow)
	}
}

// Type takes letters. Outside a field they do nothing. Rule menu.text.
func (t *Tab) Type(text string) {
	if f := t.field; f != nil {
		if f.fault = nil; f.kind == JoinRow {
			text = upper(text)
		}
		f.Type(text)
	}
}

// upper leaves other letters than ASCII's alone, since Unicode makes an S of U+017F.
func upper(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, text)
}

// Paste takes the clipboard's text, which is never a key. A secret replaces the one in its field, and opens that field
// if none is open. Rule menu.paste.
func (t *Tab) Paste(text string) {
	text = strings.Join(strings.Fields(text), " ")
	if room, found := secretIn(text); found {
		t.AskSecret()
		if text = room.RevealGrouped(); t.field != nil && t.field.kind != JoinRow {
			t.field.fault = errSecretHere
			return
		}
	}
	if t.field != nil && t.field.kind == JoinRow && text != "" {
		t.field.Press(Clear)
	}
	t.Type(text)
}

const errSecretHere wire.Fault = "that holds a room's secret: paste it under Join a room"

// secretIn finds a secret that is the whole text, or one word of it, as in an invitation.
func secretIn(text string) (secret.Secret, bool) {
	for _, word := range append([]string{text}, strings.Fields(text)...) {
		if room, err := secret.Parse(strings.Trim(word, "`'\".,")); err == nil {
			return room, true
		}
	}
	return secret.Secret{}, false
}

func (t *Tab) pressInField(input Input) {
	switch f := t.field; input {
	case Cancel:
		t.field = nil
	case Confirm:
		if f.fault = t.submit(f.kind, strings.TrimSpace(f.Text())); f.fault == nil || errors.Is(f.fault, ErrNotKept) {
			t.field = nil
			t.report(f.fault)
		}
	default:
		f.fault = nil
		f.Press(input)
	}
}

// Rule menu.join.
func (t *Tab) submit(kind RowKind, text string) error {
	switch kind {
	case NameRow:
		return t.game.Change(settings.KeyName, text)
	case RelayRow:
		return t.game.Change(settings.KeyServer, text)
	}
	room, err := secret.Parse(text)
	if err != nil {
		return err
	}
	return t.game.Join(room)
}

var fieldWords = map[RowKind]struct{ title, advice string }{
	NameRow:  {"Your name", "The other players and the relay see it."},
	RelayRow: {"The relay's address", "HOST or HOST:PORT, as whoever runs the relay tells you."},
	JoinRow:  {"The room's secret", "Paste or type its 18 characters, with or without dashes."},
}

func (t *Tab) drawField() *Field {
	f := t.field
	if f == nil {
		return nil
	}
	shown := &Field{Kind: f.kind, Title: fieldWords[f.kind].title, Entry: f.Entry, Lines: []Line{{Text: fieldWords[f.kind].advice}}}
	if f.fault != nil {
		shown.Lines = append(shown.Lines, warning(Refusal, "%s", sentence(f.fault.Error())))
	}
	return shown
}
