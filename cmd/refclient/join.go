package main

import (
	"errors"
	"fmt"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
)

type joinCommand struct {
	Relay  string `arg:"" help:"The relay, as HOST, HOST:PORT, or a ws:// or wss:// URL."`
	Secret string `arg:"" optional:"" help:"The room's secret. Other users of this machine can see it here; without it, the screen asks."`
	flags
}

func (c *joinCommand) Validate() error {
	if _, err := settings.ParseServer(c.Relay); err != nil && c.Relay != "" {
		return fmt.Errorf("the relay comes first, and %w", err)
	}
	if _, err := secret.Parse(c.Secret); err != nil && c.Secret != "" {
		return err
	}
	return c.check()
}

func (c *joinCommand) Run() error {
	return run(c.flags, func(s *sitting) error {
		s.set(settings.KeyCoop, "1")
		s.set(settings.KeyServer, c.Relay)
		if c.Secret != "" {
			s.set(settings.KeyRoom, c.Secret)
		}
		switch {
		case s.environment[settings.KeyRoom.Variable()] != "":
			s.set(settings.KeyAuto, string(settings.AutoJoin))
		case s.Headless:
			return errors.New("the secret is missing: give it after the relay, or in " + settings.KeyRoom.Variable())
		default:
			s.set(settings.KeyAuto, string(settings.AutoOff))
			s.onPage = func(tab *menu.Tab, _ menu.Page) bool {
				tab.AskSecret()
				return true
			}
		}
		return nil
	})
}
