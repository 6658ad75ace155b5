package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/term"

	"example.com/coopspec/cmd/refclient/internal/screen"
	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/settings"
)

// logName is the file in the profile that has the log while the screen is open.
const logName = "refclient.log"

type playCommand struct{ flags }

func (c *playCommand) Validate() error { return c.check() }

func (c *playCommand) Run() error { return run(c.flags, func(*sitting) error { return nil }) }

// sitting is one run of the program with a profile.
type sitting struct {
	flags
	ctx         context.Context
	network     *udp.Network
	folder      *profile.Folder
	environment map[string]string
	log         io.Writer
	bridges     *bridges

	local  netip.Addr // of the player's socket; zero for every one
	hosted []string   // the addresses of the relay in this program
	// onPage, if set, is shown the tab's pages until it returns true.
	onPage func(*menu.Tab, menu.Page) bool
}

// run opens the profile, has the command prepare the sitting, and plays or mirrors.
func run(f flags, prepare func(*sitting) error) (err error) {
	s := &sitting{flags: f, environment: f.over(os.Environ()), log: os.Stderr, network: udp.NewNetwork()}
	defer s.network.Close()
	var hangUp []os.Signal
	if !f.Headless {
		if err := needTerminal(); err != nil {
			return fmt.Errorf("%w; without one, run refclient --headless --profile DIR", err)
		}
		hangUp = append(hangUp, syscall.SIGHUP)
		s.setUnlessSet(settings.KeyCoop, "1")
	}
	ctx, stop := untilSignal(hangUp...)
	defer stop()
	if s.Profile, err = profilePath(f.Profile); err != nil {
		return err
	}
	if s.folder, err = profile.Open(s.Profile); errors.Is(err, profile.ErrInUse) {
		return fmt.Errorf("%w with --profile", err)
	} else if err != nil {
		return err
	}
	defer s.folder.Close()
	if !f.Headless {
		log, err := os.Create(filepath.Join(s.Profile, logName))
		if err != nil {
			return err
		}
		defer func() { _ = log.Close() }()
		s.log = log
	}
	s.ctx, s.bridges = ctx, newBridges(s.log)
	defer s.bridges.close()
	switch err := prepare(s); {
	case err != nil:
		return err
	case f.Mirror:
		return s.mirrorAsSet()
	}
	return s.play()
}

func needTerminal() error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("the screen needs a terminal")
	}
	return nil
}

func profilePath(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the profile (%w): give one with --profile", err)
	}
	return filepath.Join(folder, "refclient"), nil
}

func (s *sitting) set(key settings.Key, text string) { s.environment[key.Variable()] = text }

func (s *sitting) setUnlessSet(key settings.Key, text string) {
	s.set(key, cmp.Or(s.environment[key.Variable()], text))
}

func (s *sitting) play() (err error) {
	var shown screen.Screen
	config := game.Config{Environment: s.environment, Profile: s.folder, Log: s.log, Table: game.BuiltinTable(), Find: s.bridges.find}
	if s.Table != "" {
		if config.Table, err = game.ReadTable(s.Table); err != nil {
			return err
		}
	}
	if !s.Headless {
		config.Observe = shown.Observe
	}
	g, err := game.New(config)
	if err != nil {
		return err
	}
	if err := g.Attach(s.network, s.local); err != nil {
		return socketFault(err)
	}
	if s.Headless {
		s.runUntil(g.Exited)
	} else {
		g.Tab().Host(s.hosted)
		err = shown.Run(s.ctx, screen.Config{Network: s.network, Tab: g.Tab(), World: screen.Playing(g, config.Table), Guide: s.guide(g.Tab())})
	}
	last := g.Facts()
	err = errors.Join(err, g.Exit())
	s.sayGoodbye(g.Exited)
	if err != nil || !shown.WantsMirror {
		return err
	}
	relay, _ := settings.ParseServer(last.Relay) // the game was on it
	return s.mirror(settings.Settings{Server: relay, Room: last.Secret})
}

func (s *sitting) guide(tab *menu.Tab) func(menu.Page) string {
	if s.onPage == nil {
		return nil
	}
	done := false
	return func(page menu.Page) string {
		done = done || s.onPage(tab, page)
		return ""
	}
}

func socketFault(err error) error {
	return fmt.Errorf("cannot open the socket: %w; give coop_port a free port, or 0 for any", err)
}

func (s *sitting) runUntil(done func() bool) {
	for s.ctx.Err() == nil && !s.network.RunUntil(s.ctx, done, time.Hour) { //nolint:revive // the network does the work
	}
}

func (s *sitting) sayGoodbye(said func() bool) {
	s.network.RunUntil(context.Background(), said, game.Goodbye)
}
