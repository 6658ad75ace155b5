// Package address reads a relay's address as a player writes it, and looks it up without blocking.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"example.com/coopspec/reference/wire"
)

const (
	maxHost       = 127
	maxPortDigits = 5
)

// What is wrong with a text. No error repeats the text, since a log must not hold the relay's address.
var (
	ErrEmpty     = errors.New("the relay's address is empty; " + advice)
	ErrMalformed = errors.New("not a relay's address; " + advice)
)

const advice = "write HOST, HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535"

// Target is a host, by name or number, and a port.
type Target struct {
	Host string
	Port uint16
	URL  string // only for a relay over WebSocket
}

// Parse reads HOST, HOST:PORT, [HOST], [HOST]:PORT, a bare IPv6 address, or a ws:// or wss:// URL. Only a lookup tells
// whether the host is one.
func Parse(text string) (Target, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Target{}, ErrEmpty
	}
	if looksLikeURL.MatchString(text) {
		return parseURL(text)
	}
	host, rest, closed := split(text)
	port, valid := parsePort(rest)
	switch {
	case !closed || !valid || host == "":
		return Target{}, ErrMalformed
	case len(host) > maxHost:
		return Target{}, fmt.Errorf("a host of more than %d bytes is %w", maxHost, ErrMalformed)
	}
	return Target{Host: host, Port: port}, nil
}

// split returns the host and what follows it. It fails on a bracket that is not closed.
func split(text string) (host, rest string, ok bool) {
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		return strings.Cut(inner, "]")
	}
	if strings.Count(text, ":") != 1 {
		return text, "", true
	}
	colon := strings.Index(text, ":")
	return text[:colon], text[colon:], true
}

func parsePort(afterHost string) (port uint16, ok bool) {
	if afterHost == "" {
		return wire.DefaultPort, true
	}
	digits, colon := strings.CutPrefix(afterHost, ":")
	number, err := strconv.ParseUint(digits, 10, 16)
	return uint16(number), colon && err == nil && number != 0 && len(digits) <= maxPortDigits
}

func (t Target) String() string {
	return cmp.Or(t.URL, net.JoinHostPort(t.Host, strconv.Itoa(int(t.Port))))
}
