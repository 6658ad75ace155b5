package settings

import (
	"errors"
	"net/netip"
	"regexp"

	"example.com/coopspec/reference/node/address"
)

// Server is where the relay is. The zero value is none.
type Server = address.Target

// ErrServer is the fault of a text that names no server.
var ErrServer = errors.New("it is not host, host:port or [IPv6]:port")

var hostName = regexp.MustCompile(`^[[:alnum:]_.-]+$`)

// ParseServer is [address.Parse], but refuses a host that no lookup can find, and a secret, which one would give away.
func ParseServer(text string) (Server, error) {
	server, err := address.Parse(text)
	if errors.Is(err, address.ErrURL) {
		return Server{}, err
	}
	_, errNumber := netip.ParseAddr(server.Host)
	if err != nil || errNumber != nil && !hostName.MatchString(server.Host) || isSecret(server.Host) {
		return Server{}, ErrServer
	}
	return server, nil
}
