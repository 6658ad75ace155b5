package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"
)

func TestATagOfAnyLengthIsPackageHmacs(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).NilChance(0)
	for size := range MaxPayload + 1 {
		var locator Locator
		var d Datagram
		fuzzer.NumElements(size, size).Fuzz(&d)
		fuzzer.Fuzz(&locator)
		mac := hmac.New(sha256.New, locator[:])
		mac.Write(d.Append(nil)[:tagOffset])
		mac.Write(d.Payload)
		require.Equal(t, Tag(mac.Sum(nil)), NewTagger(locator).Tag(d), "%d bytes", size)
	}
}
