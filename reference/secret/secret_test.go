package secret_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const canonical = "KT4RZ9MW2XCHP7VB6N"

func parse(t *testing.T, text string) secret.Secret {
	t.Helper()
	s, err := secret.Parse(text)
	require.NoError(t, err)
	return s
}

func TestParseErrorsNameTheCauseAndNotTheText(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		fault wire.Fault
		says  string
	}{
		"empty":         {"", wire.ErrTooShort, "0 of 18 symbols: copy it again"},
		"one missing":   {"KT4RZ9-MW2XCH-P7VB6", wire.ErrTooShort, "17 of 18 symbols: copy it again"},
		"one more":      {"KT4RZ9-MW2XCH-P7VB6NN", wire.ErrTooLong, "19 of 18 symbols: copy it again"},
		"a zero":        {"KT4RZ9-MW0XCH-P7VB6N", secret.ErrAlphabet, "character 10 of"},
		"a Kelvin sign": {"\u212aT4RZ9-MW2XCH-P7VB6N", secret.ErrAlphabet, "character 1 of"},
		"invalid UTF-8": {"KT4RZ9-MW2XCH-P7VB6\xff", secret.ErrAlphabet, "character 20 of"},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := secret.Parse(c.text)
			require.ErrorIs(t, err, c.fault)
			assert.True(t, s.IsZero())
			assert.Contains(t, err.Error(), c.says)
			for _, part := range []string{"T4R", "XCH", "P7V"} {
				assert.NotContains(t, err.Error(), part)
			}
		})
	}
}

func TestEverySpellingMeansTheSameSecret(t *testing.T) {
	random, fuzzer := rand.NewChaCha8([32]byte{1}), fuzz.NewWithSeed(1)
	for range 500 {
		s, err := secret.Draw(random)
		require.NoError(t, err)
		var habits [secret.Length]struct{ Lower, Dash, Space bool }
		fuzzer.Fuzz(&habits)
		var typed strings.Builder
		for i, habit := range habits {
			symbol := s.Reveal()[i : i+1]
			if habit.Lower {
				symbol = strings.ToLower(symbol)
			}
			if habit.Dash {
				symbol = "-" + symbol
			}
			if habit.Space {
				symbol += " "
			}
			typed.WriteString(symbol)
		}
		require.Equal(t, s, parse(t, typed.String()))
	}
}

func TestDrawFavoursNoSymbol(t *testing.T) {
	drawn := map[byte]int{}
	for b := range 256 {
		if s, err := secret.Draw(bytes.NewReader(bytes.Repeat([]byte{byte(b)}, secret.Length))); err == nil {
			drawn[s.Reveal()[0]]++
		}
	}
	for _, symbol := range []byte(secret.Alphabet) {
		assert.Equal(t, 9, drawn[symbol], "bytes that give %c", symbol)
	}
}

func TestDrawReadsNoMoreThanItUses(t *testing.T) {
	random := bytes.NewReader(append([]byte{243, 255}, make([]byte, secret.Length+5)...))
	_, err := secret.Draw(random)
	require.NoError(t, err)
	assert.Equal(t, 5, random.Len())

	s, err := secret.Draw(random)
	require.ErrorIs(t, err, io.EOF)
	assert.True(t, s.IsZero())
}

func TestPrintingShowsNeitherSecretNorKey(t *testing.T) {
	s := parse(t, canonical)
	key := s.MessageKey()
	type exported struct {
		Secret secret.Secret
		Key    *secret.Key
	}
	type unexported struct {
		secret secret.Secret
		key    secret.Key
		both   *exported
	}
	holders := []any{s, &s, key, &key, []secret.Secret{s}, exported{s, &key}, unexported{s, key, &exported{s, &key}}}

	var out bytes.Buffer
	for _, holder := range holders {
		for _, verb := range strings.Fields("%v %+v %#v %s %q %x %X %d %c %p %t") {
			fmt.Fprintf(&out, verb+"\n", holder)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", holder)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", holder)
	}

	for _, hidden := range [][]byte{[]byte(canonical[:6]), key.Reveal()[:6]} {
		decimal := strings.Trim(fmt.Sprintf("%d", hidden), "[]")
		for _, form := range []string{string(hidden), hex.EncodeToString(hidden), fmt.Sprintf("%X", hidden), decimal} {
			assert.NotContains(t, out.String(), form)
		}
	}
	assert.Contains(t, out.String(), `"value":"`+string(s.Label())+`"`)
	assert.Equal(t, string(s.Label()), s.String())
}

func TestZeroSecretPrintsButOpensNoRoom(t *testing.T) {
	var none secret.Secret
	assert.Equal(t, "no secret", none.String())
	assert.Panics(t, func() { none.Locator() })
	assert.Panics(t, func() { none.MessageKey() })
}

func FuzzParse(f *testing.F) {
	f.Add(canonical)
	f.Add(" kt4rz9-mw2xch-p7vb6n ")
	f.Add("\u017f\x00\xff")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := secret.Parse(text)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		require.Equal(t, strings.ToUpper(strings.NewReplacer("-", "", " ", "").Replace(text)), s.Reveal())
		require.Equal(t, s, parse(t, s.RevealGrouped()))
	})
}
