package main

import (
	cryptorand "crypto/rand"
	"errors"
	"math/rand/v2"
	"os"

	"example.com/coopspec/cmd/refclient/internal/doctor"
	"example.com/coopspec/reference/node/address"
	"example.com/coopspec/reference/node/udp"
)

type doctorCommand struct {
	Relay string `arg:"" help:"The relay, as HOST, HOST:PORT or [IPV6]:PORT."`

	target address.Target
}

func (c *doctorCommand) AfterApply() (err error) {
	c.target, err = address.Parse(c.Relay)
	return err
}

func (c *doctorCommand) Run() error {
	ctx, stop := untilSignal()
	defer stop()
	network := udp.NewNetwork()
	defer network.Close()
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails

	findings, err := doctor.Examine(ctx, doctor.Config{
		Network: network, Resolve: c.target.Resolve, Bounce: doctor.BounceUDP,
		Room: doctor.OwnRoom(), Random: rand.NewChaCha8(seed), Out: os.Stdout,
	})
	if err == nil && !findings.CanPlay() {
		return errors.New("the relay did not pass every check")
	}
	return err
}
