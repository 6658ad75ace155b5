package message_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// validSync fills sync messages with values that are within their layouts' limits.
func validSync() *fuzz.Fuzzer {
	return fuzz.NewWithSeed(1).Funcs(
		func(name *string, c fuzz.Continue) {
			b := make([]byte, c.Intn(wire.MaxName+1))
			for i := range b {
				b[i] = byte(c.Intn(256))
			}
			*name = string(b)
		},
		func(category *message.Category, c fuzz.Continue) {
			*category = message.Category(c.Intn(int(message.Categories)))
		},
		func(ids *[]message.KeyID, c fuzz.Continue) {
			for range c.Intn(message.MaxRemoved + 1) {
				*ids = append(*ids, message.KeyID(c.Uint64()))
			}
		},
		func(entries *[]message.Entry, c fuzz.Continue) {
			for range 1 + c.Intn(40) {
				var (
					flag   message.Flag
					record message.Record
				)
				c.Fuzz(&flag)
				c.Fuzz(&record)
				*entries = append(*entries, []message.Entry{record, flag, flag, flag}[c.Intn(4)])
			}
		},
	)
}

func someDigest(fuzzer *fuzz.Fuzzer) (d message.Digest) {
	fuzzer.Fuzz(&d)
	return d
}

// someSection also returns the entries that fitted.
func someSection(fuzzer *fuzz.Fuzzer) (s message.Section, entries []message.Entry) {
	fuzzer.Fuzz(&s)
	s.Count, s.Packed = 0, nil
	fuzzer.Fuzz(&entries)
	entries = slices.DeleteFunc(entries, func(e message.Entry) bool { return !s.Add(e) })
	return s, entries
}

func TestADigestParsesAsFarAsItIsWhole(t *testing.T) {
	fuzzer := validSync()
	for range 20 {
		digest := someDigest(fuzzer)
		body := digest.Append(nil)
		for size := range body {
			want, wantReach := message.Digest{}, message.ReachNothing
			if size >= 111+len(digest.Identity.Name) {
				want.Schema, want.Identity, wantReach = digest.Schema, digest.Identity, message.ReachIdentity
			}
			if size >= len(body)-257 {
				want.Charter, wantReach = digest.Charter, message.ReachCharter
			}
			got, reach, err := message.ParseDigest(body[:size])
			require.ErrorIs(t, err, wire.ErrTooShort, "%d of %d bytes", size, len(body))
			require.Equal(t, wantReach, reach, "%d of %d bytes", size, len(body))
			require.Equal(t, want, got)
		}
		for _, whole := range [][]byte{body, append(body, 0xff)} {
			got, reach, err := message.ParseDigest(whole)
			require.NoError(t, err)
			require.Equal(t, message.ReachSums, reach)
			require.Equal(t, digest, got)
		}
	}
}

func TestASectionGivesBackTheEntriesThatFitted(t *testing.T) {
	fuzzer := validSync()
	for range 200 {
		section, entries := someSection(fuzzer)
		parsed, err := message.ParseSection(section.Append(nil))
		require.NoError(t, err)
		require.Equal(t, section, parsed)
		got, err := parsed.Entries()
		require.NoError(t, err)
		require.Equal(t, entries, got)
	}
}

func TestEntriesThatAreCutShortKeepTheWholeOnes(t *testing.T) {
	fuzzer := validSync()
	for range 10 {
		section, entries := someSection(fuzzer)
		start := 0
		for whole, entry := range entries {
			size := len(entry.Append(nil))
			for part := range size {
				got, err := message.Section{Count: section.Count, Packed: section.Packed[:start+part]}.Entries()
				require.ErrorIs(t, err, wire.ErrTooShort)
				require.Equal(t, entries[:whole], got)
			}
			start += size
		}
	}
}

func TestASectionHolds106FlagsOr8Records(t *testing.T) {
	for entry, want := range map[message.Entry]uint8{message.Flag{}: 106, message.Record{}: 8} {
		var section message.Section
		for range 300 {
			section.Add(entry)
		}
		require.Equal(t, want, section.Count)
	}
}

func TestAddingToAParsedSectionLeavesItsBodyAlone(t *testing.T) {
	body := message.Section{Counter: 7}.Append(nil)
	before := bytes.Clone(body)
	section, err := message.ParseSection(body)
	require.NoError(t, err)
	require.True(t, section.Add(message.Flag{Hash: 1, Value: 1}))
	require.Equal(t, before, body)
}

