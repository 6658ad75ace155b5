package profile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
)

var evening = time.Date(2026, 3, 4, 19, 6, 1, 89e6, time.UTC)

const firstName, laterName = "first-20260304-190601-089", "20260304-200601-089"

// played returns a closed profile with two copies, whose save has gone on since.
func played(t *testing.T) *Folder {
	f := open(t, t.TempDir())
	for i, kind := range []CopyKind{FirstCopy, LaterCopy} {
		f.now = func() time.Time { return evening.Add(time.Duration(i) * time.Hour) }
		require.NoError(t, f.Save(Values{1: int32(i + 1)}))
		_, err := f.Copy(kind)
		require.NoError(t, err)
	}
	require.NoError(t, f.Save(Values{1: 3}))
	f.Close()
	return f
}

func TestCopiesAreListedNewestFirst(t *testing.T) {
	f := played(t)
	mine := filepath.Join(f.path, BackupName, "mine", SaveName)
	write(t, mine, "{")
	require.NoError(t, os.Chtimes(mine, evening, evening.Add(-time.Hour)))
	write(t, filepath.Join(f.path, BackupName, "20260304-210601-089", SaveName+"123"), "killed while copying")
	write(t, filepath.Join(f.path, BackupName, "notes.txt"), "")
	open(t, f.path)

	backups, err := Backups(f.path)
	require.NoError(t, err)
	require.Len(t, backups, 3)
	assert.Equal(t, []Backup{
		{laterName, LaterCopy, evening.Add(time.Hour), Values{1: 2}, nil}, {firstName, FirstCopy, evening, Values{1: 1}, nil},
	}, backups[:2])
	require.ErrorIs(t, backups[2].Err, ErrDamaged)

	backups, err = Backups(t.TempDir())
	require.NoError(t, err)
	assert.Empty(t, backups)
	_, err = Backups(filepath.Join(f.path, "mistyped"))
	require.ErrorContains(t, err, "cannot find the profile")
}

func TestProgressCountsFlagsAndSumsCounters(t *testing.T) {
	table := []message.Row{{Hash: 1}, {Hash: 2}, {Hash: 3, Category: message.Items}, {Hash: 4, Category: message.Keys}, {Hash: 5, Category: message.Keys}}
	assert.Equal(t, Progress{Of: [message.Categories]int{1, 1, 0, 0, 3}, Other: 1}, Values{1: 1, 3: 9, 4: 3, 5: -2, 6: 1}.Progress(table))
}

func TestARestoreCanBeUndoneHoweverManyCopiesFollow(t *testing.T) {
	f := played(t)
	require.NoError(t, f.KeepMakerSeed(room, eddsa.Seed{1}))
	write(t, f.poolsPlace(room), "the room's")
	replaced, err := Restore(f.path, firstName)
	require.NoError(t, err)
	assert.Regexp(t, `^replaced-\d{8}-`, replaced)
	assert.Equal(t, Values{1: 1}, load(t, f))
	assert.Equal(t, "the room's", read(t, f.poolsPlace(room)))
	assert.FileExists(t, f.KeyPlace(room))

	for range 2 * KeptCopies {
		_, err := f.Copy(LaterCopy)
		require.NoError(t, err)
	}
	_, err = Restore(f.path, replaced)
	require.NoError(t, err)
	current, err := Current(f.path)
	require.NoError(t, err)
	assert.Equal(t, Values{1: 3}, current)
}

func TestARestoreMendsADamagedOrMissingSave(t *testing.T) {
	f := played(t)
	save := filepath.Join(f.path, SaveName)
	write(t, save, "\x00half")
	replaced, err := Restore(f.path, laterName)
	require.NoError(t, err)
	assert.Equal(t, "\x00half", read(t, filepath.Join(f.path, BackupName, replaced, SaveName)))
	assert.Equal(t, Values{1: 2}, load(t, f))

	require.NoError(t, os.Remove(save))
	replaced, err = Restore(f.path, firstName)
	require.NoError(t, err)
	assert.Empty(t, replaced)
	assert.Equal(t, Values{1: 1}, load(t, f))
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	f := played(t)
	write(t, filepath.Join(f.path, BackupName, laterName, SaveName), "{")
	open(t, f.path)
	for name, want := range map[string]error{firstName: ErrInUse, laterName: ErrDamaged, "..": ErrNoCopy, "": ErrNoCopy} {
		_, err := Restore(f.path, name)
		require.ErrorIs(t, err, want, name)
	}
	assert.Equal(t, Values{1: 3}, load(t, f))
	assert.Len(t, names(t, filepath.Join(f.path, BackupName)), 2)
}

func TestBothKindsOfProfileKeepASettingAndAMirrorsSeed(t *testing.T) {
	for name, p := range map[string]Profile{"folder": open(t, t.TempDir()), "memory": NewMemory()} {
		require.NoError(t, p.KeepSetting(settings.KeyName, "Mira"))
		require.NoError(t, p.KeepSetting(settings.KeyCoop, "1"))
		require.Error(t, p.KeepSetting(settings.KeyName, "two\nlines"))
		require.NoError(t, p.KeepSetting(settings.KeyName, "Ines"))
		text, err := p.Settings()
		require.NoError(t, err)
		assert.Equal(t, "coop_name = Ines\ncoop = 1\n", text, name)

		for _, fresh := range []eddsa.Seed{{1}, {2}} {
			seed, err := p.MirrorSeed(room, fresh)
			require.NoError(t, err)
			assert.Equal(t, eddsa.Seed{1}, seed, name)
		}
		_, err = p.MakerSeed(room)
		require.ErrorIs(t, err, ErrNoKey)
	}
}

func TestASettingsFileThatCannotBeReadIsNotChanged(t *testing.T) {
	f := open(t, t.TempDir())
	path := filepath.Join(f.path, settings.FileName)
	write(t, path, "c\x00o\x00")
	require.ErrorContains(t, f.KeepSetting(settings.KeyCoop, "1"), path)
	assert.Equal(t, "c\x00o\x00", read(t, path))
}
