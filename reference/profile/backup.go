package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// laterCopyName matches only names that Copy gives, so that nothing a person put there is deleted.
var laterCopyName = regexp.MustCompile(`^\d{8}-\d{6}-\d{3}(-\d{3})?$`)

// Copy implements [Profile].
func (f *Folder) Copy(kind CopyKind) (string, error) {
	values, err := f.Load()
	if err != nil {
		return "", err
	}
	backups := filepath.Join(f.path, BackupName)
	if err := makeFolder(backups); err != nil {
		return "", err
	}
	place := freeName(filepath.Join(backups, copyName(kind, f.now())))
	if err = makeFolder(place); err == nil {
		err = writeDurably(filepath.Join(place, SaveName), encodeSave(values))
	}
	if err != nil {
		_ = os.RemoveAll(place) // half a copy must not pass for one
		return "", err
	}
	rotate(place)
	return place, nil
}

func copyName(kind CopyKind, now time.Time) string {
	return kind.prefix() + strings.Replace(now.UTC().Format("20060102-150405.000"), ".", "-", 1)
}

func (kind CopyKind) prefix() string {
	if kind == FirstCopy {
		return "first-"
	}
	return ""
}

func freeName(path string) string {
	free := path
	for n := 1; ; n++ {
		if _, err := os.Lstat(free); err != nil {
			return free
		}
		free = fmt.Sprintf("%s-%03d", path, n)
	}
}

// rotate deletes the oldest later copies, but never the one just made: the clock may have been set back.
// What cannot be deleted now is tried again after the next copy.
func rotate(justMade string) {
	backups := filepath.Dir(justMade)
	entries, _ := os.ReadDir(backups) // sorted by name
	var later []string
	for _, entry := range entries {
		if entry.IsDir() && laterCopyName.MatchString(entry.Name()) {
			later = append(later, filepath.Join(backups, entry.Name()))
		}
	}
	surplus := len(later) - KeptCopies
	for _, path := range later {
		if surplus > 0 && path != justMade {
			_ = os.RemoveAll(path)
			surplus--
		}
	}
}
