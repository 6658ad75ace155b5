package main

import (
	"errors"
	"fmt"
	"net/netip"

	"example.com/coopspec/cmd/refclient/internal/screen"
	"example.com/coopspec/cmd/refclient/internal/watch"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/mirror"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/settings"
)

func (s *sitting) mirrorAsSet() error {
	file, err := s.folder.Settings()
	if err != nil {
		return fmt.Errorf("cannot read the settings: %w", err)
	}
	set, complaints := settings.Read(s.environment, file)
	if set.Server == (settings.Server{}) || set.Room.IsZero() {
		err = errors.New("a mirror needs a relay and a secret: run refclient join RELAY SECRET --mirror")
		for _, complaint := range complaints {
			err = errors.Join(err, complaint)
		}
		return err
	}
	if s.environment[settings.KeyName.Variable()] == "" { // the file's name is the player's
		set.Name = ""
	}
	return s.mirror(set)
}

func (s *sitting) mirror(set settings.Settings) error {
	maker, _ := message.ParseFingerprint(s.Maker) // it was checked, if there is one
	relay := func() node.Lookup { return s.bridges.find(set.Server) }
	m, err := mirror.New(mirror.Config{Name: set.Name, Relay: relay, Room: set.Room, Maker: maker, Profile: s.folder, Log: s.log})
	if err != nil {
		return err
	}
	if _, err := m.Attach(s.network, netip.AddrPortFrom(s.local, set.Port)); err != nil {
		return socketFault(err)
	}
	if s.Headless {
		if s.runUntil(m.Exited); m.Exited() {
			return fmt.Errorf("the mirror has stopped: %s", m.View().Ended)
		}
	} else {
		w := watch.New(m)
		err = new(screen.Screen).Run(s.ctx, screen.Config{Network: s.network, Tab: menu.New(w), World: w, Watching: true})
	}
	m.Exit()
	s.sayGoodbye(m.Exited)
	return err
}
