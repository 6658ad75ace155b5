package main

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strconv"

	"github.com/alecthomas/kong"

	"example.com/coopspec/cmd/internal/version"
	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
	"example.com/coopspec/relay/socket"
)

type flags struct {
	Host     string `default:"0.0.0.0" help:"Address or name to listen on; :: serves IPv6 and IPv4."`
	Port     uint16 `default:"${port}" help:"UDP port; 0 takes a free one."`
	LogAddrs bool   `help:"Put players' addresses and networks in the log."`
	LogJoins bool   `help:"Log each join that is charged to a network."`
	Metrics  string `placeholder:"HOST:PORT" help:"Serve /metrics for Prometheus and /healthz over HTTP at this address."`
	version.Flag

	MaxRooms        int `group:"limits" default:"${rooms}" help:"Most open rooms."`
	RoomsPerNetwork int `group:"limits" default:"${networkRooms}" help:"Most open rooms made from one network."`
	JoinsPerNetwork int `group:"limits" default:"${networkJoins}" help:"Joins a minute, and challenges a second, for one network."`
	MaxNetworks     int `group:"limits" default:"${networks}" help:"Most networks that have lately joined, and as many that were challenged."`
	ChallengeRate   int `group:"limits" default:"${challenges}" help:"Challenges a second for all newcomers. Rejoins have a fifth as many again."`
	ForwardingRate  int `group:"limits" default:"${forwarding}" help:"Bytes a second that all rooms share, counted for each receiver."`

	WS                    string     `group:"ws" name:"ws" placeholder:"HOST:PORT" help:"Also serve players over WebSocket, at this TCP address. TLS is the proxy's job."`
	TrustedProxy          ws.Proxies `group:"ws" placeholder:"IP" help:"Believe X-Forwarded-For from this address or range. Repeat it for each proxy."`
	MaxConnections        int        `group:"ws" default:"${connections}" help:"Most open connections."`
	ConnectionsPerNetwork int        `group:"ws" default:"${networkConnections}" help:"Most open connections from one network."`

	Buffer         int  `group:"socket" default:"${buffer}" help:"Bytes that the system is asked to queue, each way."`
	PortableSocket bool `group:"socket" help:"Read and write one datagram at a time, as on systems other than Linux."`
}

var defaults = kong.Vars{
	"port":               strconv.Itoa(wire.DefaultPort),
	"rooms":              strconv.Itoa(relay.DefaultMaxRooms),
	"networkRooms":       strconv.Itoa(relay.DefaultRoomsPerNetwork),
	"networkJoins":       strconv.Itoa(relay.DefaultJoinsPerNetwork),
	"networks":           strconv.Itoa(relay.DefaultMaxNetworks),
	"challenges":         strconv.Itoa(relay.DefaultChallengeRate),
	"forwarding":         strconv.Itoa(relay.DefaultForwardingRate),
	"connections":        strconv.Itoa(ws.DefaultMaxConnections),
	"networkConnections": strconv.Itoa(ws.DefaultConnectionsPerNetwork),
	"buffer":             strconv.Itoa(socket.DefaultBuffer),
}

var groups = kong.ExplicitGroups([]kong.Group{
	{Key: "limits", Title: "Limits (a network is an IPv4 /24 or an IPv6 /48):"},
	{Key: "ws", Title: "WebSocket, for a tunnel or reverse proxy:"},
	{Key: "socket", Title: "The socket:"},
})

// The floors catch a number that was meant in KiB or MiB. Systems take a buffer's size as 32 bits, and Linux doubles it.
const (
	leastBytes = 64 << 10
	mostBuffer = 1 << 29
)

func (f *flags) Validate() error {
	switch {
	case f.MaxRooms < 1 || f.RoomsPerNetwork < 1:
		return errors.New("--max-rooms and --rooms-per-network must be 1 or more, or nobody could make a room")
	case f.JoinsPerNetwork < 1 || f.MaxNetworks < 1 || f.ChallengeRate < 1:
		return errors.New("--joins-per-network, --max-networks and --challenge-rate must be 1 or more, or nobody could join")
	case f.MaxConnections < 1 || f.ConnectionsPerNetwork < 1:
		return errors.New("--max-connections and --connections-per-network must be 1 or more, or nobody could connect")
	case f.TrustedProxy != nil && f.WS == "":
		return errors.New("--trusted-proxy counts only with --ws")
	case f.ForwardingRate < leastBytes:
		return fmt.Errorf("--forwarding-rate is in bytes a second, and must be %d or more, the limit of one player", leastBytes)
	case f.Buffer < leastBytes || f.Buffer > mostBuffer:
		return fmt.Errorf("--buffer is in bytes, and must be from %d to %d", leastBytes, mostBuffer)
	}
	return nil
}

func (f *flags) config(host netip.Addr) server.Config {
	return server.Config{
		Address:         netip.AddrPortFrom(host, f.Port),
		MaxRooms:        f.MaxRooms,
		RoomsPerNetwork: f.RoomsPerNetwork,
		Budgets: relay.Budgets{
			JoinsPerNetwork: f.JoinsPerNetwork, MaxNetworks: f.MaxNetworks, ChallengeRate: f.ChallengeRate, ForwardingRate: f.ForwardingRate,
		},
		Detail:   server.Detail{Addresses: f.LogAddrs, Joins: f.LogJoins},
		Log:      os.Stdout,
		Buffer:   f.Buffer,
		Portable: f.PortableSocket,
		Metrics:  f.Metrics,
		Version:  version.Number(),

		WebSocket:   f.WS,
		Connections: ws.Config{Proxies: f.TrustedProxy, MaxConnections: f.MaxConnections, ConnectionsPerNetwork: f.ConnectionsPerNetwork},
	}
}
