package wire_test

import (
	"bytes"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/wire"
)

type payload interface{ Append(b []byte) []byte }

// validPayloads makes payloads of every legal size, with any bytes in their names.
func validPayloads() *fuzz.Fuzzer {
	return fuzz.NewWithSeed(1).NilChance(0).NumElements(0, wire.MaxMembers).Funcs(func(name *string, c fuzz.Continue) {
		var b [wire.MaxName]byte
		c.Fuzz(&b)
		*name = string(b[:c.Intn(len(b)+1)])
	})
}

// readsWhatWasWritten also checks that no shorter input parses, and what one more byte does.
func readsWhatWasWritten[P payload](parse func([]byte) (P, error), ofTrailingByte error) func(*testing.T) {
	return func(t *testing.T) {
		fuzzer := validPayloads()
		for range 100 {
			var written P
			fuzzer.Fuzz(&written)
			b := written.Append(nil)

			read, err := parse(b)
			require.NoError(t, err)
			require.Equal(t, written, read)
			for size := range b {
				_, err = parse(b[:size])
				require.ErrorIs(t, err, wire.ErrTooShort, "%d of %d bytes", size, len(b))
			}
			read, err = parse(append(b, 0xff))
			require.Equal(t, ofTrailingByte, err)
			if err == nil {
				require.Equal(t, written, read)
			}
		}
	}
}

func TestPayloadsReadAsWritten(t *testing.T) {
	t.Run("CONNECT", readsWhatWasWritten(wire.ParseConnect, nil))
	t.Run("CHALLENGE", readsWhatWasWritten(wire.ParseChallenge, wire.ErrTooLong))
	t.Run("JOINED", readsWhatWasWritten(wire.ParseJoined, nil))
	t.Run("ERROR", readsWhatWasWritten(wire.ParseRefusal, nil))
	t.Run("ROSTER", readsWhatWasWritten(wire.ParseRoster, nil))
	t.Run("PING", readsWhatWasWritten(wire.ParsePing, nil))
	t.Run("KICK", readsWhatWasWritten(wire.ParseKick, wire.ErrTooLong))
}

func TestRosterValid(t *testing.T) {
	for name, c := range map[string]struct {
		roster wire.Roster
		valid  bool
	}{
		"empty":          {wire.Roster{}, true},
		"out of order":   {wire.Roster{{Member: 8}, {Member: 1}}, true},
		"member 0":       {wire.Roster{{Member: 1}, {Member: 0}}, false},
		"member 9":       {wire.Roster{{Member: 9}}, false},
		"a member twice": {wire.Roster{{Member: 2}, {Member: 3}, {Member: 2}}, false},
	} {
		assert.Equal(t, c.valid, c.roster.Valid(), name)
	}
}

// fuzzPayload checks that whatever parses is written back the same, apart from trailing bytes.
func fuzzPayload[P payload](f *testing.F, parse func([]byte) (P, error)) {
	f.Helper()
	fuzzer := validPayloads()
	for range 5 {
		var seed P
		fuzzer.Fuzz(&seed)
		f.Add(seed.Append(nil))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		read, err := parse(b)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		written := read.Append(nil)
		require.True(t, bytes.HasPrefix(b, written), "%x is written as %x", b, written)
		again, err := parse(written)
		require.NoError(t, err)
		require.Equal(t, read, again)
	})
}

func FuzzParseConnect(f *testing.F)   { fuzzPayload(f, wire.ParseConnect) }
func FuzzParseChallenge(f *testing.F) { fuzzPayload(f, wire.ParseChallenge) }
func FuzzParseJoined(f *testing.F)    { fuzzPayload(f, wire.ParseJoined) }
func FuzzParseRefusal(f *testing.F)   { fuzzPayload(f, wire.ParseRefusal) }
func FuzzParseRoster(f *testing.F)    { fuzzPayload(f, wire.ParseRoster) }
func FuzzParsePing(f *testing.F)      { fuzzPayload(f, wire.ParsePing) }
func FuzzParseKick(f *testing.F)      { fuzzPayload(f, wire.ParseKick) }
