package profile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
)

func somePools() pool.Kept {
	seen := pool.Shares{{Key: 1, Base: 1}, {Key: 2, Gains: 3}}
	return pool.Kept{
		Schema: 7, Charter: message.Charter{Epoch: 3, Modes: message.DefaultModes(), Admitted: []message.KeyID{1, 2}},
		Removed: []message.KeyID{9}, Counted: []message.KeyID{1, 2}, Seeds: []eddsa.Seed{{5}},
		Records: []message.Record{{Category: message.Keys, Hash: 4, Sequence: 2, Base: -1, Gains: 3}},
		Pools: map[message.Hash]pool.Memory{4: {
			Joins: []pool.Join{{Count: 4, Seen: seen, First: true}}, LeastBase: -pool.Max,
			Moves: pool.Moves{2: {Sequence: pool.ClosingSequence(3), Heir: 3, Agreed: true, Last: seen[1:]}},
		}},
	}
}

func poolsOfFormat1(t testing.TB) string {
	text, err := os.ReadFile(filepath.Join("testdata", "format-1.pools"))
	require.NoError(t, err)
	return string(text)
}

func TestPoolsOfFormat1StayReadable(t *testing.T) {
	kept, err := decodePools(poolsOfFormat1(t))
	require.NoError(t, err)
	assert.Equal(t, somePools(), kept)
}

func TestPoolsAreKeptForTheOwnerAloneAndNoneThatCannotBeReadAreReplaced(t *testing.T) {
	room, err := secret.Parse("BCDFGH-JKMNPR-STVWXY")
	require.NoError(t, err)
	f, err := Open(t.TempDir())
	require.NoError(t, err)
	defer f.Close()
	_, err = f.Pools(room)
	require.ErrorIs(t, err, ErrNoPools)

	require.NoError(t, f.KeepPools(room, somePools()))
	kept, err := f.Pools(room)
	require.NoError(t, err)
	assert.Equal(t, somePools(), kept)
	info, err := os.Stat(f.poolsPlace(room))
	require.NoError(t, err)
	assert.True(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o600)

	changed := func(old, with string) string { return strings.Replace(poolsOfFormat1(t), old, with, 1) }
	for text, fault := range map[string]error{
		"":                                           ErrDamaged,
		`{"format": 1}`:                              ErrDamaged,
		changed(`"format":1`, `"format":2`):          ErrNewer,
		changed(`"count":4`, `"count":-4`):           ErrDamaged,
		changed(`"gains":3`, `"gains":9999999`):      ErrDamaged,
		changed(`"seeds":["`, `"seeds":["AAAA`):      ErrDamaged,
		changed(`"records":[`, `"records":["AA==",`): ErrDamaged,
	} {
		require.NoError(t, os.WriteFile(f.poolsPlace(room), []byte(text), 0o600))
		err := f.KeepPools(room, somePools())
		require.ErrorIs(t, err, fault, text)
		require.ErrorContains(t, err, f.poolsPlace(room))
		left, err := os.ReadFile(f.poolsPlace(room))
		require.NoError(t, err)
		assert.Equal(t, text, string(left))
	}
}

func TestPropertyPoolsAreReadAsTheyWereWritten(t *testing.T) {
	f := fuzz.NewWithSeed(1).NumElements(1, 4).Funcs(
		func(a *pool.Amount, c fuzz.Continue) { *a = pool.Amount(c.Int63n(int64(pool.Max))) },
		func(category *message.Category, _ fuzz.Continue) { *category = message.Keys },
	)
	for range 100 {
		var kept pool.Kept
		f.Fuzz(&kept)
		read, err := decodePools(string(encodePools(kept)))
		require.NoError(t, err)
		require.Equal(t, kept, read)
	}
}

func FuzzPools(f *testing.F) {
	f.Add(poolsOfFormat1(f))
	f.Fuzz(func(t *testing.T, text string) {
		if kept, err := decodePools(text); err == nil {
			again, err := decodePools(string(encodePools(kept)))
			require.NoError(t, err)
			assert.Equal(t, kept, again)
		}
	})
}
