//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
	"example.com/coopspec/relay/server"
)

func TestMain(m *testing.M) { programtest.Main(m) }

const (
	room     = "K7M3PR-BCDFGH-234567"
	patience = 30 * time.Second
	poll     = 10 * time.Millisecond
)

// startRelay returns the flags that lead to a room on a new relay.
func startRelay(t testing.TB) []string {
	relay, err := server.Listen(server.Config{Address: netip.MustParseAddrPort("127.0.0.1:0"), MaxRooms: 8, RoomsPerNetwork: 8, Log: io.Discard})
	require.NoError(t, err)
	go relay.Serve(t.Context())
	return []string{"--coop", "--server", relay.Address().String(), "--room", room}
}

type client struct {
	*exec.Cmd
	t                *testing.T
	profile, logPath string
}

// newProfile returns a folder with these files, given as name and content in turn.
func newProfile(t testing.TB, files ...string) string {
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600))
	}
	return folder
}

func command(ctx context.Context, variables []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, programtest.Path("refclient"), args...)
	cmd.Env = append([]string{}, variables...) // never the tester's own settings
	return cmd
}

func start(t *testing.T, profile string, variables []string, args ...string) client {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	c := client{command(t.Context(), variables, append([]string{"--headless", "--profile", profile}, args...)...), t, profile, log.Name()}
	c.Stderr = log
	require.NoError(t, c.Start())
	require.NoError(t, log.Close())
	t.Cleanup(func() {
		_ = c.Wait()
		assert.NotRegexp(t, `(?i)K7M3PR|BCDFGH|127\.0\.0\.1`, c.log())
	})
	return c
}

func (c client) log() string {
	log, _ := os.ReadFile(c.logPath)
	return string(log)
}

func (c client) logs(pattern string) []string {
	c.t.Helper()
	line := regexp.MustCompile(`(?m)^\[host\] ` + pattern + `$`)
	require.EventuallyWithT(c.t, func(t *assert.CollectT) { assert.Regexp(t, line, c.log()) }, patience, poll)
	return line.FindStringSubmatch(c.log())[1:]
}

type save struct {
	Format int            `json:"format"`
	Values map[string]int `json:"values"`
}

func saveOf(values map[string]int) string {
	text, _ := json.Marshal(save{1, values})
	return string(text)
}

func saved(t assert.TestingT, folder string) map[string]int {
	var s save
	text, _ := os.ReadFile(filepath.Join(folder, "save.json"))
	assert.NoError(t, json.Unmarshal(text, &s))
	return s.Values
}

func (c client) saves(want map[string]int) {
	c.t.Helper()
	require.EventuallyWithT(c.t, func(t *assert.CollectT) { assert.Equal(t, want, saved(t, c.profile)) }, patience, poll)
}

func (c client) stop(signal os.Signal) {
	require.NoError(c.t, c.Process.Signal(signal))
	require.NoError(c.t, c.Wait())
}

func TestEightAgreeOnEveryFlag(t *testing.T) {
	flags := append(startRelay(t), "--accept", "always")
	want, auto := map[string]int{}, "create"
	var clients []client
	for i := range 8 {
		brings := map[string]int{"20000002": i + 1}
		for flag := range 20 {
			brings[fmt.Sprintf("%08x", 0x10000001+20*i+flag)] = 1
		}
		found := fmt.Sprintf("%08x", 0x100000c1+i)
		c := start(t, newProfile(t, "save.json", saveOf(brings)), nil, append(flags, "--auto", auto, "--test-set", found+"=1@60")...)
		c.logs(`coop: (room 2RT… created|joined room 2RT…) .*`)
		maps.Copy(want, brings)
		want[found], clients, auto = 1, append(clients, c), "join"
	}
	require.Len(t, want, 8*21+1)
	for _, c := range clients {
		c.saves(want)
	}
}

func TestADriverNeedsOnlyVariablesTheFileAndTheLog(t *testing.T) {
	flags := startRelay(t)
	mira := start(t, newProfile(t, "save.json", saveOf(map[string]int{"10000001": 1})), nil, append(flags, "--auto", "create")...)
	mira.logs(`coop: room 2RT… created \(member 1\)`)

	before := map[string]int{"10000002": 1}
	profile := newProfile(t, "save.json", saveOf(before), "nx2navi.ini", "\ufeff[coop]\r\ncoop_name = File\r\ncoop_auto = join\r\n")
	tomas := start(t, profile, []string{"NX2NAVI_COOP=1", "NX2NAVI_COOP_SERVER=" + flags[2], "NX2NAVI_COOP_ROOM=" + room, "NX2NAVI_COOP_NAME=Tomas"})
	mira.logs(`coop: Tomas \(member 2\) joined the room`)
	number := tomas.logs(`coop: sync: nothing from the room .*: put coop_accept = (\w+) into .*`)[0]
	require.NoError(t, os.WriteFile(filepath.Join(profile, "nx2navi.ini"), []byte("coop_accept = "+number), 0o600))

	place := tomas.logs(`coop: sync: the save as it was before this room is in (.+/coop-backup/first-[-\d]+) .*`)[0]
	tomas.saves(map[string]int{"10000001": 1, "10000002": 1})
	assert.Equal(t, before, saved(t, place))
	assert.Equal(t, map[string]int{"10000001": 1}, saved(t, mira.profile), "Mira has accepted nothing")
}

