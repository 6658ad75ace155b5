package subject

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/address"
	"example.com/coopspec/reference/node/ws"
)

// overWebSocket is a running relay behind a URL. Each scripted player has a connection, from its own source address.
type overWebSocket struct {
	running
	url string
}

func runningAtURL(ctx context.Context, target address.Target, options Options) (*Relay, error) {
	w := &overWebSocket{url: target.URL}
	found, err := w.probe(ctx)
	for errors.Is(err, ws.ErrUnreachable) && ctx.Err() == nil { // it may be starting
		time.Sleep(lastProbeGap / 5)
		if again, errAgain := w.probe(ctx); ctx.Err() == nil {
			found, err = again, errAgain
		}
	}
	if err != nil {
		return nil, fmt.Errorf("no answer from a relay within %v.\n%w", options.Wait, err)
	}
	w.address = found.relay
	// A connection to loopback for any other host is one to an HTTP proxy, which hides the source.
	if ip, _ := netip.ParseAddr(target.Host); !ip.IsLoopback() && target.Host != "localhost" {
		options.OneAddress = true
	}
	public, _, _ := strings.Cut(target.URL, "?") // a tunnel's query may hold its password
	return newRunning(public, w, found, options), nil
}

func (w *overWebSocket) probe(ctx context.Context) (found reach, err error) {
	local, remote, err := ws.Check(ctx, w.url)
	if err != nil {
		return found, err
	}
	network := ws.NewNetwork(ctx, w.url, remote)
	defer network.Close()
	var ear listener
	port, err := network.Attach(netip.AddrPort{}, &ear)
	if err != nil {
		return found, err
	}
	for ctx.Err() == nil {
		sent := time.Now()
		if port.Send(node.Endpoint{}, knock()); network.RunUntil(ctx, func() bool { return ear.heard }, time.Second) {
			return reach{remote, local.Addr(), time.Since(sent)}, nil
		}
	}
	return found, errors.New("the URL takes a WebSocket connection, but no datagram comes back: check its path")
}

// listener is a node that notes any answer.
type listener struct{ heard bool }

func (l *listener) Receive(node.Time, node.Endpoint, []byte, node.Sender) { l.heard = true }
func (*listener) Due() node.Time                                          { return node.Never }
func (*listener) Wake(node.Time, node.Sender)                             {}

func (w *overWebSocket) Network() (node.Network, func()) {
	network := ws.NewNetwork(context.Background(), w.url, w.address)
	return network, network.Close
}

func (w *overWebSocket) Answers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, recheckTime)
	defer cancel()
	_, err := w.probe(ctx)
	return err
}

func (*overWebSocket) Overflowed() bool { return false }

// lacksOverWebSocket returns why a scenario cannot run against a URL, or "".
func lacksOverWebSocket(s *catalog.Scenario) string {
	switch {
	case s.Needs(catalog.UDP):
		return "checks the source address of the relay's datagrams, and a WebSocket message has none; judge the relay over UDP"
	case s.Needs(catalog.Flood, catalog.OwnRelay) && !s.Needs(catalog.Simulated):
		return "floods or restarts the relay, or reads its log, which conform does only over UDP; use --exec"
	}
	return ""
}

// lostConnection reports whether a player was cut off, so that its silence would prove nothing.
func lostConnection(network node.Network) bool {
	connections, ok := network.(*ws.Network)
	return ok && connections.TakeTrouble()
}
