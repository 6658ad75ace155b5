//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m) }

type outcome struct {
	status int
	output string
	report struct {
		Status    int `json:"exit_status"`
		Error     string
		Counts    map[string]int
		Scenarios []struct{ Rule, Name, Level, Verdict, Reason string }
	}
}

// conform runs a command that gives verdicts.
func conform(t *testing.T, args ...string) (o outcome) {
	path := filepath.Join(t.TempDir(), "report.json")
	cmd := exec.CommandContext(t.Context(), programtest.Path("conform"), append(args, "--json", path)...)
	output, _ := cmd.CombinedOutput()
	o.status, o.output = cmd.ProcessState.ExitCode(), string(output)
	text, err := os.ReadFile(path)
	require.NoError(t, err, "a report is written on every exit status\n%s", output)
	require.NoError(t, json.Unmarshal(text, &o.report))
	require.Equal(t, o.status, o.report.Status)
	require.NotNil(t, o.report.Scenarios)
	return o
}

func relayCommandLine(flags string) string {
	return programtest.Path("relay") + " --host 127.0.0.1 --port {port} " + flags
}

// runningRelay returns the address of a relay that the test has started, which dies when its log has these words.
func runningRelay(t *testing.T, lastWords string) string {
	cmd := exec.CommandContext(t.Context(), programtest.Path("relay"), "--host", "127.0.0.1", "--port", "0")
	log, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewScanner(log)
	require.True(t, lines.Scan())
	address := regexp.MustCompile(`127.0.0.1:\d+`).FindString(lines.Text())
	go func() {
		for lines.Scan() {
			if strings.Contains(lines.Text(), lastWords) {
				_ = cmd.Process.Kill()
			}
		}
	}()
	return address
}

func TestOurRelayPassesStrictlyOverUDP(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 20 s of real time")
	}
	o := conform(t, "relay", "--strict", "--exec", relayCommandLine(""))
	assert.Zero(t, o.status, o.output)
	assert.Greater(t, o.report.Counts["pass"], 150)
	assert.Contains(t, o.output, "use --slow")
}

func TestSelfOverUDP(t *testing.T) {
	t.Parallel()
	o := conform(t, "self", "--udp", "--only", "join.create,restart.*", "--only", "secret.locator")
	assert.Zero(t, o.status, o.output)
	assert.Len(t, o.report.Scenarios, o.report.Counts["pass"])
}

func TestARunningRelayIsNeverFlooded(t *testing.T) {
	t.Parallel()
	address := runningRelay(t, "stopped")
	args := []string{"relay", address, "--only", "member.*,capacity.*,reserve.*,network.challenges,join.enter/tomas-joins-mira", "--seed", "1"}
	for _, more := range [][]string{nil, nil, {"--one-address"}} { // the same seed must not meet its own rooms
		o := conform(t, append(args, more...)...)
		assert.Zero(t, o.status, o.output)
		assert.Equal(t, 1, o.report.Counts["pass"])
		assert.Equal(t, len(o.report.Scenarios)-1, o.report.Counts["skipped"])
	}
	o := conform(t, append(args, "--require", "member.*")...)
	assert.Equal(t, 2, o.status)
	assert.Contains(t, o.output, "--require forbids")
}

func TestAFailureItsRerunAndItsKnownList(t *testing.T) {
	t.Parallel()
	known := filepath.Join(t.TempDir(), "known.txt")
	args := []string{"--only", "network.rooms/the-eighth*,join.create"}
	faulty := append([]string{"relay", "--exec", relayCommandLine("--rooms-per-network 9")}, args...)

	o := conform(t, append(faulty, "--write-known", known)...)
	require.Equal(t, 1, o.status, o.output)
	assert.Contains(t, o.output, "Expected: ERROR 4 (network limit) for Noor\n  Came:     JOINED")

	rerun := exec.CommandContext(t.Context(), "sh", "-c", regexp.MustCompile(`Run it alone: (.*)`).FindStringSubmatch(o.output)[1])
	output, _ := rerun.CombinedOutput()
	assert.Contains(t, string(output), "1 scenario: 0 pass, 1 fail")

	o = conform(t, append(faulty, "--known", known)...)
	assert.Zero(t, o.status, o.output)
	assert.Equal(t, 1, o.report.Counts["known"])

	o = conform(t, append([]string{"relay", "--exec", relayCommandLine(""), "--known", known}, args...)...)
	assert.Equal(t, 1, o.status)
	assert.Contains(t, o.output, "Take it off the list")
}

