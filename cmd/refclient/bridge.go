package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/address"
	"example.com/coopspec/reference/node/ws"
	"example.com/coopspec/reference/settings"
)

type bridgeCommand struct {
	URL  string `arg:"" help:"The relay, as wss://HOST[:PORT][/PATH] or ws://..."`
	Port uint16 `default:"24680" help:"The UDP port on 127.0.0.1 that the game sends to; 0 takes a free one."`
}

func (c *bridgeCommand) AfterApply() (err error) {
	c.URL, err = relayURL(c.URL)
	return err
}

func relayURL(text string) (string, error) {
	target, err := settings.ParseServer(text)
	if err != nil || target.URL == "" {
		return "", address.ErrURL
	}
	return target.URL, nil
}

func (c *bridgeCommand) Run() error {
	ctx, stop := untilSignal()
	defer stop()
	bridge, err := ws.NewBridge(c.URL, c.Port, func(fault error) {
		fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), connectionNews(fault))
	})
	if err != nil {
		return fmt.Errorf("cannot open the game's port: %w; choose another with --port", err)
	}
	fmt.Printf(`Set the game's relay to %[1]s, in its Co-op tab or in one of these ways:
  %[2]s = %[1]s    in nx2navi.ini, under [coop]
  %[3]s=%[1]s
Leave this running while you play. Ctrl+C stops it.
`, bridge.Address(), settings.KeyServer, settings.KeyServer.Variable())
	go bridge.Check(ctx)
	bridge.Serve(ctx)
	return nil
}

func connectionNews(fault error) string {
	switch {
	case fault == nil:
		return "Connected to the relay."
	case errors.Is(fault, ws.ErrBroken):
		return ws.ErrBroken.Cause + ". Connecting again."
	}
	return fault.Error() + " The bridge keeps trying."
}

// bridges lead this program's own player to relays that have a URL.
type bridges struct {
	log     io.Writer
	byURL   map[string]*ws.Bridge
	stops   []func()
	serving sync.WaitGroup
}

func newBridges(log io.Writer) *bridges { return &bridges{log: log, byURL: map[string]*ws.Bridge{}} }

// find is the lookup for any relay.
func (b *bridges) find(relay settings.Server) node.Lookup {
	if relay.URL == "" {
		return relay.Find()
	}
	if b.byURL[relay.URL] == nil {
		bridge, err := ws.NewBridge(relay.URL, 0, func(fault error) { fmt.Fprintln(b.log, "[host] websocket:", connectionNews(fault)) })
		if err != nil {
			return relay.Find() // it fails, and the player looks again
		}
		ctx, stop := context.WithCancel(context.Background())
		b.byURL[relay.URL], b.stops = bridge, append(b.stops, stop)
		b.serving.Go(func() { bridge.Serve(ctx) })
	}
	return node.At(b.byURL[relay.URL].Address())()
}

// close waits until the player's goodbye is passed on.
func (b *bridges) close() {
	for _, stop := range b.stops {
		stop()
	}
	b.serving.Wait()
}
