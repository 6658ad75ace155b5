package wire_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/wire"
)

// Clean leans on Go's Unicode tables. The protocol's list is fixed, so a release that changes them must fail here.
func TestCleanReplacesExactlyTheListedCharacters(t *testing.T) {
	var want, replaced []rune
	for _, span := range [][2]rune{{0, 0x1f}, {0x7f, 0x9f}, {0x61c, 0x61c}, {0x200e, 0x200f}, {0x202a, 0x202e}, {0x2066, 0x2069}} {
		for r := span[0]; r <= span[1]; r++ {
			want = append(want, r)
		}
	}
	for r := range unicode.MaxRune + 1 {
		if name := string(r); wire.CleanName(name) != name {
			require.Equal(t, "?", wire.CleanName(name))
			replaced = append(replaced, r)
		}
	}
	require.Equal(t, want, replaced)
}

func FuzzClean(f *testing.F) {
	f.Add("Mira", uint8(24))
	f.Add("a\u202e\xe2\x82\ufffd\U0001f5dd", uint8(9))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		whole, clean := wire.Clean(text, len(text)), wire.Clean(text, int(limit))
		require.Equal(t, utf8.RuneCountInString(text), utf8.RuneCountInString(whole), "cleaning alone never cuts")
		require.True(t, utf8.ValidString(clean))
		require.LessOrEqual(t, len(clean), int(limit))
		require.Equal(t, clean, wire.Clean(clean, int(limit)))

		cut, isPrefix := strings.CutPrefix(whole, clean)
		require.True(t, isPrefix)
		if _, next := utf8.DecodeRuneInString(cut); next > 0 {
			require.Greater(t, len(clean)+next, int(limit), "one more character would fit")
		}
	})
}
