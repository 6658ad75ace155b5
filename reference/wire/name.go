package wire

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most bytes in a player's name and in the text of an ERROR.
const (
	MaxName      = 24
	MaxErrorText = 60
)

// CleanName returns a name that is safe to show and fits a CONNECT.
// Rule name.length.
func CleanName(name string) string { return Clean(name, MaxName) }

// Clean replaces each control character, reordering character and byte of invalid UTF-8 with "?", and cuts the
// result before the first character that does not fit in limit bytes.
// Rule name.harmless. Rule name.question-mark. Rule name.invalid-bytes. Rule name.kept. Rule name.cut. Rule name.error-text.
func Clean(text string, limit int) string {
	var clean strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		invalid := r == utf8.RuneError && size == 1
		if invalid || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			r = '?'
		}
		if clean.Len()+utf8.RuneLen(r) > limit {
			break
		}
		clean.WriteRune(r)
	}
	return clean.String()
}

// parseName reads a name behind its length byte, and returns what follows it.
// Rule payload.limits.
func parseName(b []byte) (name string, rest []byte, err error) {
	size := int(b[0])
	switch {
	case size > MaxName:
		return "", nil, ErrNameTooLong
	case len(b) < 1+size:
		return "", nil, ErrTooShort
	}
	return string(b[1 : 1+size]), b[1+size:], nil
}

func appendText(b []byte, text string) []byte {
	return append(append(b, byte(len(text))), text...)
}
