//go:build unix

package profile

import (
	"errors"
	"io/fs"
	"os"
)

const (
	privateFolder fs.FileMode = 0o700
	privateFile   fs.FileMode = 0o600
)

func makePrivate(path string, mode fs.FileMode) error { return os.Chmod(path, mode) }

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
