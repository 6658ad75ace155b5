package relaysteps

import (
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// untilDropped is how long to watch a silent member: a little over the relay's 15 s.
const untilDropped = 17 * time.Second

func (w *world) defineTime(sc *godog.ScenarioContext) {
	steps.Define(sc, duration+` (?:pass|passes|have passed)`, w.timePasses)
	steps.Define(sc, name+` (?:falls|has fallen) silent`, func(who string) error { return w.fallSilent(w.players(who)) })
	steps.Define(sc, `everyone falls silent`, func() error { return w.fallSilent(w.speakers()) })
	steps.Define(sc, name+` (?:is|has been) silent for `+duration, func(who, howLong string) error {
		began := w.Now()
		if err := w.fallSilent(w.players(who)); err != nil {
			return err
		}
		w.Pass(began.Add(parseDuration(howLong)).Sub(w.Now()))
		return nil
	})
	steps.Define(sc, name+` sends nothing for `+duration, func(who, howLong string) { // not even a last PING
		w.player(who).FallSilent()
		w.Pass(parseDuration(howLong))
	})
	steps.Define(sc, `the roster marks `+name+` as away before s?he is dropped`, func(who string) error {
		w.Wait(func() bool { return w.markedAway(w.player(who)) }, untilDropped)
		return w.wasMarkedAway(who)
	})
	steps.Define(sc, `a roster has marked `+name+` as away`, w.wasMarkedAway)
	steps.Define(sc, `no roster has marked anyone as away`, w.nobodyWasAway)
}

// parseDuration reads what the duration pattern has matched, such as "9 min 55 s".
func parseDuration(text string) time.Duration {
	d, _ := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m").Replace(text))
	return d
}

func (w *world) timePasses(howLong string) {
	w.waited += parseDuration(howLong)
	w.Pass(parseDuration(howLong))
}

// fallSilent ends with an answered PING, so that the silence has a known start.
func (w *world) fallSilent(players []*peer.Player) error {
	for _, p := range players {
		p.FallSilent()
	}
	return w.pingAll(players)
}

func (w *world) markedAway(p *peer.Player) bool {
	return slices.ContainsFunc(w.Inbox, func(a *peer.Arrival) bool {
		entry, _ := a.Roster.Find(p.Seat.Member)
		return a.Flaw == "" && entry.Marks.Has(wire.Away)
	})
}

func (w *world) wasMarkedAway(who string) error {
	if !w.markedAway(w.player(who)) {
		return w.Missing("a roster that marks "+who+" as away", "none")
	}
	return nil
}

func (w *world) nobodyWasAway() error {
	for _, p := range w.membersOf(w.room) {
		if w.markedAway(p) {
			return unsure("no roster that marks "+p.Name+" as away", "one")
		}
	}
	return nil
}
