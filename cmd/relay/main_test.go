//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
	"example.com/coopspec/reference/wire"
)

func TestMain(m *testing.M) { programtest.Main(m) }

type started struct {
	*exec.Cmd
	pipe       io.Closer
	log        *bufio.Reader
	host, port string
}

func start(t *testing.T, args ...string) started {
	s := started{Cmd: exec.CommandContext(t.Context(), programtest.Path("relay"), append(args, "--port", "0")...)}
	pipe, err := s.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	s.pipe, s.log = pipe, bufio.NewReader(pipe)

	line, err := s.log.ReadString('\n')
	require.NoError(t, err)
	ready := regexp.MustCompile(`^\d\d:\d\d:\d\d coop_relay: listening on (.+):([1-9]\d*)\n$`).FindStringSubmatch(line)
	require.NotNil(t, ready, line)
	s.host, s.port = ready[1], ready[2]
	return s
}

func dial(t *testing.T, host, port string) net.Conn {
	conn, err := net.Dial("udp", net.JoinHostPort(host, port))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// enter answers the challenge, and returns the JOINED or ERROR.
func enter(t *testing.T, conn net.Conn, c wire.Connect) wire.Datagram {
	require.NoError(t, conn.SetDeadline(time.Now().Add(10*time.Second)))
	send := func() {
		header := wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeConnect, Sequence: wire.Sequence(c.Session)}
		datagram, _ := wire.NewTagger(c.Locator).Pack(nil, header, c.Append(nil))
		_, err := conn.Write(datagram)
		require.NoError(t, err)
	}
	for send(); ; {
		buffer := make([]byte, wire.MaxDatagram)
		size, err := conn.Read(buffer)
		require.NoError(t, err)
		switch d, _ := wire.Parse(buffer[:size]); d.Type {
		case wire.TypeChallenge:
			challenge, _ := wire.ParseChallenge(d.Payload)
			c.Cookie = challenge.Cookie
			send()
		case wire.TypeRoster:
		default:
			return d
		}
	}
}

func create(room byte) wire.Connect {
	return wire.Connect{Intent: wire.Create, Locator: wire.Locator{room}, Session: wire.Session(room), Name: "ミラ"}
}

func TestASignalIsACleanStopWithAWholeLog(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := start(t, "--host", "127.0.0.1")
		assert.Equal(t, "127.0.0.1", s.host)
		require.Equal(t, wire.TypeJoined, enter(t, dial(t, s.host, s.port), create(1)).Type)
		require.NoError(t, s.Process.Signal(signal))
		log, _ := io.ReadAll(s.log)
		require.NoError(t, s.Wait())
		assert.Regexp(t, `made \(1 open\)\n.* "ミラ" \(member 1\) joined \(1/8\)\n.* stopped\n$`, string(log))
	}
}

func TestAClosedLogStopsNothing(t *testing.T) {
	s := start(t, "--host", "127.0.0.1")
	require.NoError(t, s.pipe.Close())
	for room := range byte(5) {
		require.Equal(t, wire.TypeJoined, enter(t, dial(t, s.host, s.port), create(room)).Type)
	}
	require.NoError(t, s.Process.Signal(syscall.SIGTERM))
	require.NoError(t, s.Wait())
}

func TestOneRoomServesIPv4AndIPv6(t *testing.T) {
	probe, err := net.ListenPacket("udp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	require.NoError(t, probe.Close())

	s := start(t, "--host", "::", "--log-addrs")
	assert.Equal(t, "::", s.host)
	made := enter(t, dial(t, "127.0.0.1", s.port), create(1))
	joined := enter(t, dial(t, "::1", s.port), wire.Connect{Intent: wire.Join, Locator: wire.Locator{1}, Session: 2})
	assert.Equal(t, wire.TypeJoined, joined.Type)
	assert.Equal(t, made.Room, joined.Room)

	require.NoError(t, s.Process.Signal(syscall.SIGTERM))
	log, _ := io.ReadAll(s.log)
	assert.Regexp(t, `(?s)member 1 from 127\.0\.0\.1:.*member 2 from \[::1\]:`, string(log))
}

func TestFlagsSetTheLimitsOnRooms(t *testing.T) {
	for flag, want := range map[string]wire.Reason{
		"--max-rooms=1": wire.RelayFull, "--rooms-per-network=1": wire.NetworkLimit, "--joins-per-network=1": wire.NetworkLimit,
	} {
		s := start(t, "--host", "127.0.0.1", flag)
		require.Equal(t, wire.TypeJoined, enter(t, dial(t, s.host, s.port), create(1)).Type)
		refusal, err := wire.ParseRefusal(enter(t, dial(t, s.host, s.port), create(2)).Payload)
		require.NoError(t, err)
		assert.Equal(t, want, refusal.Reason)
	}
}

func TestWhatCannotStartSaysWhy(t *testing.T) {
	taken := start(t, "--host", "127.0.0.1").port
	for args, want := range map[string]struct {
		status int
		cause  string
	}{
		"--host 127.0.0.1 --port " + taken:         {1, "address already in use"},
		"--host no..name":                          {1, "no such host"},
		"--port 65536":                             {2, "--port"},
		"--max-rooms 0":                            {2, "1 or more"},
		"--joins-per-network 0":                    {2, "1 or more"},
		"--forwarding-rate 8":                      {2, "bytes a second"},
		"--buffer 4294967296":                      {2, "from 65536 to"},
		"--host 127.0.0.1 --port 0 --metrics 9468": {1, "Give --metrics an address"},
		"--verbose":                                {2, "unknown flag"},
	} {
		cmd := exec.CommandContext(t.Context(), programtest.Path("relay"), strings.Fields(args)...)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, want.status, cmd.ProcessState.ExitCode(), args)
		assert.Contains(t, string(output), want.cause)
	}
}

func TestTheLogNamesTheAddressOfTheMetrics(t *testing.T) {
	s := start(t, "--host", "127.0.0.1", "--portable-socket", "--metrics", "127.0.0.1:0")
	require.Equal(t, wire.TypeJoined, enter(t, dial(t, s.host, s.port), create(1)).Type)
	line, err := s.log.ReadString('\n')
	require.NoError(t, err)
	response, err := http.Get(regexp.MustCompile(`http://\S+`).FindString(line) + "/metrics")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	assert.Contains(t, string(text), "\ncoop_relay_rooms 1\n")
}

func TestConformLoadMeasuresTheRelay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("conform load needs Linux")
	}
	load := func(flags string) (string, int) {
		command := programtest.Path("relay") + " --host 127.0.0.1 --port {port} --max-rooms 5"
		cmd := exec.CommandContext(t.Context(), programtest.Path("conform"), append([]string{"load", "--exec", command}, strings.Fields(flags)...)...)
		output, _ := cmd.CombinedOutput()
		return string(output), cmd.ProcessState.ExitCode()
	}
	output, status := load("--rooms 5 --rate 100 --for 500ms")
	assert.Zero(t, status, output)
	assert.Regexp(t, `(?s)throughput .*delivered .*latency +p50 .*relay CPU .*memory +peak`, output)

	output, status = load("--rooms 6")
	assert.Equal(t, 2, status)
	assert.Contains(t, output, "(relay full)")
}
