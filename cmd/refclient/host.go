package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"

	"al.essio.dev/pkg/shellescape"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
)

// maxInvitations is how many of the machine's addresses are offered.
const maxInvitations = 3

type hostCommand struct {
	Listen  netip.AddrPort `default:"0.0.0.0:24680" placeholder:"IP:PORT" help:"Where the relay listens. Default: ${default}; [::]:24680 serves IPv6 too."`
	Address string         `placeholder:"HOST[:PORT]" help:"What the friends type to reach the relay, such as your router's public name. Default: this machine's addresses."`

	WS           string     `name:"ws" placeholder:"HOST:PORT" help:"Also serve WebSocket at this TCP address, for a tunnel or reverse proxy."`
	WSURL        string     `name:"ws-url" placeholder:"URL" help:"The ws:// or wss:// URL under which the tunnel publishes it, for the friends' command."`
	TrustedProxy ws.Proxies `placeholder:"IP" help:"Believe X-Forwarded-For from this address or range."`
	flags
}

func (c *hostCommand) Validate() error {
	if _, err := relayURL(c.WSURL); err != nil && c.WSURL != "" {
		return fmt.Errorf("--ws-url: %w", err)
	}
	switch target, err := settings.ParseServer(c.Address); {
	case c.WS == "" && (c.WSURL != "" || c.TrustedProxy != nil):
		return errors.New("--ws-url and --trusted-proxy count only with --ws, such as --ws 127.0.0.1:24681")
	case target.URL != "":
		return errors.New("--address is for UDP: give a URL to --ws-url")
	case c.Address != "" && err != nil:
		return fmt.Errorf("--address: %w", err)
	case c.Mirror || c.Server != nil || c.Auto != nil:
		return errors.New("a host makes a room on its own relay: leave out --mirror, --server and --auto")
	}
	return c.check()
}

func (c *hostCommand) Run() error {
	// The relay outlasts the player's goodbye.
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	return run(c.flags, func(s *sitting) error {
		rooms := relay.DefaultRoomsPerNetwork
		r, err := server.Listen(server.Config{
			Address: c.Listen, MaxRooms: rooms, RoomsPerNetwork: rooms, Log: io.Discard,
			WebSocket: c.WS, Connections: ws.Config{Proxies: c.TrustedProxy},
		})
		if errors.Is(err, server.ErrWebSocket) {
			return fmt.Errorf("%w; give --ws an address of this machine and a free port, such as 127.0.0.1:24681", err)
		}
		if err != nil {
			return fmt.Errorf("cannot run the relay: %w; choose another address or port with --listen", err)
		}
		serving.Go(func() { r.Serve(ctx) })
		return c.makeRoom(s, r.Address(), c.urls(r.WebSocketAddress()))
	})
}

func (c *hostCommand) makeRoom(s *sitting, bound netip.AddrPort, urls []string) error {
	room, err := secret.Draw(rand.Reader)
	if given := s.environment[settings.KeyRoom.Variable()]; given != "" {
		room, err = secret.Parse(given)
	}
	if err != nil {
		return err
	}
	if s.local = bound.Addr(); s.local.IsUnspecified() {
		s.local = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	s.set(settings.KeyCoop, "1")
	s.set(settings.KeyAuto, string(settings.AutoCreate))
	s.set(settings.KeyRoom, room.Reveal())
	s.set(settings.KeyServer, netip.AddrPortFrom(s.local, bound.Port()).String())
	s.hosted = slices.Concat(urls, c.addresses(bound))
	s.onPage = func(tab *menu.Tab, page menu.Page) bool {
		tab.Invite()
		return page.Screen == menu.InRoom
	}
	if s.Headless {
		fmt.Println("Each friend runs this. Send it to friends only: whoever has the secret can join.")
		for _, address := range s.hosted {
			fmt.Println("  " + menu.Invitation(address, room.RevealGrouped()))
		}
		if urls != nil {
			fmt.Println("A friend with the real game runs this, and sets the relay that it prints:")
			fmt.Println("  " + shellescape.QuoteCommand([]string{"refclient", "bridge", urls[0]}))
		}
	}
	return nil
}

func (c *hostCommand) addresses(bound netip.AddrPort) []string {
	if c.Address != "" {
		if _, _, err := net.SplitHostPort(c.Address); err == nil {
			return []string{c.Address}
		}
		target, _ := settings.ParseServer(c.Address) // it was checked
		target.Port = bound.Port()
		return []string{target.String()}
	}
	return ownAddresses(bound)
}

// urls returns how friends reach the WebSocket address, if there is one.
func (c *hostCommand) urls(bound netip.AddrPort) []string {
	if url, err := relayURL(c.WSURL); err == nil {
		return []string{url}
	}
	if !bound.IsValid() {
		return nil
	}
	return []string{"ws://" + ownAddresses(bound)[0] + "/"}
}

func ownAddresses(bound netip.AddrPort) (addresses []string) {
	ips := []netip.Addr{bound.Addr()}
	if bound.Addr().IsUnspecified() {
		own, _ := net.InterfaceAddrs() // without them there is still loopback
		ips = reachable(own, bound.Addr().Is6())
	}
	for _, ip := range ips {
		addresses = append(addresses, netip.AddrPortFrom(ip, bound.Port()).String())
	}
	return addresses
}

// reachable returns the addresses that a friend could use, IPv4 first.
func reachable(own []net.Addr, withIPv6 bool) (ips []netip.Addr) {
	for _, address := range own {
		prefix, _ := netip.ParsePrefix(address.String())
		if ip := prefix.Addr(); ip.IsGlobalUnicast() && (ip.Is4() || withIPv6) {
			ips = append(ips, ip)
		}
	}
	if ips == nil {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	slices.SortStableFunc(ips, func(a, b netip.Addr) int { return cmp.Compare(a.BitLen(), b.BitLen()) })
	return ips[:min(len(ips), maxInvitations)]
}
