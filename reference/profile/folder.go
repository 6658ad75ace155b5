package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

	written []byte // the save, as this folder last wrote it
}

// Open locks a folder, which it makes if need be. If there is no save it writes an empty one.
// The system frees the lock however the process ends.
func Open(path string) (*Folder, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the profile folder: %w", err)
	}
	f, err := lock(path, "stop that one, or give this one another folder")
	if err != nil {
		return nil, err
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

func lock(path, advice string) (*Folder, error) {
	f := &Folder{path: path, lock: flock.New(filepath.Join(path, lockName)), now: time.Now}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the profile: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the profile %s is %w: %s", path, ErrInUse, advice)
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

// KeepSetting implements [Profile]. The file keeps its encoding and line ends, and a link to it stays a link.
func (f *Folder) KeepSetting(key settings.Key, value string) error {
	path := filepath.Join(f.path, settings.FileName)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	content, err := textfile.Edited(path, func(text string) (string, error) { return settings.With(text, key, value) })
	if err != nil {
		return err
	}
	return writeDurably(path, content)
}

// Load implements [Profile].
func (f *Folder) Load() (Values, error) {
	path := filepath.Join(f.path, SaveName)
	switch values, err := readSave(path); {
	case errors.Is(err, ErrNewer):
		return nil, fmt.Errorf("the save %s is %w; update refclient, or use another profile", path, err)
	case errors.Is(err, ErrDamaged):
		return nil, fmt.Errorf("the save %s is %w and is left as it is; go back to a copy with `refclient restore`, "+
			"or move it aside", path, err)
	default:
		return values, err
	}
}

func readSave(path string) (Values, error) {
	switch text, err := textfile.Read(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNeverSaved
	case errors.Is(err, textfile.ErrNotText):
		return nil, fmt.Errorf("%w (it holds zero bytes)", ErrDamaged)
	case errors.Is(err, textfile.ErrTooLarge):
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, textfile.ErrTooLarge)
	case err != nil:
		return nil, fmt.Errorf("cannot read the save: %w", err)
	default:
		return decodeSave(text)
	}
}

// Save implements [Profile].
func (f *Folder) Save(values Values) error {
	path := filepath.Join(f.path, SaveName)
	// Decoding a large save would hold up the screen, and what this folder wrote is known to be readable.
	if found, err := os.ReadFile(path); err != nil || f.written == nil || !bytes.Equal(found, f.written) {
		if _, err := f.Load(); err != nil && !errors.Is(err, ErrNeverSaved) {
			return err
		}
	}
	f.written = encodeSave(values)
	return writeDurably(path, f.written)
}

// writeDurably leaves the old file or the new one, whenever the power fails.
func writeDurably(path string, content []byte) error {
	return copyDurably(path, bytes.NewReader(content))
}

func copyDurably(path string, content io.Reader) error {
	if err := atomic.WriteFile(path, content); err != nil {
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
