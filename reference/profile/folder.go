package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/textfile"
)

// The names inside a profile folder.
const (
	SaveName   = "save.json"
	BackupName = "coop-backup"
	KeysName   = "coop-keys"
	lockName   = "refclient.lock"
)

// Folder is a [Profile] on disk. Only one at a time can be open on a folder.
type Folder struct {
	path string
	lock *flock.Flock
	now  func() time.Time
}

// Open locks a folder, which it makes if need be. If there is no save it writes an empty one.
// The system frees the lock however the process ends.
func Open(path string) (*Folder, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the profile folder: %w", err)
	}
	f := &Folder{path: path, lock: flock.New(filepath.Join(path, lockName)), now: time.Now}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the profile: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the profile %s is %w: stop that one, or give this one another folder", path, ErrInUse)
	}
	if _, err = f.Load(); errors.Is(err, ErrNeverSaved) {
		err = f.Save(nil)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close frees the folder.
func (f *Folder) Close() { _ = f.lock.Unlock() }

// Settings implements [Profile].
func (f *Folder) Settings() (string, error) {
	text, err := textfile.Read(filepath.Join(f.path, settings.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// Load implements [Profile].
func (f *Folder) Load() (Values, error) {
	path := filepath.Join(f.path, SaveName)
	text, err := textfile.Read(path)
	var values Values
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNeverSaved
	case errors.Is(err, textfile.ErrNotText), errors.Is(err, textfile.ErrTooLarge):
		err = fmt.Errorf("%w (%w)", ErrDamaged, errors.Unwrap(err))
	case err != nil:
		return nil, fmt.Errorf("cannot read the save: %w", err)
	default:
		values, err = decodeSave(text)
	}
	switch {
	case errors.Is(err, ErrNewer):
		return nil, fmt.Errorf("the save %s is %w; update refclient, or use another profile", path, err)
	case err != nil:
		return nil, fmt.Errorf("the save %s is %w and is left as it is; move it aside, and put a copy from %s in its place "+
			"if you have one", path, err, BackupName)
	}
	return values, nil
}

// Save implements [Profile].
func (f *Folder) Save(values Values) error {
	if _, err := f.Load(); err != nil && !errors.Is(err, ErrNeverSaved) {
		return err
	}
	return writeDurably(filepath.Join(f.path, SaveName), encodeSave(values))
}

// writeDurably leaves the old file or the new one, whenever the power fails.
func writeDurably(path string, content []byte) error {
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return syncFolder(filepath.Dir(path))
}

// makeFolder makes a folder that may exist already, and its name durable.
func makeFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}
