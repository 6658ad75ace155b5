package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/textfile"
)

func read(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return textfile.Read(path)
}

func TestEveryEditorsFileGivesTheSameText(t *testing.T) {
	for name, content := range map[string]string{
		"plain":     "é\nb\n",
		"CRLF":      "é\r\nb\r\n",
		"CR":        "é\rb\r",
		"marked":    "\xef\xbb\xbfé\nb\n",
		"UTF-16 LE": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"UTF-16 BE": "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		text, err := read(t, content)
		require.NoError(t, err, name)
		assert.Equal(t, "é\nb\n", text, name)
	}
}

func TestWhatIsNoSmallTextIsRefusedByName(t *testing.T) {
	for content, want := range map[string]error{
		"a\x00b\x00":                             textfile.ErrNotText,
		string(make([]byte, textfile.MaxSize+1)): textfile.ErrTooLarge,
	} {
		_, err := read(t, content)
		require.ErrorIs(t, err, want)
		assert.ErrorContains(t, err, "notes.txt")
	}
}

func TestAZeroByteIsNamedByItsLine(t *testing.T) {
	_, err := read(t, "a\r\nb\rc\x00\n")
	assert.ErrorContains(t, err, "line 3: it holds zero bytes")
}

func TestAnEditKeepsTheFilesManner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	edited := func() string {
		content, err := textfile.Edited(path, func(text string) (string, error) { return strings.TrimSuffix(text, "a\n") + "b\n", nil })
		require.NoError(t, err)
		return string(content)
	}
	assert.Equal(t, "b\n", edited(), "a missing file")
	for before, after := range map[string]string{
		"é\na\n":                              "é\nb\n",
		"\xe9\ra\r":                           "\xe9\rb\r",
		"\ufeffé\r\na\r\n":                    "\ufeffé\r\nb\r\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00":        "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00",
		"\xfe\xff\x00\xe9\x00\n\x00a\x00\x0a": "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
		assert.Equal(t, after, edited())
	}
}
