package message_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// recorded returns the path of a recording or of a folder of them, or skips the test.
func recorded(t *testing.T, name string) string {
	t.Helper()
	root := os.Getenv("COOPSPEC_INTEROP")
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); root == "" || errors.Is(err, fs.ErrNotExist) {
		t.Skip("COOPSPEC_INTEROP names no folder with " + name)
	}
	return path
}

// eachOf checks one part of the known answers, with a subtest for each answer.
func eachOf[Answer any](t *testing.T, part string, answers []Answer, check func(t *testing.T, i int)) {
	t.Run(part, func(t *testing.T) {
		if len(answers) == 0 {
			t.Skip("the file has none")
		}
		for i := range answers {
			t.Run(strconv.Itoa(i), func(t *testing.T) { check(t, i) })
		}
	})
}

func TestInteropKnownAnswers(t *testing.T) {
	const name = "sync-known-answers.json"
	content, err := os.ReadFile(recorded(t, name))
	require.NoError(t, err)
	t.Run(name, func(t *testing.T) {
		var known knownAnswers
		require.NoError(t, json.Unmarshal(content, &known))
		known.checkSignatures(t)
		known.checkEntries(t)
		eachOf(t, "messages", known.Messages, func(t *testing.T, i int) { known.Messages[i].check(t) })
		eachOf(t, "mode_correction", known.Modes, func(t *testing.T, i int) {
			require.Equal(t, known.Modes[i].Out, charter.Correct(known.Modes[i].In))
		})
		t.Run("offer_numbers", func(t *testing.T) { t.Skip("an offer's number is never sent, so each client makes its own") })
	})
}

func roomOf(t *testing.T, text string) secret.Secret {
	t.Helper()
	room, err := secret.Parse(text)
	require.NoError(t, err)
	return room
}

func keyOf(seed hexed) eddsa.PrivateKey { return eddsa.NewKey(eddsa.Seed(seed)) }

func (known knownAnswers) checkSignatures(t *testing.T) {
	eachOf(t, "signatures", known.Signatures, func(t *testing.T, i int) {
		s := known.Signatures[i]
		require.Equal(t, eddsa.PublicKey(s.Key), keyOf(s.Seed).Public())
		require.Equal(t, eddsa.Signature(s.Signature), keyOf(s.Seed).Sign(s.Message))
		require.True(t, eddsa.Verify(eddsa.PublicKey(s.Key), s.Message, eddsa.Signature(s.Signature)))
	})
	eachOf(t, "signature_checks", known.Checks, func(t *testing.T, i int) {
		c := known.Checks[i]
		require.Equal(t, c.Valid, eddsa.Verify(eddsa.PublicKey(c.Key), c.Message, eddsa.Signature(c.Signature)), c.Name)
	})
	eachOf(t, "keys", known.Keys, func(t *testing.T, i int) { known.Keys[i].check(t) })
	eachOf(t, "fingerprint_parsing", known.Fingerprints, func(t *testing.T, i int) {
		f := known.Fingerprints[i]
		id, err := message.ParseFingerprint(f.Text)
		require.Equal(t, message.KeyID(f.ID), id, f.Text)
		require.Equal(t, f.ID == 0, err != nil, f.Text)
	})
}

func (k knownKey) check(t *testing.T) {
	room, seed := roomOf(t, k.Secret), k.StartSeed
	if k.MakerSeed != nil {
		seed = k.MakerSeed
	}
	key := room.SigningKey(eddsa.Seed(seed))
	id := message.IDOf(key.Public())
	require.Equal(t, secret.Context(k.Context), room.Context())
	require.Equal(t, keyOf(k.SigningSeed), key)
	require.Equal(t, eddsa.PublicKey(k.Key), key.Public())
	require.Equal(t, message.KeyID(k.ID), id)
	require.Equal(t, []byte(k.WireID), binary.LittleEndian.AppendUint64(nil, uint64(id)))
	require.Equal(t, k.Fingerprint, id.String())
}

