package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/coopspec/reference/message"
)

// Backup is a copy of the save in a profile folder.
type Backup struct {
	Name   string   // of its folder, which [Restore] takes. A person may have chosen it: clean it before showing it
	Kind   CopyKind // FirstCopy for one that a person named, since that is kept for ever too
	Made   time.Time
	Values Values
	Err    error // why it cannot be read, and so cannot be restored
}

// Progress says how much a save holds.
type Progress struct {
	// Of has, for a category of flags, how many are set, and for one of counters their sum.
	Of [message.Categories]int
	// Other is the number of values that are not in the table.
	Other int
}

// Progress counts the values by a game's shared rows.
func (values Values) Progress(table []message.Row) Progress {
	p := Progress{Other: len(values)}
	for _, row := range table {
		value, held := values[row.Hash]
		if held {
			p.Other--
		}
		if !row.Category.HasCounters() {
			value = min(value, 1)
		}
		p.Of[row.Category] += int(max(value, 0))
	}
	return p
}

// Current returns the save of a profile folder, to show beside its copies. It needs no lock and changes nothing.
func Current(path string) (Values, error) { return readSave(filepath.Join(path, SaveName)) }

// Backups lists the copies in a profile folder, newest first. It needs no lock and changes nothing.
func Backups(path string) ([]Backup, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot find the profile: %w", err)
	}
	entries, err := os.ReadDir(filepath.Join(path, BackupName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the copies: %w", err)
	}
	var backups []Backup
	for _, entry := range entries {
		if backup, isOne := readBackup(path, entry); isOne {
			backups = append(backups, backup)
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return cmp.Or(b.Made.Compare(a.Made), cmp.Compare(b.Name, a.Name)) })
	return backups, nil
}

// readBackup passes over a folder without a save, which a kill during a copy leaves behind.
func readBackup(path string, entry fs.DirEntry) (_ Backup, isOne bool) {
	save := filepath.Join(path, BackupName, entry.Name(), SaveName)
	info, err := os.Stat(save)
	if !entry.IsDir() || errors.Is(err, fs.ErrNotExist) {
		return Backup{}, false
	}
	backup := Backup{Name: entry.Name(), Kind: FirstCopy}
	if kind, made, ours := parseCopyName(entry.Name()); ours {
		backup.Kind, backup.Made = kind, made
	} else if err == nil {
		backup.Made = info.ModTime().UTC()
	}
	backup.Values, backup.Err = readSave(save)
	return backup, true
}

// Restore makes the copy with this name the save. First it keeps the save that it replaces, byte for byte and even if
// damaged, as a [ReplacedCopy], whose name it returns; that is empty if there was no save. It is refused with
// [ErrInUse] while a refclient has the folder open.
//
// The keys and the kept pools stay as they are. They describe the rooms, whose members still hold the same records:
// with older pools or none, this player's keys would count twice there.
func Restore(path, name string) (replaced string, err error) {
	backup, err := findBackup(path, name)
	if err != nil {
		return "", err
	}
	f, err := lock(path, "stop that one first, or it would write its own save over the copy")
	if err != nil {
		return "", err
	}
	defer f.Close()
	if replaced, err = f.keepReplaced(); err != nil {
		return "", fmt.Errorf("nothing is restored, since the present save cannot be kept: %w", err)
	}
	return replaced, writeDurably(filepath.Join(path, SaveName), encodeSave(backup.Values))
}

func findBackup(path, name string) (Backup, error) {
	backups, err := Backups(path)
	switch i := slices.IndexFunc(backups, func(b Backup) bool { return b.Name == name }); {
	case err != nil:
		return Backup{}, err
	case i < 0:
		return Backup{}, fmt.Errorf("%w as %.60q in %s: choose one from the list", ErrNoCopy, name, filepath.Join(path, BackupName))
	case backups[i].Err != nil:
		return Backup{}, fmt.Errorf("the copy %q cannot be used, so choose another: %w", name, backups[i].Err)
	default:
		return backups[i], nil
	}
}

func (f *Folder) keepReplaced() (name string, err error) {
	save, err := os.Open(filepath.Join(f.path, SaveName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = save.Close() }()
	place, err := f.keepCopy(ReplacedCopy, save)
	return filepath.Base(place), err
}
