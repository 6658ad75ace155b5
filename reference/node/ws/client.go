package ws

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"time"

	"github.com/coder/websocket"
)

const (
	dialLimit = 10 * time.Second
	// pingGap keeps a connection open through proxies. A ping that is unanswered for as long shows a dead path.
	pingGap = 5 * time.Second
	// flushLimit is how long a close waits for a goodbye to be written.
	flushLimit = time.Second
)

// client is a player's end of one connection.
type client struct {
	conn          *websocket.Conn
	socket        net.Conn // closing it ends any wait at once
	local, remote netip.AddrPort
	pingGap       time.Duration
}

// dial connects from an address, or from any if that is unspecified. It checks a certificate by the system's roots, and
// follows no redirect, which could lead from wss to ws. Its error is a [Fault].
func dial(ctx context.Context, url string, from netip.Addr) (*client, error) {
	var dialer net.Dialer
	if from.IsValid() && !from.IsUnspecified() {
		dialer.LocalAddr = &net.TCPAddr{IP: from.AsSlice()}
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dialer.DialContext, MaxResponseHeaderBytes: 8 * maxHeader}
	defer transport.CloseIdleConnections()

	c := &client{pingGap: pingGap}
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		c.socket = got.Conn
		if secure, ok := got.Conn.(*tls.Conn); ok {
			c.socket = secure.NetConn()
		}
		c.local, c.remote = plainAddress(got.Conn.LocalAddr().String()), plainAddress(got.Conn.RemoteAddr().String())
	}})
	conn, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}})
	if err != nil {
		return nil, faultOf(response, err)
	}
	c.conn = conn
	return c, nil
}

// Check makes one connection and closes it. It returns the two addresses, or a [Fault].
func Check(ctx context.Context, url string) (local, remote netip.AddrPort, err error) {
	c, err := dial(ctx, url, netip.Addr{})
	if err != nil {
		return local, remote, err
	}
	_ = c.conn.CloseNow()
	return c.local, c.remote, nil
}

// run carries datagrams both ways until the connection breaks, or until ctx has ended and out is written.
func (c *client) run(ctx context.Context, out queue, receive func(datagram []byte)) {
	ctx, end := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { time.AfterFunc(flushLimit, c.cut) })
	go c.keepAlive(ctx)
	read := make(chan struct{})
	go func() {
		defer close(read)
		defer end()
		_ = readAll(c.conn, receive)
	}()
	out.writeTo(c.conn, ctx.Done())
	end()
	_ = c.conn.Close(websocket.StatusNormalClosure, "")
	<-read
}

func (c *client) cut() { _ = c.socket.Close() }

func (c *client) keepAlive(ctx context.Context) {
	for sleep(ctx, c.pingGap) {
		late := time.AfterFunc(c.pingGap, c.cut)
		_ = c.conn.Ping(context.Background()) // it returns with the pong, or once the connection is closed
		late.Stop()
	}
}

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
