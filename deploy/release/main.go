// Command release builds the release archives of the three programs. Run it at the top of a clone:
//
//	go run ./deploy/release v1.0.0
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

type release struct {
	Version string   `arg:"" help:"The release's name, such as v1.0.0. The programs print it."`
	Out     string   `default:"dist" placeholder:"DIR" help:"Folder for the archives and their SHA256SUMS; made if missing."`
	Targets []string `default:"linux/amd64,linux/arm64,windows/amd64,windows/arm64,darwin/amd64,darwin/arm64" help:"Systems, as GOOS/GOARCH."`
}

var (
	programs = []string{"./cmd/conform", "./cmd/refclient", "./cmd/relay"}
	// documents go into each archive, at the paths that their links expect.
	documents = []string{"LICENSE", "README.md", "deploy", "docs", "features", "spec"}

	versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	targetForm  = regexp.MustCompile(`^[a-z0-9]+/[a-z0-9]+$`)
)

func main() {
	var r release
	command := kong.Parse(&r, kong.Name("release"), kong.Description("Builds an archive of conform, refclient and relay for each system."))
	command.FatalIfErrorf(r.build())
}

func (r *release) Validate() error {
	if !versionForm.MatchString(r.Version) {
		return fmt.Errorf("give a version such as v1.0.0 or v1.0.0-rc.1, not %q", r.Version)
	}
	for _, target := range r.Targets {
		if !targetForm.MatchString(target) {
			return fmt.Errorf("%q is no GOOS/GOARCH; go tool dist list shows them", target)
		}
	}
	return nil
}

func (r *release) build() error {
	if _, err := os.Stat(programs[0]); err != nil {
		return fmt.Errorf("run this at the top of a clone: %w", err)
	}
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range r.Targets {
		name, archive, err := r.archiveFor(target)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(r.Out, name))
	}
	return os.WriteFile(filepath.Join(r.Out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func (r *release) archiveFor(target string) (name string, archive []byte, err error) {
	built, err := os.MkdirTemp("", "coopspec-release-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(built) }()

	system, processor, _ := strings.Cut(target, "/")
	link := "-ldflags=-s -w -X example.com/coopspec/cmd/internal/version.release=" + r.Version
	build := exec.Command("go", append([]string{"build", "-trimpath", link, "-o", built}, programs...)...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, fmt.Errorf("go build: %w", err)
	}

	name = fmt.Sprintf("coopspec-%s-%s-%s", r.Version, system, processor)
	files, err := collect(nil, os.DirFS(built), name, 0o755, ".")
	if err == nil {
		files, err = collect(files, os.DirFS("."), name, 0o644, documents...)
	}
	if err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(files)
		return name + ".zip", archive, err
	}
	archive, err = tarred(files)
	return name + ".tar.gz", archive, err
}
