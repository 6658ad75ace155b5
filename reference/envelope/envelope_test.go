package envelope_test

import (
	"bytes"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

var (
	key   = secret.NewKey([secret.KeySize]byte{1, 2, 3})
	route = envelope.Route{Source: 2, Destination: wire.Everyone}
	stamp = envelope.Stamp{Session: 0x5e55, Counter: envelope.FirstCounter}
)

func seal(tb testing.TB, size int) []byte {
	tb.Helper()
	payload, err := envelope.Seal(nil, key, route, stamp, message.Message{Kind: message.FirstTestKind, Body: make([]byte, size)})
	require.NoError(tb, err)
	return payload
}

func open(key secret.Key, route envelope.Route, payload []byte) (message.Message, error) {
	e, err := envelope.Parse(payload)
	if err != nil {
		return message.Message{}, err
	}
	return envelope.Open(key, route, e)
}

func TestWhatIsSealedOpens(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).NilChance(0).NumElements(0, message.MaxBody)
	for range 300 {
		var c struct {
			Key     [secret.KeySize]byte
			Route   envelope.Route
			Stamp   envelope.Stamp
			Message message.Message
			Before  []byte
		}
		fuzzer.Fuzz(&c)
		b, err := envelope.Seal(bytes.Clone(c.Before), secret.NewKey(c.Key), c.Route, c.Stamp, c.Message)
		require.NoError(t, err)
		payload, kept := bytes.CutPrefix(b, c.Before)
		require.True(t, kept)
		require.Len(t, payload, envelope.Overhead+len(c.Message.Body))

		e, err := envelope.Parse(payload)
		require.NoError(t, err)
		require.Equal(t, c.Stamp, e.Stamp)
		opened, err := envelope.Open(secret.NewKey(c.Key), c.Route, e)
		require.NoError(t, err)
		require.Equal(t, c.Message, opened)
	}
}

func TestEveryBitIsCovered(t *testing.T) {
	payload := seal(t, 5)
	for bit := range 8 * len(payload) {
		changed := bytes.Clone(payload)
		changed[bit/8] ^= 1 << (bit % 8)
		want := envelope.ErrSeal
		if bit < 8 {
			want = envelope.ErrVersion
		}
		_, err := open(key, route, changed)
		require.ErrorIs(t, err, want, "bit %d", bit)
	}
}

func TestOpenLeavesThePayloadAsItWas(t *testing.T) {
	payload := seal(t, 5)
	_, err := open(key, envelope.Route{Source: 3, Destination: route.Destination}, payload)
	require.ErrorIs(t, err, envelope.ErrSeal)
	m, err := open(key, route, payload)
	require.NoError(t, err)
	m.Body[0]++
	assert.Equal(t, seal(t, 5), payload)
}

func TestTheLargestMessageFillsADatagram(t *testing.T) {
	assert.Len(t, seal(t, message.MaxBody), wire.MaxPayload)

	b, err := envelope.Seal([]byte("kept"), key, route, stamp, message.Message{Body: make([]byte, message.MaxBody+1)})
	require.ErrorIs(t, err, wire.ErrTooLong)
	assert.Equal(t, "kept", string(b))
}

func FuzzParse(f *testing.F) {
	f.Add(seal(f, 0))
	f.Add(seal(f, 40))
	f.Fuzz(func(t *testing.T, payload []byte) {
		e, err := envelope.Parse(payload)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		require.Equal(t, payload, e.Append(nil))
		m, err := envelope.Open(key, route, e)
		if err != nil {
			require.ErrorIs(t, err, envelope.ErrSeal)
			return
		}
		again, err := envelope.Seal(nil, key, route, e.Stamp, m)
		require.NoError(t, err)
		require.Equal(t, payload, again)
	})
}

func BenchmarkSeal(b *testing.B) {
	m := message.Message{Kind: message.KindSection, Body: make([]byte, message.MaxBody)}
	buffer := make([]byte, 0, wire.MaxPayload)
	b.SetBytes(message.MaxBody)
	for b.Loop() {
		if _, err := envelope.Seal(buffer, key, route, stamp, m); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	payload := seal(b, message.MaxBody)
	b.SetBytes(message.MaxBody)
	for b.Loop() {
		if _, err := open(key, route, payload); err != nil {
			b.Fatal(err)
		}
	}
}
