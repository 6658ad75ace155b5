package profile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const copyTime = "20060102-150405.000"

var copyStamp = regexp.MustCompile(`^(\d{8}-\d{6})-(\d{3})(-\d{3})?$`)

// Copy implements [Profile].
func (f *Folder) Copy(kind CopyKind) (string, error) {
	values, err := f.Load()
	if err != nil {
		return "", err
	}
	place, err := f.keepCopy(kind, bytes.NewReader(encodeSave(values)))
	if err == nil {
		rotate(place)
	}
	return place, err
}

func (f *Folder) keepCopy(kind CopyKind, save io.Reader) (string, error) {
	backups := filepath.Join(f.path, BackupName)
	if err := makeFolder(backups); err != nil {
		return "", err
	}
	place := freeName(filepath.Join(backups, copyName(kind, f.now())))
	err := makeFolder(place)
	if err == nil {
		err = copyDurably(filepath.Join(place, SaveName), save)
	}
	if err != nil {
		_ = os.RemoveAll(place) // half a copy must not pass for one
		return "", err
	}
	return place, nil
}

func copyName(kind CopyKind, now time.Time) string {
	return kind.prefix() + strings.Replace(now.UTC().Format(copyTime), ".", "-", 1)
}

func (kind CopyKind) prefix() string {
	if kind == LaterCopy {
		return ""
	}
	return kind.String() + "-"
}

// parseCopyName takes only names that copyName gives, so that nothing a person put there is deleted.
func parseCopyName(name string) (kind CopyKind, made time.Time, ours bool) {
	for kind = range ReplacedCopy + 1 {
		rest, isKind := strings.CutPrefix(name, kind.prefix())
		if parts := copyStamp.FindStringSubmatch(rest); isKind && parts != nil {
			made, err := time.Parse(copyTime, parts[1]+"."+parts[2])
			return kind, made, err == nil
		}
	}
	return kind, made, false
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
// What cannot be deleted now is tried again after the next copy. Rule copy.rotation.
func rotate(justMade string) {
	backups := filepath.Dir(justMade)
	entries, _ := os.ReadDir(backups) // sorted by name
	var later []string
	for _, entry := range entries {
		if kind, _, ours := parseCopyName(entry.Name()); entry.IsDir() && ours && kind == LaterCopy {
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
