package menu

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/coopspec/reference/wire"
)

// Entry is a line of text with a caret in it. It holds nothing that a terminal would act on.
type Entry struct {
	Before, After string // the caret
	Limit         int    // in bytes
}

// Text returns the whole line.
func (e Entry) Text() string { return e.Before + e.After }

// Type inserts as much of a text as fits. Line ends and other control characters are left out.
func (e *Entry) Type(text string) {
	e.Before += wire.Clean(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text), e.Limit-len(e.Text()))
}

// Press moves the caret or erases. It ignores other inputs.
func (e *Entry) Press(input Input) {
	_, back := utf8.DecodeLastRuneInString(e.Before)
	_, ahead := utf8.DecodeRuneInString(e.After)
	text, caret := e.Text(), len(e.Before)
	if to, moves := map[Input]int{Left: caret - back, Right: caret + ahead, First: 0, Last: len(text)}[input]; moves {
		e.Before, e.After = text[:to], text[to:]
	}
	switch input {
	case Erase:
		e.Before = e.Before[:caret-back]
	case Clear:
		e.Before, e.After = "", ""
	}
}
