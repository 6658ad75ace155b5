package settings

import (
	"errors"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"example.com/coopspec/reference/wire"
)

// Server is where the relay is. The zero value is none.
type Server struct {
	Host string // a name or an IP address
	Port uint16
}

// ErrServer is the fault of a text that names no server.
var ErrServer = errors.New("it is not host, host:port or [IPv6]:port")

var hostName = regexp.MustCompile(`^[[:alnum:]_.-]{1,127}$`)

// ParseServer reads host, host:port, [v6], [v6]:port or a bare IPv6 address. It refuses a secret, which a lookup would
// give away.
func ParseServer(text string) (Server, error) {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return Server{address.String(), wire.DefaultPort}, nil
	}
	if !strings.Contains(text, ":") || strings.HasSuffix(text, "]") {
		text += ":" + strconv.Itoa(wire.DefaultPort)
	}
	host, portText, errSplit := net.SplitHostPort(text)
	port, errPort := strconv.ParseUint(portText, 10, 16)
	_, errAddress := netip.ParseAddr(host)
	if errSplit != nil || errPort != nil || port == 0 || errAddress != nil && !hostName.MatchString(host) || isSecret(host) {
		return Server{}, ErrServer
	}
	return Server{host, uint16(port)}, nil
}

// Address returns the server's address, if it has one that needs no lookup.
func (s Server) Address() (netip.AddrPort, bool) {
	address, err := netip.ParseAddr(s.Host)
	return netip.AddrPortFrom(address.Unmap(), s.Port), err == nil
}
