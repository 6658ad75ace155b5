package subject

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/natefinch/atomic"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/profile"
)

const (
	dirPlaceholder = "{dir}"
	byteOrderMark  = "\ufeff"
	addedRemark    = "# conform has added the lines just above, and takes them out when it ends\n"
)

// files are a game's throwaway profile and its ini file. Either path may be empty.
type files struct {
	dir string
	ini string

	added   []byte // to the ini file
	created bool   // the ini file
}

func newFiles(options ClientOptions, throwaway bool) (f files, err error) {
	if f.ini = options.Ini; !throwaway {
		return f, nil
	}
	if f.dir, err = os.MkdirTemp("", "conform-profile-"); err != nil {
		return f, err
	}
	f.ini = strings.ReplaceAll(cmp.Or(f.ini, filepath.Join(dirPlaceholder, "nx2navi.ini")), dirPlaceholder, f.dir)
	if options.ProfileFrom == "" {
		return f, nil
	}
	// Hiding the file system's links makes the copy refuse one, through which the game could reach a real save.
	err = errors.Join(os.CopyFS(f.dir, struct{ fs.FS }{os.DirFS(options.ProfileFrom)}),
		os.RemoveAll(filepath.Join(f.dir, profile.KeysName)), os.RemoveAll(filepath.Join(f.dir, profile.BackupName)))
	if err != nil {
		return f, errors.Join(fmt.Errorf("--profile-from %s must be a folder of plain files, with no links: %w", options.ProfileFrom, err), f.free())
	}
	return f, nil
}

// Profile implements [scripted.Driver].
func (f *files) Profile() string { return f.dir }

// WriteIni implements [scripted.Driver]. The lines go last, where they count, and whatever else is in the file stays.
func (f *files) WriteIni(lines string) error {
	path := f.ini
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.created = true
	case err != nil:
		return catalog.Unreachable("--ini: " + err.Error())
	case !utf8.Valid(text) && bytes.IndexByte(text, 0) >= 0:
		return catalog.OutOfReach("writes the game's ini file, which is in UTF-16; save it as UTF-8")
	}
	if at := bytes.LastIndex(text, f.added); at >= 0 {
		text = slices.Delete(text, at, at+len(f.added))
	}
	if f.added = nil; lines != "" {
		if len(text) > 0 { // a mark belongs at the very start
			lines = "\n" + strings.TrimPrefix(lines, byteOrderMark)
		}
		f.added = []byte(lines + "\n" + addedRemark)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(slices.Concat(text, f.added))); err != nil {
		return catalog.Unreachable("--ini: " + err.Error())
	}
	return nil
}

// free leaves the ini file as it was found, and deletes the profile.
func (f *files) free() (err error) {
	if f.added != nil {
		err = f.WriteIni("")
	}
	if info, missing := os.Stat(f.ini); f.created && missing == nil && info.Size() == 0 {
		err = errors.Join(err, os.Remove(f.ini))
	}
	return errors.Join(err, os.RemoveAll(f.dir)) // of "", nothing
}
