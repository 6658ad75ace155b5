package wire_test

import (
	"bytes"
	"fmt"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/wire"
)

var locator = wire.Locator{1, 2, 3}

func packData(tb testing.TB, payloadSize int) []byte {
	tb.Helper()
	header := wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeData, Room: 7, Source: 1, Destination: wire.Everyone}
	b, err := wire.NewTagger(locator).Pack(nil, header, make([]byte, payloadSize))
	require.NoError(tb, err)
	return b
}

func verifies(tagger *wire.Tagger, b []byte) bool {
	d, err := wire.Parse(b)
	return err == nil && tagger.Verify(d)
}

func TestParseNamesTheFault(t *testing.T) {
	for name, c := range map[string]struct {
		bytes []byte
		fault wire.Fault
	}{
		"nothing":          {nil, wire.ErrTooShort},
		"a cut header":     {packData(t, 0)[:23], wire.ErrTooShort},
		"1201 bytes":       {wire.Datagram{Payload: make([]byte, 1177)}.Append(nil), wire.ErrTooLong},
		"a swapped magic":  {append([]byte("CN"), packData(t, 0)[2:]...), wire.ErrMagic},
		"a cut payload":    {packData(t, 4)[:27], wire.ErrLength},
		"a byte after all": {append(packData(t, 4), 0), wire.ErrLength},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := wire.Parse(c.bytes)
			require.ErrorIs(t, err, c.fault)
		})
	}
}

func TestWhatIsPackedParsesAndVerifies(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).NilChance(0).NumElements(0, wire.MaxPayload)
	for range 300 {
		var c struct {
			Locator, Other  wire.Locator
			Header          wire.Header
			Before, Payload []byte
		}
		fuzzer.Fuzz(&c)
		tagger := wire.NewTagger(c.Locator)
		b, err := tagger.Pack(bytes.Clone(c.Before), c.Header, c.Payload)
		require.NoError(t, err)
		packed, kept := bytes.CutPrefix(b, c.Before)
		require.True(t, kept)

		d, err := wire.Parse(packed)
		require.NoError(t, err)
		require.Equal(t, c.Header, d.Header)
		require.Equal(t, c.Payload, d.Payload)
		require.Len(t, packed, d.Size())
		require.True(t, tagger.Verify(d))
		require.False(t, wire.NewTagger(c.Other).Verify(d))
	}
}

func TestPackRefusesWhatNoReceiverTakes(t *testing.T) {
	assert.Len(t, packData(t, wire.MaxPayload), wire.MaxDatagram)

	b, err := wire.NewTagger(locator).Pack([]byte("kept"), wire.Header{}, make([]byte, wire.MaxPayload+1))
	require.ErrorIs(t, err, wire.ErrTooLong)
	assert.Equal(t, "kept", string(b))
}

func TestEveryBitIsCovered(t *testing.T) {
	tagger, good := wire.NewTagger(locator), packData(t, 30)
	for bit := range 8 * len(good) {
		changed := bytes.Clone(good)
		changed[bit/8] ^= 1 << (bit % 8)
		require.False(t, verifies(tagger, changed), "bit %d", bit)
	}
	require.True(t, verifies(tagger, good))
}

// A relay does this for every datagram that it forwards.
func TestParseAndVerifyDoNotAllocate(t *testing.T) {
	tagger, good := wire.NewTagger(locator), packData(t, wire.MaxPayload)
	forged := bytes.Clone(good)
	forged[16]++
	var asExpected bool
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		asExpected = verifies(tagger, good) && !verifies(tagger, forged) && !verifies(tagger, good[:30])
	}))
	assert.True(t, asExpected)
}

func TestTypesAreFoundByTheirNames(t *testing.T) {
	var named []wire.Type
	for n := range 256 {
		if found, ok := wire.TypeNamed(wire.Type(n).String()); ok {
			named = append(named, found)
		}
	}
	assert.Equal(t, []wire.Type{1, 2, 3, 5, 6, 7, 8, 9, 11, 16}, named)
}

func TestSequenceFollows(t *testing.T) {
	const last wire.Sequence = 0xfffffffe
	for lead, follows := range map[wire.Sequence]bool{
		0: false, 1: true, 2: true, 1 << 20: true, 1<<20 + 1: false, 0xffffffff: false,
	} {
		assert.Equal(t, follows, (last + lead).Follows(last), "%d ahead", lead)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(packData(f, 0))
	f.Add(packData(f, wire.MaxPayload))
	f.Fuzz(func(t *testing.T, b []byte) {
		d, err := wire.Parse(b)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		require.Equal(t, b, d.Append(nil))
	})
}

func BenchmarkParseAndVerify(b *testing.B) {
	for _, payloadSize := range []int{4, wire.MaxPayload} {
		tagger, datagram := wire.NewTagger(locator), packData(b, payloadSize)
		b.Run(fmt.Sprintf("%d bytes", len(datagram)), func(b *testing.B) {
			b.SetBytes(int64(len(datagram)))
			for b.Loop() {
				if !verifies(tagger, datagram) {
					b.Fatal("wrong tag")
				}
			}
		})
	}
}
