package profile

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
)

var room, _ = secret.Parse("K7M3PR-BCDFGH-234567")

func open(t *testing.T, path string) *Folder {
	f, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(f.Close)
	return f
}

func write(t *testing.T, path, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func names(t *testing.T, path string) (names []string) {
	entries, err := os.ReadDir(path)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func load(t *testing.T, p Profile) Values {
	values, err := p.Load()
	require.NoError(t, err)
	return values
}

// Never change the file: it stands for the saves that people have.
func TestFormat1OpensForEver(t *testing.T) {
	path := t.TempDir()
	write(t, filepath.Join(path, SaveName), read(t, "testdata/format-1.json"))
	assert.Equal(t, Values{0x01c20002: 1, 0x10000001: 1, 0x20000002: 5, 0x40000001: -2, 0xa77921d7: 999}, load(t, open(t, path)))
}

func TestBothKindsOfProfileBehaveAlike(t *testing.T) {
	for name, p := range map[string]Profile{"folder": open(t, filepath.Join(t.TempDir(), "new", "one")), "memory": NewMemory()} {
		t.Run(name, func(t *testing.T) {
			text, err := p.Settings()
			require.NoError(t, err)
			assert.Empty(t, text)
			assert.Equal(t, Values{}, load(t, p))

			require.NoError(t, p.Save(Values{1: 2, 3: 0}))
			load(t, p)[1] = 7
			assert.Equal(t, Values{1: 2}, load(t, p))

			place, err := p.Copy(FirstCopy)
			require.NoError(t, err)
			assert.Regexp(t, `coop-backup.first-\d`, place)

			_, err = p.MakerSeed(room)
			require.ErrorIs(t, err, ErrNoKey)
			require.NoError(t, p.KeepMakerSeed(room, eddsa.Seed{1}))
			require.ErrorIs(t, p.KeepMakerSeed(room, eddsa.Seed{2}), fs.ErrExist)
			seed, err := p.MakerSeed(room)
			require.NoError(t, err)
			assert.Equal(t, eddsa.Seed{1}, seed)
			assert.Regexp(t, `coop-keys.dc399739cf7a917b\.key$`, p.KeyPlace(room))
		})
	}
}

func TestAMemoryCanBeUnsavedFailAndRotate(t *testing.T) {
	m := &Memory{}
	_, err := m.Copy(FirstCopy)
	require.ErrorIs(t, err, ErrNeverSaved)
	for n := range int32(12) {
		require.NoError(t, m.Save(Values{1: n}))
		_, err = m.Copy(map[bool]CopyKind{true: FirstCopy}[n == 0])
		require.NoError(t, err)
	}
	m.CopyError = fs.ErrPermission
	_, err = m.Copy(LaterCopy)
	require.ErrorIs(t, err, fs.ErrPermission)
	require.Len(t, m.Copies, 9)
	assert.Equal(t, []Copy{{FirstCopy, Values{}}, {LaterCopy, Values{1: 4}}}, m.Copies[:2])
}

func TestAFolderOpensOnceAtATime(t *testing.T) {
	path := t.TempDir()
	first := open(t, path)
	_, err := Open(path)
	require.ErrorIs(t, err, ErrInUse)
	first.Close()
	open(t, path)
}

func TestASaveThatCannotBeReadIsNamedAndKept(t *testing.T) {
	for content, want := range map[string]error{
		``:                                       ErrDamaged,
		"\x00\x00\x00":                           ErrDamaged,
		`null`:                                   ErrDamaged,
		`{"format": 1, "values": {"00000001": 1`: ErrDamaged,
		`{"format": 1}`:                          ErrDamaged,
		`{"values": {}}`:                         ErrDamaged,
		`{"format": 1, "values": {}} {}`:         ErrDamaged,
		`{"format": 1, "values": {}, "pools": 1}`:     ErrDamaged,
		`{"format": 1, "values": {"1": 1}}`:           ErrDamaged,
		`{"format": 1, "values": {"00000001": null}}`: ErrDamaged,
		`{"format": 1, "values": {"00000001": 3e9}}`:  ErrDamaged,
		`{"format": 2, "values": [], "pools": 1}`:     ErrNewer,
	} {
		f := open(t, t.TempDir())
		path := filepath.Join(f.path, SaveName)
		write(t, path, content)
		require.ErrorIs(t, f.Save(Values{1: 1}), want, content)
		f.Close()
		_, err := Open(f.path)
		require.ErrorIs(t, err, want, content)
		require.ErrorContains(t, err, path)
		assert.Equal(t, content, read(t, path))
	}
}

func TestCopiesKeepTheFirstsAndTheNewestEight(t *testing.T) {
	f := open(t, t.TempDir())
	backups := filepath.Join(f.path, BackupName)
	write(t, filepath.Join(backups, "1 of mine", SaveName), "")
	copyAt := func(kind CopyKind, second int) string {
		f.now = func() time.Time { return time.Date(2026, 3, 4, 7, 6, second, 89e6, time.FixedZone("", 7200)) }
		place, err := f.Copy(kind)
		require.NoError(t, err)
		return place
	}
	require.NoError(t, f.Save(Values{1: 5}))
	first := copyAt(FirstCopy, 1)
	require.NoError(t, f.Save(Values{1: 6}))
	for _, second := range []int{2, 3, 4, 5, 6, 7, 8, 9, 9, 9} {
		copyAt(LaterCopy, second)
	}
	copyAt(LaterCopy, 0) // the clock was set back
	assert.Equal(t, []string{
		"1 of mine", "20260304-050600-089", "20260304-050605-089", "20260304-050606-089", "20260304-050607-089", "20260304-050608-089",
		"20260304-050609-089", "20260304-050609-089-001", "20260304-050609-089-002", "first-20260304-050601-089",
	}, names(t, backups))
	assert.Equal(t, Values{1: 5}, load(t, open(t, first)))
}

func TestACopyThatCannotBeWrittenFails(t *testing.T) {
	f := open(t, t.TempDir())
	write(t, filepath.Join(f.path, BackupName), "a file in the way")
	_, err := f.Copy(FirstCopy)
	require.ErrorContains(t, err, BackupName)
}

func TestADamagedKeyIsNamedAndKept(t *testing.T) {
	f := open(t, t.TempDir())
	write(t, f.KeyPlace(room), "short")
	_, err := f.MakerSeed(room)
	require.ErrorContains(t, err, f.KeyPlace(room))
	require.ErrorIs(t, f.KeepMakerSeed(room, eddsa.Seed{1}), ErrDamaged)
	assert.Equal(t, "short", read(t, f.KeyPlace(room)))
}

func TestAKeyIsItsOwnersAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has access lists in place of modes")
	}
	kept, copied := open(t, t.TempDir()), open(t, t.TempDir())
	require.NoError(t, kept.KeepMakerSeed(room, eddsa.Seed{1}))
	write(t, copied.KeyPlace(room), strings.Repeat("k", 32))
	_, err := copied.MakerSeed(room)
	require.NoError(t, err)
	for _, key := range []string{kept.KeyPlace(room), copied.KeyPlace(room)} {
		for path, want := range map[string]fs.FileMode{key: 0o600, filepath.Dir(key): 0o700} {
			info, err := os.Stat(path)
			require.NoError(t, err)
			assert.Equal(t, want, info.Mode().Perm(), path)
		}
	}
}

func TestASaveReadsBackAndNoPartOfOneDoes(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).NilChance(0)
	for range 50 {
		var values Values
		fuzzer.Fuzz(&values)
		text := strings.TrimSpace(string(encodeSave(values)))
		again, err := decodeSave(text)
		require.NoError(t, err)
		require.Equal(t, values, again)
		for size := range len(text) {
			_, err := decodeSave(text[:size])
			require.ErrorIs(t, err, ErrDamaged)
		}
	}
}

func FuzzDecodeSave(f *testing.F) {
	f.Add(`{"format": 1, "values": {"10000001": 1, "10000002": 0}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if values, err := decodeSave(text); err == nil {
			again, err := decodeSave(string(encodeSave(values)))
			require.NoError(t, err)
			for hash, value := range values {
				require.Equal(t, value, again[hash])
			}
		}
	})
}
