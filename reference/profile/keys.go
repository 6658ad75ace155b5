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

// MakerSeed implements [Profile]. It makes the file private again, since copying a profile may have opened it up.
// Rule identity.maker-key.
func (f *Folder) MakerSeed(room secret.Secret) (eddsa.Seed, error) {
	path := f.KeyPlace(room)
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

// writePrivately makes the folder private before the file is in it.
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
