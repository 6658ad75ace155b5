// Package secret holds a room's secret and what is derived from it, as laid out in spec/secrets.md.
//
// Printing or logging a [Secret] or a [Key] never shows it. Only the methods named Reveal... do.
package secret

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"unique"

	"example.com/coopspec/reference/wire"
)

// Alphabet lists the symbols of a secret in the order of their numbers.
const Alphabet = "23456789BCDFGHJKMNPRSTVWXYZ"

// Length is the number of symbols in a secret.
const Length = 18

// ErrAlphabet is the fault of a text with a character that is neither a symbol nor a separator.
const ErrAlphabet wire.Fault = "outside the alphabet"

// Secret is all that a player needs to enter a room. Secrets compare with ==.
// The zero value is no secret: it can be printed, and deriving or revealing anything panics.
type Secret struct {
	// fmt skips String for a value in an unexported field, but of a handle it can print only an address.
	symbols unique.Handle[string]
}

// Parse reads a secret as a player typed it. An error wraps a [wire.Fault], and repeats nothing of the text.
// Rule secret.spelling. Rule secret.alphabet. Rule secret.other-characters.
func Parse(text string) (Secret, error) {
	symbols := make([]byte, 0, Length)
	for i, r := range []rune(text) {
		if r == '-' || r == ' ' {
			continue
		}
		// Not unicode.ToUpper, which makes an S of U+017F.
		if 'a' <= r && r <= 'z' {
			r += 'A' - 'a'
		}
		if !strings.ContainsRune(Alphabet, r) {
			return Secret{}, fmt.Errorf("character %d of the secret is %w %s: look for a typing mistake there",
				i+1, ErrAlphabet, Alphabet)
		}
		symbols = append(symbols, byte(r))
	}
	return fromSymbols(symbols)
}

// Rule secret.length.
func fromSymbols(symbols []byte) (Secret, error) {
	if len(symbols) == Length {
		return Secret{unique.Make(string(symbols))}, nil
	}
	fault := wire.ErrTooShort
	if len(symbols) > Length {
		fault = wire.ErrTooLong
	}
	return Secret{}, fmt.Errorf("the secret is %w, with %d of %d symbols: copy it again from the room's maker",
		fault, len(symbols), Length)
}

// Draw makes a new secret from random bytes, normally crypto/rand.Reader's. It reads no more than it uses.
// Rule secret.drawing.
func Draw(random io.Reader) (Secret, error) {
	// The bytes from here on would make the first symbols likelier than the rest.
	const unfair = 256 - 256%len(Alphabet)
	symbols := make([]byte, 0, Length)
	var b [1]byte
	for len(symbols) < Length {
		if _, err := io.ReadFull(random, b[:]); err != nil {
			return Secret{}, fmt.Errorf("reading random bytes for a secret: %w", err)
		}
		if n := int(b[0]); n < unfair {
			symbols = append(symbols, Alphabet[n%len(Alphabet)])
		}
	}
	return fromSymbols(symbols)
}

// IsZero reports whether s is no secret.
func (s Secret) IsZero() bool { return s == Secret{} }

// Reveal returns the canonical form: 18 symbols in upper case.
func (s Secret) Reveal() string { return s.symbols.Value() }

// RevealGrouped returns the form that is shown to a player who asks for it. Rule secret.shown.
func (s Secret) RevealGrouped() string {
	symbols := s.Reveal()
	return symbols[:6] + "-" + symbols[6:12] + "-" + symbols[12:]
}

// String returns the label.
func (s Secret) String() string {
	if s.IsZero() {
		return "no secret"
	}
	return string(s.Label())
}

// LogValue returns the label, also for a handler that writes JSON.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }
