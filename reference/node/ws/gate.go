package ws

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
)

// tally bounds a count in all and for each network. The zero prefix is no network, and counts only in all.
type tally struct {
	most, mostPerNetwork int

	mutex     sync.Mutex
	all       int
	byNetwork map[netip.Prefix]int
}

func newTally(most, mostPerNetwork int) *tally {
	return &tally{most: most, mostPerNetwork: mostPerNetwork, byNetwork: map[netip.Prefix]int{}}
}

// take returns what gives the place back, or else nil and the HTTP status of the refusal.
func (t *tally) take(network netip.Prefix) (free func(), status int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case network.IsValid() && t.byNetwork[network] >= t.mostPerNetwork:
		return nil, http.StatusTooManyRequests
	case t.all >= t.most:
		return nil, http.StatusServiceUnavailable
	}
	t.all++
	t.byNetwork[network]++
	return sync.OnceFunc(func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.all--
		if t.byNetwork[network]--; t.byNetwork[network] == 0 {
			delete(t.byNetwork, network)
		}
	}), 0
}

// gate counts TCP connections from their first moment, so that those who never finish a handshake are bounded too.
type gate struct {
	*net.TCPListener
	server *Server
}

func (g gate) Accept() (net.Conn, error) {
	for {
		conn, err := g.AcceptTCP()
		if err != nil {
			return nil, err
		}
		var network netip.Prefix // a proxy speaks for many
		if peer := plainAddress(conn.RemoteAddr().String()); !g.server.config.Proxies.have(peer.Addr()) {
			network = g.server.config.NetworkOf(peer)
		}
		if free, _ := g.server.sockets.take(network); free != nil {
			_ = conn.SetWriteBuffer(sendBuffer) // the system's own size works too
			return counted{conn, free}, nil
		}
		g.server.refused.Add(1)
		_ = conn.Close()
	}
}

type counted struct {
	*net.TCPConn
	free func()
}

func (c counted) Close() error {
	defer c.free()
	return c.TCPConn.Close()
}