func TestWhatCannotBeJudgedIsExit2WithTheCause(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = silent.Close() }()
	for cause, args := range map[string][]string{
		"nothing came back":                                  {"relay", silent.LocalAddr().String(), "--wait", "100ms"},
		"does not resolve":                                   {"relay", "no..name"},
		"not the address of one machine":                     {"relay", "0.0.0.0"},
		"exit status 3. Its last output:\n  | no ?[2Jconfig": {"relay", "--exec", `printf 'no \033[2Jconfig' >&2; exit 3 # {port}`},
		"raise --wait.\nIts last output:\n  | warming up":    {"relay", "--exec", "echo warming up; sleep 60 # {port}", "--wait", "1s"},
		"has no {port}":                                      {"relay", "--exec", "true"},
		"give either":                                        {"relay"},
		"unknown flag --fast":                                {"self", "--fast"},
		"--jobs must be 1 or more":                           {"self", "--jobs", "0"},
		`--only "wire" matches no rule`:                      {"relay", "--exec", relayCommandLine(""), "--only", "wire"},
		"neither a file nor a built-in list":                 {"self", "--known", "python"},
	} {
		o := conform(t, args...)
		assert.Equal(t, 2, o.status, cause)
		assert.Contains(t, o.output, cause)
		assert.Contains(t, o.report.Error, cause)
	}
}

func TestARelayThatDiesIsStartedAgain(t *testing.T) {
	t.Parallel()
	first := filepath.Join(t.TempDir(), "first")
	command := fmt.Sprintf(`if mkdir %s; then %s | { grep -q joined; kill 0; }; else %[2]s; fi`, first, relayCommandLine(""))
	o := conform(t, "relay", "--exec", command, "--jobs", "1", "--only", "roster.on-change/*dag*,forward.ping")
	assert.Zero(t, o.status, o.output)
	assert.Contains(t, o.output, "died during the run")
}

func TestARunningRelayThatGoesAwayEndsTheRun(t *testing.T) {
	t.Parallel()
	address := runningRelay(t, "rejoined")
	o := conform(t, "relay", address, "--jobs", "1", "--only", "roster.on-change")
	assert.Equal(t, 2, o.status)
	assert.Zero(t, o.report.Counts["fail"], o.output)
	assert.Contains(t, o.report.Error, address)
}

// Every child holds a pipe open, so the pipe ends only when the last of them has.
func TestNoChildOutlivesConform(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "pipe")
			require.NoError(t, syscall.Mkfifo(path, 0o600))
			stubborn := fmt.Sprintf(`exec 3>%s; trap '' TERM; sleep 600 & %s >&3`, path, relayCommandLine(""))
			cmd := exec.CommandContext(t.Context(), programtest.Path("conform"), "relay", "--exec", stubborn, "--slow", "--only", "timer.shared-room")
			require.NoError(t, cmd.Start())
			pipe, err := os.Open(path)
			require.NoError(t, err)
			defer func() { _ = pipe.Close() }()
			for log := bufio.NewScanner(pipe); !strings.Contains(log.Text(), "joined"); {
				require.True(t, log.Scan())
			}

			require.NoError(t, cmd.Process.Signal(signal))
			require.Error(t, cmd.Wait())
			ended := make(chan struct{})
			go func() {
				_, _ = io.Copy(io.Discard, pipe)
				close(ended)
			}()
			select {
			case <-ended:
			case <-time.After(30 * time.Second):
				t.Error("a child still runs")
			}
		})
	}
}

func TestRulesAndVectors(t *testing.T) {
	t.Parallel()
	run := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), programtest.Path("conform"), args...).CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	assert.Regexp(t, `(?m)^join\.capacity +required +promised +A room holds up to eight players$`, run("rules"))
	assert.Regexp(t, `(?s)Example: The ninth player.*join\.capacity/the-ninth-player-is-turned-away.*spec/relay\.md`, run("rules", "join.capacity"))

	written := strings.Fields(run("vectors", filepath.Join(t.TempDir(), "new")))
	require.NotEmpty(t, written)
	for _, path := range written {
		assert.FileExists(t, path)
	}
}
