package eddsa_test

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
)

func TestASignaturePassesOnlyUnchanged(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).NilChance(0).NumElements(1, 1200)
	for range 50 {
		var c struct {
			Seed    eddsa.Seed
			Message []byte
			Bit     uint16
		}
		fuzzer.Fuzz(&c)
		key := eddsa.NewKey(c.Seed)
		public, signature := key.Public(), key.Sign(c.Message)
		require.Equal(t, signature, eddsa.NewKey(c.Seed).Sign(c.Message))
		require.False(t, ed25519.Verify(public[:], c.Message, signature[:]), "it is another scheme")

		for name, part := range map[string][]byte{"key": public[:], "message": c.Message, "R": signature[:32], "s": signature[32:]} {
			require.True(t, eddsa.Verify(public, c.Message, signature))
			bit := int(c.Bit) % (8 * len(part))
			part[bit/8] ^= 1 << (bit % 8)
			require.False(t, eddsa.Verify(public, c.Message, signature), "bit %d of the %s changed", bit, name)
			part[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestPrintingAPrivateKeyShowsNothingOfIt(t *testing.T) {
	seed := eddsa.Seed([]byte("thirty-two bytes that stay apart"))
	key, expanded := eddsa.NewKey(seed), blake2b.Sum512(seed[:])
	type holder struct {
		Exported eddsa.PrivateKey
		hidden   eddsa.PrivateKey // here fmt calls no method
	}
	var printed strings.Builder
	for _, value := range []any{key, &key, holder{key, key}, &holder{key, key}, []eddsa.PrivateKey{key}, map[int]eddsa.PrivateKey{1: key}} {
		for verb := 'A'; verb <= 'z'; verb++ {
			for _, flags := range []string{"", "+", "#", " "} {
				fmt.Fprintf(&printed, "%"+flags+string(verb), value)
			}
		}
		slog.New(slog.NewTextHandler(&printed, nil)).Info("", "key", value)
		slog.New(slog.NewJSONHandler(&printed, nil)).Info("", "key", value)
		require.NoError(t, json.NewEncoder(&printed).Encode(value))
	}

	separators := regexp.MustCompile(`0[xX]|[][ ,"{}]|\[\]byte`)
	all := separators.ReplaceAllString(printed.String(), "")
	for _, hidden := range [][]byte{seed[:8], expanded[1:9], expanded[32:40]} {
		for _, verb := range []string{"%v", "%#v", "%s", "%q", "%x", "%X", "%o", "%b", "%c", "%U"} {
			leak := separators.ReplaceAllString(fmt.Sprintf(verb, hidden), "")
			require.NotContains(t, all, leak, "bytes of the key were printed as by %s", verb)
		}
	}
}

func FuzzSign(f *testing.F) {
	f.Add([]byte("a seed"), []byte("a message"))
	f.Fuzz(func(t *testing.T, seed, message []byte) {
		key := eddsa.NewKey(blake2b.Sum256(seed))
		signature := key.Sign(message)
		require.True(t, eddsa.Verify(key.Public(), message, signature))
		require.False(t, eddsa.Verify(key.Public(), append(message, 0), signature))
	})
}

func FuzzVerify(f *testing.F) {
	key := eddsa.NewKey(eddsa.Seed{1})
	f.Add(new(key.Public())[:], []byte("a message"), new(key.Sign([]byte("a message")))[:])
	f.Add([]byte{}, []byte{}, []byte{})
	f.Fuzz(func(t *testing.T, keyBytes, message, signatureBytes []byte) {
		var (
			public    eddsa.PublicKey
			signature eddsa.Signature
		)
		copy(public[:], keyBytes)
		copy(signature[:], signatureBytes)
		if eddsa.Verify(public, message, signature) {
			require.LessOrEqual(t, signature[63], byte(0x10), "s is below L")
			signature[32] ^= 1
			require.False(t, eddsa.Verify(public, message, signature), "only one s passes")
		}
	})
}

// The signed bytes of a SECTION with one flag, and of one with 106.
var sizes = []int{71, 1121}

func BenchmarkSign(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			key, message := eddsa.NewKey(eddsa.Seed{1}), make([]byte, size)
			for b.Loop() {
				key.Sign(message)
			}
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			key, message := eddsa.NewKey(eddsa.Seed{1}), make([]byte, size)
			signature := key.Sign(message)
			for b.Loop() {
				if !eddsa.Verify(key.Public(), message, signature) {
					b.Fatal("the signature fails")
				}
			}
		})
	}
}
