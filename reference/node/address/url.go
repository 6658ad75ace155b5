package address

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

const maxURL = 512

// What is wrong with a URL, or with its use.
var (
	ErrURL = errors.New("it is not a relay's URL; write wss://HOST[:PORT][/PATH], or ws:// without TLS, " +
		"in at most 512 bytes and with no space, user or #")
	ErrNotUDP = errors.New("a URL has no UDP address; refclient bridge gives it one")
)

// looksLikeURL takes in the https:// that tunnels print, so that it gets the right advice.
var looksLikeURL = regexp.MustCompile(`^(?i:ws|http)[sS]?://`)

var urlPorts = map[string]string{"ws": "80", "wss": "443"}

func parseURL(text string) (Target, error) {
	u, err := url.Parse(text)
	if err != nil || urlPorts[u.Scheme] == "" || u.User != nil || strings.ContainsFunc(text, notInURL) {
		return Target{}, ErrURL
	}
	digits := u.Port()
	if digits == "" {
		digits = urlPorts[u.Scheme]
	}
	if u.Path == "" { // so that nobody takes the end for a UDP port
		u.Path = "/"
	}
	port, valid := parsePort(":" + digits)
	t := Target{Host: u.Hostname(), Port: port, URL: u.String()}
	if !valid || t.Host == "" || len(t.Host) > maxHost || len(t.URL) > maxURL {
		return Target{}, ErrURL
	}
	return t, nil
}

func notInURL(r rune) bool { return r <= ' ' || r > '~' || r == '#' }