func TestASchemaIgnoresTheOrderOfRowsAndNothingElse(t *testing.T) {
	fuzzer := validSync().NilChance(0).NumElements(2, 50)
	for range 50 {
		var table []message.Row
		fuzzer.Fuzz(&table)
		schema := message.SchemaOf(111, table)
		slices.Reverse(table)
		require.Equal(t, schema, message.SchemaOf(111, table))
		require.NotEqual(t, schema, message.SchemaOf(110, table))
		for _, change := range []func(*message.Row){
			func(r *message.Row) { r.Hash++ },
			func(r *message.Row) { r.Category++ },
			func(r *message.Row) { r.IsCount = !r.IsCount },
			func(r *message.Row) { r.Limit++ },
		} {
			changed := slices.Clone(table)
			change(&changed[0])
			require.NotEqual(t, schema, message.SchemaOf(111, changed))
		}
	}
}

func TestAFingerprintParsesBackInEverySpelling(t *testing.T) {
	fuzzer := validSync()
	for range 200 {
		var id message.KeyID
		fuzzer.Fuzz(&id)
		shown := id.String()
		for _, text := range []string{shown, strings.ToUpper(shown), strings.ReplaceAll(shown, "-", ""), strings.ReplaceAll(shown, "-", "--")} {
			parsed, err := message.ParseFingerprint(text)
			require.NoError(t, err)
			require.Equal(t, id, parsed)
		}
		for _, text := range []string{shown[1:], shown + "0", shown + "\n", "-" + shown, "+" + shown[1:], shown[:2] + "-" + shown[2:]} {
			_, err := message.ParseFingerprint(text)
			require.ErrorIs(t, err, message.ErrFingerprint, "%q", text)
		}
	}
}

func FuzzParseDigest(f *testing.F) {
	fuzzer := validSync()
	for range 5 {
		f.Add(someDigest(fuzzer).Append(nil))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		digest, reach, err := message.ParseDigest(body)
		if reach < message.ReachSums {
			require.ErrorAs(t, err, new(wire.Fault))
			require.Zero(t, digest.Sums)
			return
		}
		require.NoError(t, err)
		want, mark := bytes.Clone(body), 110+len(digest.Identity.Name)
		want[mark] = min(want[mark], 1) // any other byte announces a charter too
		require.True(t, bytes.HasPrefix(want, digest.Append(nil)))
	})
}

func FuzzParseSection(f *testing.F) {
	fuzzer := validSync()
	for range 5 {
		section, _ := someSection(fuzzer)
		f.Add(section.Append(nil))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		section, err := message.ParseSection(body)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		require.Equal(t, body, section.Append(nil))
		entries, err := section.Entries()
		require.Equal(t, err == nil, len(entries) == int(section.Count))
		var rebuilt message.Section
		for _, entry := range entries {
			require.True(t, rebuilt.Add(entry))
			require.Less(t, int(entry.Section()), message.Sections)
		}
		require.True(t, bytes.HasPrefix(section.Packed, rebuilt.Packed))
	})
}

func FuzzParseFingerprint(f *testing.F) {
	f.Add("4988-2e69-44c7-c1ef")
	f.Add("0123--456789ABCDEF")
	f.Fuzz(func(t *testing.T, text string) {
		id, err := message.ParseFingerprint(text)
		if err != nil {
			require.ErrorIs(t, err, message.ErrFingerprint)
			return
		}
		require.NotZero(t, id)
		require.Equal(t, strings.ReplaceAll(strings.ToLower(text), "-", ""), strings.ReplaceAll(id.String(), "-", ""))
	})
}

func BenchmarkParseDigest(b *testing.B) {
	body := message.Digest{Charter: &message.Charter{Admitted: make([]message.KeyID, wire.MaxMembers)}}.Append(nil)
	for b.Loop() {
		if _, _, err := message.ParseDigest(body); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParseSection(b *testing.B) {
	var full message.Section
	for range 106 {
		full.Add(message.Flag{Hash: 1, Value: 1})
	}
	body := full.Append(nil)
	for b.Loop() {
		section, _ := message.ParseSection(body)
		if entries, _ := section.Entries(); len(entries) != 106 {
			b.Fatal("entries are missing")
		}
	}
}
