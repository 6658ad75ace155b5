//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
)

func headless(profile string) string {
	return programtest.Path("refclient") + " --headless --profile " + profile
}

func TestAGameIsJudgedByItsVariablesItsIniFileAndItsLog(t *testing.T) {
	t.Parallel()
	o := conform(t, "client", "--jobs", "4", "--exec", headless("{dir}"), "--only", "replay.fourth-older,charter.remove,pool.removal,play.paused")
	assert.Equal(t, 0, o.status, o.output)
	assert.GreaterOrEqual(t, o.report.Counts["pass"], 8)
	assert.Contains(t, o.output, "use --adapter")
}

func TestARealProfileKeepsItsSaveAndItsIniFile(t *testing.T) {
	t.Setenv("NX2NAVI_COOP_ACCEPT", "always") // which conform must not hand on
	profile := t.TempDir()
	ini, text := filepath.Join(profile, "nx2navi.ini"), "\ufeff[coop]\r\ncoop_name = Bea"
	require.NoError(t, os.WriteFile(ini, []byte(text), 0o600))
	o := conform(t, "client", "--exec", headless(profile), "--ini", ini, "--only", "replay.repeat,offer.shown,merge.flag,pool.value")
	assert.Equal(t, 0, o.status, o.output)
	assert.Contains(t, o.output, "--allow-save-changes")

	after, err := os.ReadFile(ini)
	require.NoError(t, err)
	assert.Equal(t, text, string(after))
	assert.NoDirExists(t, filepath.Join(profile, "coop-backup"), "the game has accepted a room")
}

func TestAnAdapterRunsWhatTakesAPlayersHands(t *testing.T) {
	t.Parallel()
	o := conform(t, "client", "--jobs", "4", "--adapter", programtest.Path("refclient")+" adapter", "--only", "play.paused,leave.goodbye,keyfile.*", "--strict")
	assert.Equal(t, 0, o.status, o.output)
	assert.Zero(t, o.report.Counts["skipped"])
}

func TestAnAdapterSkipsWhatItDoesNotDeclare(t *testing.T) {
	t.Parallel()
	bare := programtest.Path("refclient") + ` adapter | { read -r hello; echo '{"adapter": 1, "capabilities": []}'; cat; }`
	o := conform(t, "client", "--adapter", bare, "--only", "replay.repeat,play.paused,offer.shown")
	assert.Equal(t, 0, o.status, o.output)
	assert.Equal(t, 1, o.report.Counts["pass"])
	assert.Contains(t, o.output, `needs the capability "pause"`)
	assert.Contains(t, o.output, `does not declare "accept"`)
}

func TestAGameThatCannotBeReachedGetsNoVerdict(t *testing.T) {
	const hello = `echo '{"adapter": 1, "capabilities": []}'; echo last words >&2; `
	for _, c := range []struct{ way, command, cause string }{
		{"--exec", "echo last words; exit 3", "ended before it asked for a place: exit status 3"},
		{"--exec", "echo last words; sleep 60", "no CONNECT came from the game within 1s"},
		{"--exec", "echo last words; NX2NAVI_COOP_ROOM=222222-222222-222222 " + headless("{dir}"), "does not have the locator of the secret"},
		{"--adapter", "echo last words >&2; sleep 0.2; echo Welcome!; sleep 60", "a malformed line"},
		{"--adapter", `echo last words >&2; sleep 0.2; echo '{"adapter": 1, "capabilities": ["fly"]}'; sleep 60`, `declares "fly"`},
		{"--adapter", hello + "sleep 60", `did not answer {"do":"start"`},
		{"--adapter", hello + "read -r line; exit 4", "exit status 4"},
		{"--adapter", hello + `read -r line; sleep 0.2; echo '{"okay": true}'; sleep 60`, `{"okay": true}`},
	} {
		t.Run(c.cause, func(t *testing.T) {
			t.Parallel()
			o := conform(t, "client", c.way, c.command, "--wait", "1s", "--only", "replay.repeat")
			assert.Equal(t, 2, o.status)
			assert.Contains(t, o.report.Error, c.cause)
			assert.Contains(t, o.report.Error, "| last words")
		})
	}
}

func TestAPersonIsToldHowToStartTheGame(t *testing.T) {
	t.Parallel()
	judge := exec.CommandContext(t.Context(), programtest.Path("conform"), "client", "--listen", "127.0.0.1:0", "--wait", "20s", "--only", "replay.*,merge.flag,connect.off")
	var report strings.Builder
	judge.Stdout = &report
	told, err := judge.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, judge.Start())

	game := exec.CommandContext(t.Context(), programtest.Path("refclient"), "--headless", "--profile", t.TempDir())
	for lines := bufio.NewScanner(told); lines.Scan() && !strings.HasPrefix(lines.Text(), "Waiting"); {
		if variable := strings.TrimSpace(lines.Text()); strings.HasPrefix(variable, "NX2NAVI_") {
			game.Env = append(game.Env, variable)
		}
	}
	assert.Len(t, game.Env, 5)
	require.NoError(t, game.Start())
	_, _ = io.Copy(io.Discard, told)
	require.NoError(t, judge.Wait(), report.String())
	require.NoError(t, game.Process.Kill())
	require.Error(t, game.Wait())

	assert.Contains(t, report.String(), "0 fail")
	assert.Contains(t, report.String(), "--allow-save-changes")
	assert.Contains(t, report.String(), "use --exec")
}