func TestASignalSaysGoodbyeAndSaves(t *testing.T) {
	flags := startRelay(t)
	mira := start(t, t.TempDir(), nil, append(flags, "--auto", "create")...)
	mira.logs(`coop: room 2RT… created \(member 1\)`)
	for name, signal := range map[string]syscall.Signal{"Tomas": syscall.SIGINT, "Ines": syscall.SIGTERM} {
		c := start(t, t.TempDir(), []string{"NX2NAVI_COOP_NAME=Hidden"}, append(flags, "--auto", "join", "--name", name, "--test-set", "20000002=4@0")...)
		c.logs(`coop: joined room .*`)
		c.stop(signal)
		assert.Contains(t, c.log(), "left room (co-op turned off)")
		assert.Equal(t, map[string]int{"20000002": 4}, saved(t, c.profile))
		mira.logs(`coop: ` + name + ` \(member \d\) left the room`)
	}
	assert.NotContains(t, mira.log(), "is away")
}

func TestAKillLosesNeitherTheSaveNorTheProfile(t *testing.T) {
	table := filepath.Join(newProfile(t, "game.table", "version 20\n7 items count 9"), "game.table")
	first := start(t, t.TempDir(), nil, "--coop", "--table", table, "--test-set", "7=2@1")
	first.logs(`version: NX2navi refclient, game 2\.0`)
	first.saves(map[string]int{"00000007": 2})

	output, err := command(t.Context(), nil, "--headless", "--profile", first.profile).CombinedOutput()
	require.ErrorContains(t, err, "exit status 1")
	assert.Contains(t, string(output), first.profile+" is in use by another refclient")

	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())
	start(t, first.profile, nil, "--coop", "--test-set", "10000001=1@1").saves(map[string]int{"00000007": 2, "10000001": 1})
}

func TestWithCoopOffThereIsNoSocket(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks into /proc")
	}
	for flag, want := range map[string]int{"--no-coop": 0, "--coop": 1} {
		c := start(t, t.TempDir(), []string{"NX2NAVI_COOP=1"}, append(startRelay(t)[1:], flag, "--auto", "create")...)
		c.logs(`(settings: co-op is off: |coop: room 2RT… created ).*`)
		files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", c.Process.Pid))
		require.NoError(t, err)
		sockets := 0
		for _, file := range files {
			if target, _ := os.Readlink(file); strings.HasPrefix(target, "socket:") {
				sockets++
			}
		}
		assert.Equal(t, want, sockets, flag)
		c.stop(syscall.SIGTERM)
	}
}

func TestADamagedFileIsNamedAndLeftAsItIs(t *testing.T) {
	for _, file := range [][2]string{
		{"save.json", `{"format": 1, "values": {"1000`},
		{"save.json", `{"format": 2}`},
		{"nx2navi.ini", "c\x00o\x00o\x00p\x00"},
		{"game.table", "version 111\n1 song on/off"},
	} {
		profile := newProfile(t, "game.table", "version 111\n1 songs on/off", file[0], file[1])
		output, err := command(t.Context(), nil, "--headless", "--profile", profile, "--table", filepath.Join(profile, "game.table")).CombinedOutput()
		require.ErrorContains(t, err, "exit status 1")
		path := filepath.Join(profile, file[0])
		assert.Contains(t, string(output), path)
		after, _ := os.ReadFile(path)
		assert.Equal(t, file[1], string(after))
	}
}

func TestASaveThatIsDamagedDuringPlayIsLeftToo(t *testing.T) {
	c := start(t, t.TempDir(), nil, "--coop", "--test-set", "10000001=1@120")
	c.logs(`coop: sync: playing a save: .*`)
	path := filepath.Join(c.profile, "save.json")
	require.NoError(t, os.WriteFile(path, []byte("{"), 0o600))
	c.logs(`save: the save .*save\.json is damaged .*`)
	require.NoError(t, c.Process.Signal(syscall.SIGTERM))
	require.ErrorContains(t, c.Wait(), "exit status 1")
	after, _ := os.ReadFile(path)
	assert.Equal(t, "{", string(after))
}

func TestWhatCannotStartSaysWhy(t *testing.T) {
	taken, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = taken.Close() })
	_, port, _ := net.SplitHostPort(taken.LocalAddr().String())

	headless := "--headless --profile " + t.TempDir() + " "
	cases := map[string]struct {
		status int
		cause  string
	}{
		"":                                     {1, "needs a terminal"},
		"--headless":                           {2, "--profile is missing"},
		headless + "--room K7M3PR BCDFGH 2345": {2, "in quotes"},
		headless + "--room K7M3PR-BCDFGH":      {2, "--room: "},
		headless + "--server " + room:          {2, "--server: it is not host"},
		headless + "--keys shared":             {2, "--keys: it is neither pool nor own"},
		headless + "--test-set 1=1":            {2, "--test-set: item 1"},
		headless + "--table nowhere":           {1, "nowhere"},
		headless + "--coop --port " + port:     {1, "give coop_port a free port"},
	}
	if runtime.GOOS != "linux" { // others may let every address and one address share a port
		delete(cases, headless+"--coop --port "+port)
	}
	for args, want := range cases {
		cmd := command(t.Context(), nil, strings.Fields(args)...)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, want.status, cmd.ProcessState.ExitCode(), args)
		assert.Contains(t, string(output), want.cause)
		assert.NotContains(t, string(output), "BCDFGH")
	}
}
