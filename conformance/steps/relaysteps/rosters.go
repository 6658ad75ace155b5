package relaysteps

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

// rosterPatience reaches past the periodic roster, so that a relay that sends none at a change fails only that rule.
const rosterPatience = 6 * time.Second

func (w *world) defineRosters(sc *godog.ScenarioContext) {
	steps.Define(sc, `the roster lists `+names, func(list string) error { return w.rosterLists(w.players(list)) })
	steps.Define(sc, `the roster lists all ([1-8]) players`, func(count int) error { return w.rosterLists(w.cast[:count]) })
	steps.Define(sc, name+`'s JOINED lists `+names, w.joinedLists)
	steps.Define(sc, `the roster reads (\d \w+(?:, \d \w+)*)`, w.rosterReads)
	steps.Define(sc, `the roster shows `+name+` as "(.*)"`, w.rosterShows)
	steps.Define(sc, `the roster marks `+name+` as the maker, and nobody else`, func(who string) error {
		return w.rosterMarks(wire.Maker, "the maker", w.player(who))
	})
	steps.Define(sc, `the roster marks nobody as the maker`, func() error { return w.rosterMarks(wire.Maker, "the maker") })
	steps.Define(sc, `the roster marks nobody as away`, func() error { return w.rosterMarks(wire.Away, "away") })
	steps.Define(sc, `everyone is still in the room`, w.everyoneStays)
	steps.Define(sc, name+` is out of the room`, w.isOut)
	steps.Define(sc, `nobody else is sent `+name+`'s client id, token or IP address`, w.keptPrivate)
}

// seats is the roster that these players' JOINEDs and CONNECTs call for, without marks.
func seats(players []*peer.Player) wire.Roster {
	var roster wire.Roster
	for _, p := range players {
		roster = append(roster, wire.Entry{Member: p.Seat.Member, Session: p.Seat.Session, Name: p.Seat.Request.Name})
	}
	return roster
}

// lists reports whether the roster has these players' numbers and sessions, in any order, and no others.
func lists(roster wire.Roster, players []*peer.Player) bool {
	return len(roster) == len(players) && !slices.ContainsFunc(players, func(p *peer.Player) bool {
		entry, listed := roster.Find(p.Seat.Member)
		return !listed || entry.Session != p.Seat.Session
	})
}

func listsByName(roster wire.Roster, players []*peer.Player) bool {
	return lists(roster, players) && !slices.ContainsFunc(players, func(p *peer.Player) bool {
		entry, _ := roster.Find(p.Seat.Member)
		return entry.Name != p.Seat.Request.Name
	})
}

// viewers are those whose roster of the room counts.
func (w *world) viewers() []*peer.Player {
	return steps.Filter(w.membersOf(w.room), func(p *peer.Player) bool { return !p.Silent() })
}

// awaitRoster waits until every viewer's latest roster is as expected.
func (w *world) awaitRoster(expected string, holds func(wire.Roster) bool) error {
	viewers := w.viewers()
	if len(viewers) == 0 {
		return fmt.Errorf("nobody is in the room to see %s", expected)
	}
	behind := func() int {
		return slices.IndexFunc(viewers, func(p *peer.Player) bool { return !holds(p.Roster) })
	}
	if w.Wait(func() bool { return behind() < 0 }, rosterPatience+w.RoundTrip) || behind() < 0 {
		return nil
	}
	p := viewers[behind()]
	came := fmt.Sprintf("%s, which is still %s's latest after %v", trace.Roster(p.Roster), p.Name, rosterPatience)
	if flawed := w.lastFlawed(p); flawed != nil {
		came += "; and " + flawed.String()
	}
	return w.Missing(expected, came)
}

func (w *world) rosterLists(players []*peer.Player) error {
	return w.awaitRoster("the roster "+trace.Roster(seats(players)), func(r wire.Roster) bool { return listsByName(r, players) })
}

func (w *world) joinedLists(who, list string) error {
	if a, players := w.lastAttempt(who), w.players(list); !listsByName(a.Answer.Roster, players) {
		return mismatch("a JOINED with the roster "+trace.Roster(seats(players)), "%s", a.Answer)
	}
	return nil
}

func (w *world) rosterReads(entries string) error {
	return w.awaitRoster("a roster that reads "+entries, func(r wire.Roster) bool {
		return slices.EqualFunc(r, steps.Split(entries), func(e wire.Entry, want string) bool {
			return fmt.Sprintf("%d %s", e.Member, e.Name) == want
		})
	})
}

func (w *world) rosterShows(who, shown string) error {
	seat := w.player(who).Seat
	err := w.awaitRoster("a roster that lists "+who, func(r wire.Roster) bool {
		entry, _ := r.Find(seat.Member)
		return entry.Session == seat.Session
	})
	for _, p := range w.viewers() {
		if entry, _ := p.Roster.Find(seat.Member); err == nil && entry.Name != shown {
			return mismatch(fmt.Sprintf("the name %+q", shown), "%+q, in %s's roster", entry.Name, p.Name)
		}
	}
	return err
}

func (w *world) rosterMarks(mark wire.Marks, meaning string, marked ...*peer.Player) error {
	members := w.membersOf(w.room)
	expected := fmt.Sprintf("a roster of %s that marks %s as %s", join(members), join(marked), meaning)
	return w.awaitRoster(expected, func(r wire.Roster) bool {
		return lists(r, members) && lists(steps.Filter(r, func(e wire.Entry) bool { return e.Marks.Has(mark) }), marked)
	})
}

// everyoneStays needs no new roster: each member's PING is answered, and no roster that did come says otherwise.
func (w *world) everyoneStays() error {
	w.Linger()
	if err := w.rosterUnchanged(); err != nil {
		return err
	}
	if err := w.settle(); err != nil {
		return err
	}
	return w.rosterUnchanged()
}

func (w *world) rosterUnchanged() error {
	members := w.membersOf(w.room)
	for _, a := range w.recent() {
		if a.Type == wire.TypeRoster && slices.Contains(members, a.To) && !lists(a.To.Roster, members) {
			return unsure("the roster still "+trace.Roster(seats(members)), "%s, to %s", trace.Roster(a.To.Roster), a.To.Name)
		}
	}
	return nil
}

func (w *world) isOut(who string) error {
	w.player(who).Gone()
	if err := w.pingIgnored(who); err != nil {
		return err
	}
	return w.rosterLists(w.membersOf(w.room))
}

func (w *world) keptPrivate(who string) error {
	if err := w.settle(); err != nil {
		return err
	}
	p := w.player(who)
	ip := p.Address().Addr()
	private := map[string][][]byte{
		"client id":  {binary.LittleEndian.AppendUint64(nil, uint64(p.Client)), binary.BigEndian.AppendUint64(nil, uint64(p.Client))},
		"token":      {p.Seat.Token[:]},
		"IP address": {ip.AsSlice(), []byte(ip.String())},
	}
	for _, a := range w.recent() {
		for what, forms := range private {
			if a.To != p && slices.ContainsFunc(forms, func(form []byte) bool { return bytes.Contains(a.Bytes, form) }) {
				// Random bytes can spell an IPv4 address, once.
				return unsure(fmt.Sprintf("no datagram for %s with %s's %s in it", a.To.Name, who, what), "%s: %x", a.Type, a.Bytes)
			}
		}
	}
	return nil
}
