package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// Edited returns what a file should hold after an edit of the text that [Read] gives: in the file's encoding, and with
// the line end of its first line. A missing file counts as empty. It writes nothing.
func Edited(path string, edit func(text string) (string, error)) ([]byte, error) {
	content, err := ReadBytes(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	before, err := decode(path, content)
	if err != nil {
		return nil, err
	}
	after, err := edit(lineEnds.Replace(before))
	if err != nil {
		return nil, err
	}
	return encodeLike(content, strings.ReplaceAll(after, "\n", cmp.Or(lineEnd.FindString(before), "\n")))
}

func encodeLike(content []byte, text string) ([]byte, error) {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(content, []byte("\ufeff")):
		return []byte("\ufeff" + text), nil
	}
	return []byte(text), nil
}
