//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
)

// desk is a folder in which conform runs.
type desk struct {
	t      *testing.T
	folder string
}

func (d desk) run(status int, args ...string) string {
	cmd := exec.CommandContext(d.t.Context(), programtest.Path("conform"), args...)
	cmd.Dir = d.folder
	output, _ := cmd.CombinedOutput()
	require.Equal(d.t, status, cmd.ProcessState.ExitCode(), string(output))
	return string(output)
}

func (d desk) read(name string) string {
	text, err := os.ReadFile(filepath.Join(d.folder, name))
	require.NoError(d.t, err)
	return string(text)
}

func TestAFailureInEveryFormatAndBesideAPass(t *testing.T) {
	t.Parallel()
	d := desk{t, t.TempDir()}
	const only = "--only=network.rooms/the-eighth*,join.create"
	output := d.run(1, "relay", "--exec", relayCommandLine("--rooms-per-network 9"), only, "--json=lax.json", "--junit=r.xml", "--html=r.html", "--pcap=new/caps")
	captures, _ := filepath.Glob(filepath.Join(d.folder, "new/caps/*"))
	require.Len(t, captures, 1)
	assert.Contains(t, output, "All datagrams: new/caps/"+filepath.Base(captures[0]))
	assert.Contains(t, d.read("r.xml"), `<failure message="fail: expected ERROR 4`)
	assert.Contains(t, d.read("r.html"), ">JOINED</span>")

	d.run(0, "self", only, "--json=self.json")
	output = d.run(0, "report", "lax.json", "built in=self.json", "--html=c.html", "--json=c.json")
	assert.Regexp(t, `Rule +\| Level +\| lax +\| built in \|\n.*\n\| network.rooms \| required \| failed \| in part`, output)
	assert.Contains(t, d.read("c.html"), "built in")

	assert.Contains(t, d.run(2, "report", "c.json"), "c.json: it is no report of a run")
	assert.Contains(t, d.run(2, "report", "none.json"), "no such file")
	assert.Contains(t, d.run(2, "report", "lax.json", "./lax.json"), "NAME=FILE")
	before := d.read("lax.json")
	assert.Contains(t, d.run(2, "report", "--json", "lax.json", "self.json"), "would be lost")
	d.run(2, "report", "--json", "lax.json")
	assert.Equal(t, before, d.read("lax.json"))
}

func TestNoEarlierReportOutlivesARunThatCannotStart(t *testing.T) {
	t.Parallel()
	for cause, args := range map[string][]string{
		"unknown flag":          {"self", "--fast"},
		"unexpected argument":   {"slef"},
		"matches no rule":       {"self", "--only", "nothing"},
		"is a folder":           {"self", "--json", "."},
		"two flags name":        {"self", "--write-known", "./r.xml"},
		"--pcap takes a folder": {"self", "--pcap", "/dev/null"},
	} {
		d := desk{t, t.TempDir()}
		assert.Contains(t, d.run(2, append(args, "--junit", "r.xml", "--html=r.html")...), cause)
		assert.Regexp(t, `<error message="[^"]*`+cause, d.read("r.xml"))
		assert.Contains(t, d.read("r.html"), cause)
	}
}

func TestRulesAsAPage(t *testing.T) {
	t.Parallel()
	d := desk{t, t.TempDir()}
	d.run(0, "rules", "join.*", "--html", "rules.html")
	assert.Contains(t, d.read("rules.html"), "The ninth player is turned away")
	assert.NotContains(t, d.read("rules.html"), "roster.leave")
}
