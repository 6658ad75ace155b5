package clientsteps

import (
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
)

func (w *world) defineStarting(sc *godog.ScenarioContext) {
	steps.Define(sc, `the game is set to (create|join) the room`, func(intent string) { w.settings.Auto = adapter.Capability(intent) })
	steps.Define(sc, `the game is set to wait for its player`, func() { w.settings.Auto = "" })
	steps.Define(sc, `the game is set to the name `+quoted, func(name string) { w.settings.Name = name })
	steps.Define(sc, `the game is set to have co-op off`, func() { w.settings.Off = true })
	steps.Define(sc, `the game is set to have no random source`, func() error {
		w.settings.NoRandom = true
		return w.Need(adapter.NoRandom)
	})
	steps.Define(sc, `the game is set to the rules `+quoted, func(rules string) error {
		modes, err := parseRules(rules)
		w.settings.Rules = adapter.RulesOf(modes)
		return err
	})
	steps.Define(sc, `the game is started(?: again)?`, w.start)
	steps.Define(sc, `the game is started again, and admitted`, w.restart)
	steps.Define(sc, `the game is started twice without a secret`, func() error { return inTurn(w.startWithoutSecret, w.startWithoutSecret) })
	steps.Define(sc, `it has asked for two different rooms`, func() error {
		if w.rooms[0] == w.rooms[1] {
			return wrong("two locators", "%x twice", w.rooms[0])
		}
		return nil
	})
	steps.Define(sc, `nothing comes from it`, w.nothingComes)
	steps.Define(sc, `the game is asking for a place`, w.asking)
	steps.Define(sc, `the game is in a room`, w.enter)
	steps.Define(sc, `the game (?:is in|joins) a room with `+names, w.room)
	steps.Define(sc, `the game has accepted `+names, w.acceptedRoom)
}

// parseRules reads rules such as "progress own, keys own". The others are the default ones.
func parseRules(text string) (message.Modes, error) {
	return adapter.ParseRules(text).Over(message.DefaultModes())
}

func (w *world) start() error {
	// A game's first reading of its ini file acts on nothing, and an empty file is no reading.
	if w.scenario.Needs(catalog.Ini, catalog.Decides) && w.Driver.Can(adapter.Ini) && !w.wroteIni {
		if err := w.writeIni("[coop]"); err != nil {
			return err
		}
	}
	if err := w.Start(w.settings); err != nil {
		return err
	}
	if w.before.heard = len(w.Heard); w.settings.Off || w.settings.NoRandom || w.settings.Auto == "" {
		return nil
	}
	began := w.Now()
	defer func() { w.startTook = w.Now().Sub(began) }()
	return w.AwaitFirstAttempt()
}

func (w *world) restart() error { return inTurn(w.start, w.Enter, w.awaitSync) }

func (w *world) startWithoutSecret() error {
	w.settings.Secret = ""
	if err := w.Start(w.settings); err != nil {
		return err
	}
	if !w.Wait(func() bool { return len(w.Game.Strangers) > 0 }, w.StartTime) {
		return w.Missing("a CONNECT for a new room")
	}
	w.rooms = append(w.rooms, w.Game.Strangers[0])
	return nil
}

// nothingComes waits much longer than the same game took to ask for a place before.
func (w *world) nothingComes() error {
	limit := 2*w.startTook + seconds(3)
	if h := w.AwaitSince(w.before.heard, func(*scripted.Heard) bool { return true }, limit); h != nil {
		return wrong("no datagram", "%s", h)
	}
	return nil
}

func (w *world) asking() error {
	switch {
	case !w.Started():
		return w.start()
	case w.AwaitAsking(0):
		return nil
	default:
		return w.Unseat()
	}
}

// enter gets the game into a room with whoever is listed.
func (w *world) enter() error {
	if !w.Started() {
		if err := w.start(); err != nil {
			return err
		}
	}
	w.SendRoster()
	return w.Enter()
}

func (w *world) awaitSync() error {
	if w.scenario.Needs(catalog.Save) {
		return w.AwaitPlay()
	}
	return w.AwaitDigest()
}

// room gets the game into a room whose members it has identified, under Mira's charter.
func (w *world) room(list string) error {
	members := w.members(list)
	if !w.Started() { // so that the maker has the first number
		w.List(members[0])
	}
	return inTurn(w.enter, w.awaitSync, func() error { return w.come(members...) })
}

// acceptedRoom is a room in which the game takes every member's flags.
func (w *world) acceptedRoom(list string) error {
	w.settings.AcceptAlways = true
	if err := w.room(list); err != nil {
		return err
	}
	if members := w.members(list); len(members) > 0 {
		return w.takesFlagsFrom(members[len(members)-1])
	}
	return fmt.Errorf("%q names nobody", list)
}
