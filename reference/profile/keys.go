package profile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/textfile"
)

func keyName(room secret.Secret) string { return roomName(room) + ".key" }

func roomName(room secret.Secret) string {
	h, _ := blake2b.New(8, nil) // fails only for a size or a key over 64 bytes
	h.Write([]byte(room.RevealGrouped()))
	return filepath.Join(KeysName, hex.EncodeToString(h.Sum(nil)))
}

// KeyPlace implements [Profile].
func (f *Folder) KeyPlace(room secret.Secret) string { return filepath.Join(f.path, keyName(room)) }

// MakerSeed implements [Profile]. Rule identity.maker-key.
func (f *Folder) MakerSeed(room secret.Secret) (eddsa.Seed, error) { return readSeed(f.KeyPlace(room)) }

// MirrorSeed implements [Profile]. It has a file of its own, so that a mirror never holds the maker's key.
func (f *Folder) MirrorSeed(room secret.Secret, fresh eddsa.Seed) (eddsa.Seed, error) {
	path := filepath.Join(f.path, roomName(room)+".mirror")
	seed, err := readSeed(path)
	if errors.Is(err, ErrNoKey) {
		return fresh, writePrivately(path, fresh[:])
	}
	return seed, err
}

// readSeed makes the file private again, since copying a profile may have opened it up.
func readSeed(path string) (eddsa.Seed, error) {
	content, err := textfile.ReadBytes(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return eddsa.Seed{}, ErrNoKey
	case err != nil:
		return eddsa.Seed{}, err
	case len(content) != len(eddsa.Seed{}):
		return eddsa.Seed{}, fmt.Errorf("the key %s is %w", path, ErrDamaged)
	}
	// On a disk that refuses this, giving up the key would hide it from nobody.
	_, _ = makePrivate(filepath.Dir(path), privateFolder), makePrivate(path, privateFile)
	return eddsa.Seed(content), nil
}

// KeepMakerSeed implements [Profile]. Rule identity.maker-key.
func (f *Folder) KeepMakerSeed(room secret.Secret, seed eddsa.Seed) error {
	if err := checkNoSeed(f, room); err != nil {
		return err
	}
	return writePrivately(f.KeyPlace(room), seed[:])
}

// writePrivately makes the folder private before the file is in it. Rule keyfile.private.
func writePrivately(path string, content []byte) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := makePrivate(filepath.Dir(path), privateFolder); err != nil {
		return err
	}
	if err := writeDurably(path, content); err != nil {
		return err
	}
	return makePrivate(path, privateFile)
}

func checkNoSeed(p Profile, room secret.Secret) error {
	switch _, err := p.MakerSeed(room); {
	case errors.Is(err, ErrNoKey):
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s: %w", p.KeyPlace(room), fs.ErrExist)
}
