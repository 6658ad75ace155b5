package main

import (
	"fmt"
	"net/netip"
	"syscall"

	"example.com/coopspec/cmd/refclient/internal/demo"
	"example.com/coopspec/cmd/refclient/internal/screen"
	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/node/udp"
)

type demoCommand struct{}

func (demoCommand) Run() error {
	if err := needTerminal(); err != nil {
		return err
	}
	ctx, stop := untilSignal(syscall.SIGHUP)
	defer stop()
	network := udp.NewNetwork()
	defer network.Close()
	var shown screen.Screen
	d, err := demo.Start(network, netip.AddrFrom4([4]byte{127, 0, 0, 1}), shown.Observe)
	if err != nil {
		return fmt.Errorf("cannot start the demo: %w", err)
	}
	err = shown.Run(ctx, screen.Config{
		Network: network, Tab: d.Player.Tab(), World: screen.Playing(d.Player, game.BuiltinTable()), Turn: d.Turn, Guide: d.Guide,
	})
	if err == nil {
		fmt.Println(`To play with friends, run "refclient host".`)
	}
	return err
}
