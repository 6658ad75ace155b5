package relaysteps

import (
	"fmt"
	"slices"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// How far a roster may be from its time. features/relay states these to the reader.
const (
	atOnce       = 100 * time.Millisecond
	repeatEarly  = 100 * time.Millisecond
	repeatLate   = 600 * time.Millisecond
	periodicLate = time.Second
)

func (w *world) defineRosterTiming(sc *godog.ScenarioContext) {
	steps.Define(sc, `each member gets the new roster at once`, w.rosterAtOnce)
	steps.Define(sc, `each member gets the new roster again after `+duration+` and after `+duration, w.rosterRepeats)
	steps.Define(sc, `each member has had the roster at least every `+duration, w.rosterPeriodic)
	steps.Define(sc, `each of the others has had the roster without `+name+` `+number+` times`, w.rosterWithout)
	steps.Define(sc, `each ROSTER's sequence is 1 to `+number+` ahead of the last`, w.sequencesRise)
}

// rosterTimes returns when p got the present roster in datagrams of these types, counted from a moment.
func (w *world) rosterTimes(p *peer.Player, from node.Time, kinds ...wire.Type) []time.Duration {
	var times []time.Duration
	for _, a := range w.recent() {
		if a.To == p && a.Flaw == "" && slices.Contains(kinds, a.Type) && lists(a.Roster, w.membersOf(w.room)) {
			times = append(times, a.At.Sub(from).Round(time.Millisecond))
		}
	}
	return times
}

// rosterAtOnce measures by a PING, so a relay that is slow at everything is not blamed.
func (w *world) rosterAtOnce() error {
	w.Pass(w.changedAt.Add(atOnce).Sub(w.Now()))
	if err := w.pingAll(w.viewers()); err != nil {
		return err
	}
	w.Pass(atOnce / 2)
	for _, p := range w.viewers() {
		if len(w.rosterTimes(p, w.changedAt, wire.TypeRoster, wire.TypeJoined)) == 0 {
			return w.missing(p, fmt.Sprintf("the new roster for %s, before the PONG for a PING sent %v after the change", p.Name, atOnce))
		}
	}
	return nil
}

func (w *world) rosterRepeats(first, second string) error {
	repeats := []time.Duration{parseDuration(first), parseDuration(second)}
	late := repeatLate + w.RoundTrip
	w.Pass(w.changedAt.Add(repeats[1] + late).Sub(w.Now()))
	for _, p := range w.viewers() {
		times := w.rosterTimes(p, w.changedAt, wire.TypeRoster)
		unused := times
		for _, due := range repeats {
			i := slices.IndexFunc(unused, func(t time.Duration) bool { return t >= due-repeatEarly && t <= due+late })
			if i < 0 {
				expected := fmt.Sprintf("a ROSTER for %s %v after the change and another %v after it", p.Name, repeats[0], repeats[1])
				return w.Missing(expected, fmt.Sprintf("ROSTERs after %v", times))
			}
			unused = unused[i+1:]
		}
	}
	return nil
}

func (w *world) rosterWithout(who string, least int) error {
	w.player(who).Gone()
	for _, p := range w.viewers() {
		if times := w.rosterTimes(p, w.sinceTime, wire.TypeRoster); len(times) < least {
			return w.Missing(fmt.Sprintf("%d ROSTERs for %s without %s", least, p.Name, who), fmt.Sprintf("such ROSTERs after %v", times))
		}
	}
	return nil
}

func (w *world) rosterPeriodic(interval string) error {
	for _, p := range w.viewers() {
		times := w.rosterTimes(p, w.sinceTime, wire.TypeRoster)
		edges := slices.Concat([]time.Duration{0}, times, []time.Duration{w.Now().Sub(w.sinceTime)})
		for i := range edges[1:] {
			if edges[i+1]-edges[i] > parseDuration(interval)+periodicLate {
				return w.Missing(fmt.Sprintf("a ROSTER for %s every %s", p.Name, interval), fmt.Sprintf("ROSTERs after %v", times))
			}
		}
	}
	return nil
}

func (w *world) sequencesRise(most int) error {
	if err := w.rosterLists(w.membersOf(w.room)); err != nil {
		return err
	}
	last := map[*peer.Player]*peer.Arrival{}
	for _, a := range w.Inbox {
		if a.Flaw != "" || a.Type != wire.TypeRoster && a.Type != wire.TypeJoined {
			continue
		}
		if before := last[a.To]; before != nil && a.Type == wire.TypeRoster {
			if lead := a.Sequence - before.Sequence; lead == 0 || lead > wire.Sequence(most) {
				expected := fmt.Sprintf("a sequence 1 to %d ahead of %d, that of %s's last %s", most, before.Sequence, a.To.Name, before.Type)
				return unsure(expected, "%s", a)
			}
		}
		last[a.To] = a
	}
	return nil
}
