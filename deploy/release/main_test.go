package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheProgramsOfAnArchiveRunAndPrintItsVersion(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds the programs afresh, and unpacks them with tar")
	}
	out := t.TempDir()
	t.Chdir("../..")
	r := release{Version: "v1.2.3-rc.1", Out: out, Targets: []string{runtime.GOOS + "/" + runtime.GOARCH}}
	require.NoError(t, r.Validate())
	require.NoError(t, r.build())

	t.Chdir(out)
	name := "coopspec-v1.2.3-rc.1-" + runtime.GOOS + "-" + runtime.GOARCH
	archive, _ := os.ReadFile(name + ".tar.gz")
	sums, _ := os.ReadFile("SHA256SUMS")
	assert.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name), string(sums))
	require.NoError(t, exec.Command("tar", "-xzf", name+".tar.gz").Run())
	assert.FileExists(t, filepath.Join(name, "deploy", "coop-relay.service"))
	for _, program := range []string{"conform", "refclient", "relay"} {
		output, err := exec.Command(filepath.Join(name, program), "--version").Output()
		require.NoError(t, err)
		assert.Regexp(t, "^"+program+` v1\.2\.3-rc\.1 \(protocol 2, `, string(output))
	}
}

func TestAZipHoldsItsFiles(t *testing.T) {
	archive, err := zipped([]file{{"top/relay.exe", 0o755, []byte("MZ")}})
	require.NoError(t, err)
	unpacked, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	content, err := fs.ReadFile(unpacked, "top/relay.exe")
	require.NoError(t, err)
	assert.Equal(t, "MZ", string(content))
}

func TestAVersionOrTargetOfAnotherFormIsRefused(t *testing.T) {
	require.ErrorContains(t, (&release{Version: "1.0 -X x"}).Validate(), "such as v1.0.0")
	require.ErrorContains(t, (&release{Version: "v1.0.0", Targets: []string{"linux"}}).Validate(), "GOOS/GOARCH")
}