func (known knownAnswers) checkEntries(t *testing.T) {
	eachOf(t, "mix", known.Mix, func(t *testing.T, i int) {
		require.Equal(t, uint64(known.Mix[i].Out), message.Mix(uint64(known.Mix[i].In)))
	})
	eachOf(t, "flag_sums", known.FlagSums, func(t *testing.T, i int) { known.FlagSums[i].checkSum(t, known.FlagSums[i].flag()) })
	eachOf(t, "records", known.Records, func(t *testing.T, i int) {
		r := known.Records[i]
		room := roomOf(t, r.Secret).Context()
		r.checkRecord(t, room)
		require.Equal(t, r.record(), parseRecord(t, r.Entry))
		require.Equal(t, []byte(r.Entry), r.record().Sign(room, keyOf(r.Seed)).Append(nil))
	})
}

func parseRecord(t *testing.T, entry hexed) message.Record {
	t.Helper()
	entries, err := message.Section{Count: 1, Packed: entry}.Entries()
	require.NoError(t, err)
	return entries[0].(message.Record)
}

func (e knownEntry) checkSum(t *testing.T, entry message.Entry) {
	require.Equal(t, e.Section, entry.Section())
	require.Equal(t, message.Sum(e.Contribution), entry.Sum())
}

func (e knownEntry) checkRecord(t *testing.T, room secret.Context) {
	e.covers(t, e.record().Signed(room))
	e.checkSum(t, e.record())
}

func (s knownSignature) covers(t *testing.T, signed []byte) {
	t.Helper()
	require.Equal(t, []byte(s.Signed), signed)
	require.True(t, eddsa.Verify(eddsa.PublicKey(s.Key), signed, eddsa.Signature(s.Signature)))
}

// check builds and signs the message from its inputs and fields, and compares that with the recorded bytes both ways.
func (m knownMessage) check(t *testing.T) {
	t.Log(m.Name)
	room, key := roomOf(t, m.Inputs.Secret).Context(), keyOf(m.Inputs.Seed)
	if m.Kind == message.KindDigest {
		m.checkDigest(t, room, key)
	} else {
		m.checkSection(t, room, key)
	}
}

func (m knownMessage) checkDigest(t *testing.T, room secret.Context, key eddsa.PrivateKey) {
	identity := message.Identity{Before: wire.Session(m.Fields.Identity.Before), Name: m.Fields.Identity.Name}
	digest := message.Digest{Schema: message.Schema(m.Fields.Schema), Identity: identity.Sign(room, m.seat(), key)}
	m.Fields.Identity.covers(t, digest.Identity.Signed(room, m.seat()))
	if c := m.Fields.Charter; c != nil {
		digest.Charter = c.unsigned().Sign(room, keyOf(m.Inputs.MakerSeed))
		c.covers(t, digest.Charter.Signed(room))
		digest.Sums = m.sumsOfHeld(t, c.Modes)
	}
	for i, sum := range digest.Sums {
		require.Equal(t, message.Sum(m.Fields.Sums[message.SectionIndex(i)]), sum, "section %d", i)
	}
	require.Equal(t, []byte(m.Hex), digest.Append(nil))
	parsed, _, err := message.ParseDigest(m.Hex)
	require.NoError(t, err)
	require.Equal(t, digest, parsed)
}

func (m knownMessage) sumsOfHeld(t *testing.T, modes message.Modes) (sums message.Sums) {
	for _, held := range m.Inputs.Flags {
		if flag := held.flag(); modes[flag.Category] == message.Shared {
			sums[flag.Section()] += flag.Sum()
		}
	}
	for _, held := range m.Inputs.Records {
		if record := parseRecord(t, held); modes[record.Category] == message.Pool {
			sums[record.Section()] += record.Sum()
		}
	}
	return sums
}

func (m knownMessage) checkSection(t *testing.T, room secret.Context, key eddsa.PrivateKey) {
	section, entries := message.Section{Schema: message.Schema(m.Fields.Schema), Counter: m.Fields.Counter}, []message.Entry{}
	for _, e := range m.Fields.Entries {
		var entry message.Entry = e.flag()
		if e.Type == "record" {
			entry = e.record()
			e.checkRecord(t, room)
		}
		require.True(t, section.Add(entry))
		entries = append(entries, entry)
	}
	require.Equal(t, []byte(m.Hex), section.Sign(room, m.seat(), key).Append(nil))

	parsed, err := message.ParseSection(m.Hex)
	require.NoError(t, err)
	knownSignature{new(key.Public())[:], m.Fields.Signed, parsed.Signature[:]}.covers(t, parsed.Signed(room, m.seat()))
	got, err := parsed.Entries()
	require.NoError(t, err)
	require.Equal(t, entries, got)
}
