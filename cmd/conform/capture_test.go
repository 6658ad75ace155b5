//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/reference/profile"
)

func TestCaptureCommand(t *testing.T) {
	const hostile = "<script>alert(1)</script"
	scene := capturetest.NewScene(1)
	spelling := scene.Secret.RevealGrouped()
	scene.Start(hostile, true, profile.Values{capturetest.Keys: 2}, nil)
	scene.Run(2 * time.Second)
	honest := capturetest.Ethernet.File(scene.Seen["relay"])
	scene.Start(strings.ToLower(spelling), false, profile.Values{}, nil)
	scene.Run(5 * time.Second)

	folder := t.TempDir()
	for name, content := range map[string][]byte{
		"honest": honest, "cut": honest[:len(honest)-1], "empty": capturetest.Ethernet.File(nil), "text": []byte("no capture, though long enough"),
		"careless": capturetest.Ethernet.File(scene.Seen["relay"]),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), content, 0o666))
	}

	for _, c := range []struct {
		args, variable string
		status         int
		says           string
	}{
		{"honest", "", 0, "No frame breaks a rule."},
		{"honest", spelling, 0, "ends at 2"},
		{"honest --secret " + spelling, "", 0, "ends at 2"},
		{"careless", spelling, 1, "BROKEN send.no-secret"},
		{"cut", "", 0, "the file is cut off"},
		{"honest", "BCDFGH-JKMNPR-STVWXY", 2, "wrong secret"},
		{"honest", spelling + "2", 2, "the secret is too long"},
		{"empty", spelling, 2, "no traffic of the co-op protocol"},
		{"text", "", 2, "not a pcap or pcapng file"},
		{spelling + ".pcap", "", 2, "no such file"},
		{"honest " + spelling, "", 2, "a secret goes after --secret"},
		{spelling, "", 2, "looks like a room's secret"},
	} {
		outputs := t.TempDir()
		args := append(strings.Fields("capture "+c.args), "--json", filepath.Join(outputs, "json"), "--html", filepath.Join(outputs, "html"))
		cmd := exec.CommandContext(t.Context(), programtest.Path("conform"), args...)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "NX2NAVI_COOP_ROOM="+c.variable)
		text, _ := cmd.CombinedOutput()
		assert.Equal(t, c.status, cmd.ProcessState.ExitCode(), c.args)
		assert.Contains(t, string(text), c.says)

		page, _ := os.ReadFile(filepath.Join(outputs, "html"))
		data, err := os.ReadFile(filepath.Join(outputs, "json"))
		if !strings.Contains(string(text), "--help") {
			require.NoError(t, err)
			assert.True(t, json.Valid(data))
			assert.Equal(t, c.status == 2, strings.Contains(string(data), `"error"`))
			assert.Contains(t, string(page), "</html>")
		}
		assert.NotContains(t, string(page), "<script")
		all := strings.ToUpper(strings.ReplaceAll(string(text)+string(page)+string(data), "-", ""))
		assert.NotContains(t, all, scene.Secret.Reveal(), c.args)
	}

	for _, args := range []string{"capture honest --json honest", "capture cut --html honest", "dissector honest"} {
		cmd := exec.CommandContext(t.Context(), programtest.Path("conform"), strings.Fields(args)...)
		cmd.Dir = folder
		text, _ := cmd.CombinedOutput()
		assert.Contains(t, string(text), "would be lost")
	}
	kept, err := os.ReadFile(filepath.Join(folder, "honest"))
	require.NoError(t, err)
	assert.Equal(t, honest, kept)
}
