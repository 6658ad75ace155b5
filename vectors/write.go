// Package vectors writes the project's language-neutral test vectors. README.md describes their format.
//
// The reference codecs compute the bytes of good vectors. What an input means, and how a bad one fails, is stated here.
package vectors

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

//go:embed README.md
var readme []byte

// Write puts the vectors and their README into dir, which it creates if need be, and returns the files' paths.
// Each file is replaced whole or not at all.
func Write(dir string) ([]string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("making the folder for the vectors: %w", err)
	}
	var paths []string
	for _, file := range []struct {
		name    string
		content []byte
	}{
		{"README.md", readme},
		{"secrets.json", encode(secrets())},
		{"datagrams.json", encode(datagrams())},
		{"payloads.json", encode(payloads())},
		{"names.json", encode(names())},
		{"envelopes.json", encode(envelopes())},
		{"pos.json", encode(pos())},
		{"session.json", encode(session())},
		{"signatures.json", encode(signatures())},
		{"sync.json", encode(syncMessages())},
		{"sums.json", encode(sums())},
	} {
		path := filepath.Join(dir, file.name)
		if err := atomic.WriteFile(path, bytes.NewReader(file.content)); err != nil {
			return paths, fmt.Errorf("writing %s: %w", path, err)
		}
		// A new file has the mode of the temporary one, which only its owner can read.
		if err := os.Chmod(path, 0o644); err != nil {
			return paths, fmt.Errorf("making the vectors readable: %w", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func encode[File any](file File) []byte {
	return append(must(json.MarshalIndent(file, "", "  ")), '\n')
}

// must is for calls whose inputs are all constants of this package, and which its tests make.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
