package main

import (
	"bufio"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// prints starts a command, and returns the first match in what it prints.
func prints(t *testing.T, pattern string, variables []string, args ...string) string {
	cmd := command(t.Context(), variables, args...)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
	}
	require.FailNow(t, "it did not print "+pattern)
	return ""
}

func TestFriendsReachAHostThroughAProxyWithTLS(t *testing.T) {
	hosts := newProfile(t, "save.json", saveOf(map[string]int{"10000001": 1}))
	direct := prints(t, `refclient join ws://(\S+)/ `, nil,
		"host", "--headless", "--profile", hosts, "--listen", "127.0.0.1:0", "--ws", "127.0.0.1:0", "--room", room, "--accept", "always")
	proxy := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: direct}))
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0)
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
	trust := []string{"SSL_CERT_FILE=" + filepath.Join(newProfile(t, "cert.pem", string(certificate)), "cert.pem")}
	relay := strings.Replace(proxy.URL, "https", "wss", 1) + "/coop"

	join := func(flag, relay string, variables []string, more ...string) client {
		flags := append([]string{"--coop", "--auto", "join", "--accept", "always", "--room", room, "--server", relay}, more...)
		return start(t, newProfile(t, "save.json", saveOf(map[string]int{flag: 1})), variables, flags...)
	}
	tomas := join("10000002", relay, trust, "--name", "Tomas")
	ines := join("10000003", prints(t, `NX2NAVI_COOP_SERVER=(\S+)`, trust, "bridge", relay, "--port", "0"), nil)
	for _, c := range []client{tomas, ines} {
		c.saves(map[string]int{"10000001": 1, "10000002": 1, "10000003": 1})
	}
	tomas.stop(syscall.SIGTERM)
	ines.logs(`coop: Tomas \(member \d\) left the room`)

	join("10000004", relay, trust, "--mirror").logs(`.*joined room 2RT… .*`)
	join("10000005", relay, nil).logs(`websocket: The certificate is not trusted.*`)

	report, _ := command(t.Context(), trust, "doctor", relay).Output()
	assert.Contains(t, string(report), "A datagram of 1200 bytes passes both ways.")
	report, err := command(t.Context(), nil, "doctor", relay).Output()
	require.Error(t, err)
	assert.Contains(t, string(report), "SSL_CERT_FILE")
	assert.NotContains(t, string(report), "127.0.0.1")
}
