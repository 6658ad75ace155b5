// Package version tells which build of the programs this is.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"example.com/coopspec/reference/wire"
)

// release is set by the linker for a release archive.
var release string

// Number returns the release's name, or else what Go made of the clone's tag or commit.
func Number() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Flag gives a program --version when it is embedded in its flags.
type Flag struct {
	Version printer `help:"Print the version and exit."`
}

type printer bool

// BeforeReset runs before kong asks for what the other flags require.
func (printer) BeforeReset(app *kong.Kong) error {
	fmt.Fprintf(app.Stdout, "%s %s (protocol %d, %s, %s/%s)\n",
		app.Model.Name, Number(), wire.ProtocolVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	app.Exit(0)
	return nil
}
