// Package textfile reads the small files that people edit, however their editor saved them.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes in a file: over ten times a table of the real game's size.
const MaxSize = 8 << 20

// The reasons for which a file that can be opened is refused.
var (
	ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	ErrNotText  = errors.New("it holds zero bytes, so it is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a file's text with no byte order mark and with "\n" after each line. An error names the file.
func Read(path string) (string, error) {
	content, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	text, err := decode(path, content)
	return lineEnds.Replace(text), err
}

func decode(path string, content []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if before, _, hasZero := strings.Cut(text, "\x00"); err != nil || hasZero {
		line := 1 + strings.Count(lineEnds.Replace(before), "\n")
		return "", &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("line %d: %w", line, ErrNotText)}
	}
	return text, nil
}

// ReadBytes is [os.ReadFile] for a file of at most MaxSize bytes.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(content) > MaxSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return content, err
}
