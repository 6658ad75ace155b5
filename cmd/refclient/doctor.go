package main

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math/rand/v2"
	"os"

	"example.com/coopspec/cmd/refclient/internal/doctor"
	"example.com/coopspec/reference/node/address"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/node/ws"
)

type doctorCommand struct {
	Relay string `arg:"" help:"The relay, as HOST, HOST:PORT, [IPV6]:PORT, or a ws:// or wss:// URL."`

	target address.Target
}

func (c *doctorCommand) AfterApply() (err error) {
	c.target, err = address.Parse(c.Relay)
	return err
}

func (c *doctorCommand) Run() error {
	ctx, stop := untilSignal()
	defer stop()
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails

	config := doctor.Config{Room: doctor.OwnRoom(), Random: rand.NewChaCha8(seed), Out: os.Stdout}
	if url := c.target.URL; url != "" {
		handshakes, cancel := context.WithTimeout(ctx, doctor.TimeLimit)
		defer cancel()
		network := ws.NewNetwork(handshakes, url, doctor.WebSocketRelay)
		defer network.Close()
		config.Network, config.Connect = network, func(ctx context.Context) error {
			_, _, err := ws.Check(ctx, url)
			return err
		}
	} else {
		network := udp.NewNetwork()
		defer network.Close()
		config.Network, config.Resolve, config.Bounce = network, c.target.Resolve, doctor.BounceUDP
	}
	findings, err := doctor.Examine(ctx, config)
	if err == nil && !findings.CanPlay() {
		return errors.New("the relay did not pass every check")
	}
	return err
}
