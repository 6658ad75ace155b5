//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
)

// terminal is a tmux of 80x24 with a shell in it, and a home folder of its own.
type terminal struct {
	t            *testing.T
	socket, home string
}

// newTerminal runs its shell behind the words of prefix, if there are any.
func newTerminal(t *testing.T, prefix ...string) terminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("it types at refclient in tmux, which is not installed")
	}
	home, err := os.MkdirTemp("", "tty") //nolint:usetesting // a socket's path must be short
	require.NoError(t, err)
	m := terminal{t, filepath.Join(home, "tmux"), home}
	shell := []string{"env", "-i", "HOME=" + home, "PATH=" + programtest.Path(""), "TERM=tmux-256color", "LANG=C.UTF-8", "PS1=$ ", "/bin/sh"}
	m.tmux("new-session", "-d", "-x", "80", "-y", "24", shellescape.QuoteCommand(append(prefix, shell...)))
	t.Cleanup(func() {
		m.tmux("kill-server")
		assert.Eventually(t, func() bool { return os.RemoveAll(home) == nil }, patience, poll)
	})
	m.shows(`^\S`)
	return m
}

func (m terminal) tmux(args ...string) string {
	m.t.Helper()
	output, err := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", m.socket}, args...)...).CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	return string(output)
}

func (m terminal) screen() string { return m.tmux("capture-pane", "-p") }

func (m terminal) keys(keys ...string) { m.tmux(append([]string{"send-keys"}, keys...)...) }

func (m terminal) types(line string) {
	m.keys("-l", line)
	m.keys("Enter")
}

func (m terminal) pastes(text string) {
	m.tmux("set-buffer", text)
	m.tmux("paste-buffer", "-p")
	time.Sleep(time.Second / 2) // as a hand would, since keys right after a paste are dropped
}

// shows waits for a pattern, and returns its last group.
func (m terminal) shows(pattern string) string {
	m.t.Helper()
	re := regexp.MustCompile(`(?m)` + pattern)
	for end := time.Now().Add(patience); ; time.Sleep(5 * poll) {
		screen := m.screen()
		if found := re.FindStringSubmatch(screen); found != nil {
			return found[len(found)-1]
		}
		require.True(m.t, time.Now().Before(end), "no %q on the screen:\n%s", pattern, screen)
	}
}

// chooses walks down the Co-op pane to a row, and presses Enter on it.
func (m terminal) chooses(row string) {
	m.t.Helper()
	focused := func() string { return m.shows(`▸ ([^┃]*)`) }
	m.keys("End")
	m.shows(`▸ Ammo`)
	for at := focused(); !strings.HasPrefix(at, row); at = focused() {
		m.keys("Up")
		require.Eventually(m.t, func() bool { return focused() != at }, patience, poll, "no row %q", row)
	}
	m.keys("Enter")
}

func (m terminal) confirms(window string) {
	m.t.Helper()
	m.shows(window)
	m.keys("Right", "Enter")
}

// accepts waits for the offer of these players, and returns its window.
func (m terminal) accepts(others ...string) string {
	m.t.Helper()
	for _, name := range others {
		m.shows(name + ` +` + fingerprint)
	}
	m.shows(`▸ Accept or not`)
	m.keys("Enter")
	m.shows(`▸\[ Not now \] +\[ Accept \]`)
	window := m.screen()
	m.keys("Right", "Enter")
	m.shows(`Accepted\.`)
	return window
}

const fingerprint = `((?:[0-9a-f]{4}-){3}[0-9a-f]{4})`
