package vectors_test

import (
	"cmp"
	"slices"
	"testing"

	"filippo.io/edwards25519"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// syncMembers are the members that only the vectors of signatures, sync messages and sums have.
type syncMembers struct {
	Seed, Context, Message, Signature hexed
	Session, Signed, Number, Mixed    hexed
	SigningSeed                       hexed `json:"signing_seed"`
	Key                               hexed `json:"public_key"`
	ID                                hexed `json:"key_id"`
	Fingerprint, Of                   string
	Member                            wire.MemberID
	Usable                            *int
	Entries                           []hexed
	Section                           message.SectionIndex
	Sum                               message.Sum
	Schema                            message.Schema
	Version                           message.GameVersion `json:"game_version"`
	Rows                              []struct {
		Hash     message.Hash
		Category message.Category
		Count    bool
		Highest  message.Value
	}
}

type syncFields struct {
	Schema            message.Schema
	Key               hexed `json:"public_key"`
	Before            hexed `json:"session_before"`
	SectionCounter    hexed `json:"section_counter"`
	Signature         hexed
	Charter           *fields
	Sums              message.Sums
	Epoch             message.Epoch
	Modes             message.Modes
	PoolsEpoch        message.PoolsEpoch `json:"pools_epoch"`
	Admitted, Removed []hexed
	Category          message.Category
	Hash              message.Hash
	Value             message.Value
	Base              int32
	Gains, Spends     uint32
}

func checkPlayerKey(t *testing.T, v vector) error {
	t.Helper()
	s, err := secret.Parse(v.Secret)
	require.NoError(t, err)
	key := s.SigningKey(eddsa.Seed(v.Seed))
	assert.Equal(t, secret.Context(v.Context), s.Context())
	assert.Equal(t, eddsa.NewKey(eddsa.Seed(v.SigningSeed)), key)
	assert.Equal(t, eddsa.PublicKey(v.Key), key.Public())
	assert.Equal(t, message.KeyID(v.ID.number()), message.IDOf(key.Public()))
	assert.Equal(t, v.Fingerprint, message.IDOf(key.Public()).String())
	return nil
}

func checkFingerprint(t *testing.T, v vector) error {
	t.Helper()
	id, err := message.ParseFingerprint(v.Text)
	if err == nil {
		assert.Equal(t, message.KeyID(v.ID.number()), id)
	}
	return err
}

func checkSigning(t *testing.T, v vector) error {
	t.Helper()
	key := eddsa.NewKey(eddsa.Seed(v.SigningSeed))
	assert.Equal(t, eddsa.PublicKey(v.Key), key.Public())
	assert.Equal(t, eddsa.Signature(v.Signature), key.Sign(v.Message))
	return checkSignature(t, v)
}

func checkSignature(_ *testing.T, v vector) error {
	return verify(eddsa.PublicKey(v.Key), v.Message, eddsa.Signature(v.Signature))
}

// verify finds out the kind of a failure, which the reference has no use for.
func verify(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) error {
	_, errKey := new(edwards25519.Point).SetBytes(key[:])
	_, errR := new(edwards25519.Point).SetBytes(signature[:32])
	_, errS := new(edwards25519.Scalar).SetCanonicalBytes(signature[32:])
	switch {
	case eddsa.Verify(key, signed, signature):
		return nil
	case cmp.Or(errKey, errR) != nil:
		return wire.Fault("not a point")
	case errS != nil:
		return wire.Fault("s too large")
	}
	return wire.Fault("wrong signature")
}

func checkDigest(t *testing.T, v vector) error {
	t.Helper()
	return parser(func(b []byte) (message.Digest, error) {
		digest, reach, err := message.ParseDigest(b)
		if err != nil {
			assert.Equal(t, new(int(reach)), v.Usable)
		}
		return digest, err
	}, fields.digest)(t, v)
}

func checkSection(t *testing.T, v vector) error {
	t.Helper()
	return parser(func(b []byte) (message.Section, error) {
		section, err := message.ParseSection(b)
		if err != nil {
			assert.Nil(t, v.Usable)
			return section, err
		}
		entries, err := section.Entries()
		if err != nil {
			assert.Equal(t, new(len(entries)), v.Usable)
		}
		return section, err
	}, fields.section)(t, v)
}

// parseCharter puts the bytes into a DIGEST, which is where a charter is read.
func parseCharter(b []byte) (*message.Charter, error) {
	digest, reach, err := message.ParseDigest(slices.Concat([]byte{4}, make([]byte, 109), []byte{1}, b))
	if reach < message.ReachCharter {
		return nil, err
	}
	return digest.Charter, nil
}

func parseEntry(b []byte) (message.Entry, error) {
	entries, err := message.Section{Count: 1, Packed: b}.Entries()
	if err != nil {
		return nil, err
	}
	return entries[0], nil
}

func checkSigned(t *testing.T, v vector) error {
	t.Helper()
	s, err := secret.Parse(v.Secret)
	require.NoError(t, err)
	covers := func(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) error {
		if v.Failure == "" {
			assert.Equal(t, []byte(v.Signed), signed)
		}
		return verify(key, signed, signature)
	}
	seat := func() message.Seat { return message.Seat{Member: v.Member, Session: wire.Session(v.Session.number())} }
	switch v.Of {
	case "identity":
		d, _, err := message.ParseDigest(v.Bytes)
		require.NoError(t, err)
		return covers(d.Identity.Key, d.Identity.Signed(s.Context(), seat()), d.Identity.Signature)
	case "section":
		section, err := message.ParseSection(v.Bytes)
		require.NoError(t, err)
		return covers(eddsa.PublicKey(v.Key), section.Signed(s.Context(), seat()), section.Signature)
	case "charter":
		c, err := parseCharter(v.Bytes)
		require.NoError(t, err)
		return covers(c.Maker, c.Signed(s.Context()), c.Signature)
	}
	require.Equal(t, "record", v.Of)
	entry, err := parseEntry(v.Bytes)
	require.NoError(t, err)
	r := entry.(message.Record)
	return covers(r.Key, r.Signed(s.Context()), r.Signature)
}

func checkMix(t *testing.T, v vector) error {
	t.Helper()
	assert.Equal(t, v.Mixed.number(), message.Mix(v.Number.number()))
	return nil
}

func checkSum(t *testing.T, v vector) error {
	t.Helper()
	var sum message.Sum
	for _, b := range v.Entries {
		entry, err := parseEntry(b)
		require.NoError(t, err)
		assert.Equal(t, v.Section, entry.Section())
		sum += entry.Sum()
	}
	assert.Equal(t, v.Sum, sum)
	return nil
}

func checkSchema(t *testing.T, v vector) error {
	t.Helper()
	var table []message.Row
	for _, r := range v.Rows {
		table = append(table, message.Row{Hash: r.Hash, Category: r.Category, IsCount: r.Count, Limit: r.Highest})
	}
	assert.Equal(t, v.Schema, message.SchemaOf(v.Version, table))
	return nil
}

func (f fields) digest() message.Digest {
	digest := message.Digest{Schema: f.Schema, Sums: f.Sums, Identity: message.Identity{
		Key: eddsa.PublicKey(f.Key), Before: wire.Session(f.Before.number()), Name: string(f.Name), Signature: eddsa.Signature(f.Signature),
	}}
	if f.Charter != nil {
		digest.Charter = f.Charter.charter()
	}
	return digest
}

func (f fields) charter() *message.Charter {
	ids := func(list []hexed) (all []message.KeyID) {
		for _, id := range list {
			all = append(all, message.KeyID(id.number()))
		}
		return all
	}
	return &message.Charter{
		Epoch: f.Epoch, Modes: f.Modes, PoolsEpoch: f.PoolsEpoch, Admitted: ids(f.Admitted), Removed: ids(f.Removed),
		Maker: eddsa.PublicKey(f.Key), Signature: eddsa.Signature(f.Signature),
	}
}

func (f fields) section() message.Section {
	section := message.Section{
		Schema: f.Schema, Packed: []byte{}, Counter: message.SectionCounter(f.SectionCounter.number()), Signature: eddsa.Signature(f.Signature),
	}
	for _, e := range f.Entries {
		section.Add(e.entry())
	}
	return section
}

func (f fields) entry() message.Entry {
	if f.Type == 1 {
		return message.Flag{Category: f.Category, Hash: f.Hash, Value: f.Value}
	}
	return message.Record{
		Category: f.Category, Hash: f.Hash, Key: eddsa.PublicKey(f.Key), PoolsEpoch: f.PoolsEpoch, Sequence: message.RecordSequence(f.Sequence),
		Base: f.Base, Gains: f.Gains, Spends: f.Spends, Signature: eddsa.Signature(f.Signature),
	}
}
