// Package programtest builds the project's programs for tests that run them as users do.
package programtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var folder string

// Main builds every program, runs the tests, and removes the programs.
func Main(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "coopspec-test-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if output, err := exec.Command("go", "build", "-o", folder, "example.com/coopspec/cmd/...").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// Path returns where the program of this name is.
func Path(name string) string { return filepath.Join(folder, name) }
