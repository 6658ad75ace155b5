package textfile_test

import (
	"os"
	"path/filepath"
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
