package vectors_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/vectors"
)

func contentOf(t *testing.T, path string) string {
	t.Helper()
	b, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(b)
}

func TestCommittedFilesAreWhatTheCodeWrites(t *testing.T) {
	paths, err := vectors.Write(filepath.Join(t.TempDir(), "not", "there"))
	require.NoError(t, err)
	var written []string
	for _, path := range paths {
		name := filepath.Base(path)
		written = append(written, name)
		assert.Equal(t, contentOf(t, path), contentOf(t, name), "run: go run ./cmd/conform vectors vectors")
	}
	committed, err := filepath.Glob("*.json")
	require.NoError(t, err)
	assert.ElementsMatch(t, append(committed, "README.md"), written)
}

func TestWriteReplacesItsOwnFilesOnly(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := filepath.Join(dir, "names.json"), filepath.Join(dir, "notes.txt")
	require.NoError(t, os.WriteFile(ours, []byte("old"), 0o600))
	require.NoError(t, os.WriteFile(theirs, []byte("old"), 0o600))

	_, err := vectors.Write(dir)
	require.NoError(t, err)
	assert.Equal(t, contentOf(t, "names.json"), contentOf(t, ours))
	assert.Equal(t, "old", contentOf(t, theirs))

	_, err = vectors.Write(theirs)
	require.ErrorContains(t, err, theirs, "a file is no folder")
}
