package clientsteps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// topics has what a window can say, in the features' words and the adapter's.
var topics = map[string]string{
	"that the save is copied first":              "save-copied",
	"to keep a save to go back to":               "keep-save",
	"that accepting covers only one's own game":  "own-game-only",
	"to compare the keys":                        "compare-keys",
	"that a member is not identified":            "unidentified",
	"that a key was accepted under another name": "renamed",
	"that it is refused":                         "refusal",
}

func (w *world) defineWindows(sc *godog.ScenarioContext) {
	steps.Define(sc, `the `+guarded+` window is open`, w.windowIsOpen)
	steps.Define(sc, `no window is open`, func() error {
		w.Pass(frameTime)
		return w.sees("no window", func(p adapter.Page) bool { return p.Window == nil })
	})
	steps.Define(sc, `the focus is on the (safe|acting) button`, func(button string) error {
		return w.seesAtOnce("the focus on the "+button+" button", inWindow(func(v adapter.Window) bool { return v.Acting == (button == "acting") }))
	})
	steps.Define(sc, `the focus is not on an acting button`, func() error {
		w.Pass(frameTime)
		return w.seesAtOnce("the focus on the safe button, or no window", isSafe)
	})
	steps.Define(sc, `none of `+quoted+` moves the focus to the acting button`, func(buttons string) error {
		return w.afterEach(buttons, "the focus to stay on the safe button", isSafe)
	})
	steps.Define(sc, `the acting button is greyed`, func() error {
		return w.sees("a greyed acting button", inWindow(func(v adapter.Window) bool { return v.Greyed }))
	})
	steps.Define(sc, `the window says `+oneOf(topics), func(topic string) error {
		return w.sees("a window that says "+topic, inWindow(func(v adapter.Window) bool { return slices.Contains(v.Says, topics[topic]) }))
	})
	steps.Define(sc, `the window shows `+quoted, w.windowShows)
	steps.Define(sc, `the window shows `+name+`'s key`, func(name string) error { return w.windowShows(w.member(name).ID().String()) })
	steps.Define(sc, `the field holds `+quoted, func(text string) error {
		return w.sees(fmt.Sprintf("a field with %q", text), inWindow(func(v adapter.Window) bool { return v.Text == text }))
	})

	steps.Define(sc, `the room is accepted`, func() error { return w.shows("the room to be accepted", isAccepted) })
	steps.Define(sc, `the room is not accepted`, w.notAccepted)
	steps.Define(sc, `nothing is accepted, removed, reset or left`, func() error { return inTurn(w.notAccepted, w.notLeft, w.noRemedy) })
	steps.Define(sc, `the game's own charter does not remove `+name, func(name string) error {
		return w.stillSigns("does not remove "+name, func(c message.Charter) bool { return !slices.Contains(c.Removed, w.member(name).ID()) })
	})
}

func (w *world) definePage(sc *godog.ScenarioContext) {
	steps.Define(sc, `the menu (shows|hides) the secret`, func(does string) error {
		return w.seesAtOnce("a menu that "+does+" the secret", func(p adapter.Page) bool {
			return w.holdsSecret(fmt.Sprint(p.Rows, p.Status, p.Notes, p.Window)) == (does == "shows")
		})
	})
	steps.Define(sc, `the log has not held the secret`, func() error {
		if w.Pass(readTime); w.holdsSecret(w.Driver.Log()) {
			return wrong("a log without the secret", "one with it")
		}
		return nil
	})
	steps.Define(sc, `the menu has no `+oneOf(rowKinds)+` row`, func(row string) error {
		return w.seesAtOnce("no "+row+" row", func(p adapter.Page) bool { return place(p, rowKinds[row]) < 0 })
	})
	steps.Define(sc, `none of `+quoted+` changes that row`, func(buttons string) error {
		row := w.page.Rows[focus(w.page)]
		return w.afterEach(buttons, fmt.Sprintf("the row %q", row.Text), func(p adapter.Page) bool { return slices.Contains(p.Rows, row) })
	})
	steps.Define(sc, `the player has read the status line`, func() error {
		err := w.useMenu(adapter.Command{})
		w.status = w.page.Status
		return err
	})
	steps.Define(sc, `the menu is outside a room, with another status than at first`, func() error {
		return w.sees(fmt.Sprintf("the screen outside a room, with another status than %q", w.status), func(p adapter.Page) bool {
			return p.Screen == "outside" && p.Status != "" && p.Status != w.status
		})
	})
	steps.Define(sc, `a note names `+name, func(name string) error {
		old := w.page.Notes // one may still tell of that player's coming
		isNew := func(note string) bool { return strings.Contains(note, name) && !slices.Contains(old, note) }
		return w.sees("a new note about "+name, func(p adapter.Page) bool { return slices.ContainsFunc(p.Notes, isNew) })
	})
}

func (w *world) holdsSecret(text string) bool {
	return strings.Contains(strings.ToUpper(strings.ReplaceAll(text, "-", "")), w.Secret.Reveal())
}

func isSafe(p adapter.Page) bool { return p.Window == nil || !p.Window.Acting }

func inWindow(holds func(adapter.Window) bool) func(adapter.Page) bool {
	return func(p adapter.Page) bool { return p.Window != nil && holds(*p.Window) }
}

// sees waits until the menu is as expected.
func (w *world) sees(expected string, holds func(adapter.Page) bool) error {
	done, err := w.poll(actTime, func() (bool, error) {
		err := w.useMenu(adapter.Command{})
		return holds(w.page), err
	})
	if !done && err == nil {
		return unsure(expected, "%s", describePage(w.page))
	}
	return err
}

// seesAtOnce is for what must not take a moment to be so.
func (w *world) seesAtOnce(expected string, holds func(adapter.Page) bool) error {
	err := w.useMenu(adapter.Command{})
	if err == nil && !holds(w.page) {
		return wrong(expected, "%s", describePage(w.page))
	}
	return err
}

func (w *world) afterEach(buttons, expected string, holds func(adapter.Page) bool) error {
	for _, button := range steps.Split(buttons) {
		if err := inTurn(func() error { return w.pressAll(button) }, func() error { return w.seesAtOnce(expected+" after "+button, holds) }); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) windowIsOpen(action string) error {
	return w.sees("the "+action+" window", inWindow(func(v adapter.Window) bool { return v.Kind == strings.ToLower(action) }))
}

func (w *world) windowShows(text string) error {
	return w.sees(fmt.Sprintf("a window with %q", text), inWindow(func(v adapter.Window) bool { return strings.Contains(v.Text, text) }))
}

// describePage leaves out the rows' texts, since one may be the secret.
func describePage(p adapter.Page) string {
	if v := p.Window; v != nil {
		return fmt.Sprintf("the window %q, which says %q, with the focus on the %s button", v.Kind, v.Says, map[bool]string{false: "safe", true: "acting"}[v.Acting])
	}
	var kinds []string
	for _, row := range p.Rows {
		kinds = append(kinds, row.Kind)
	}
	return fmt.Sprintf("the screen %q with no window, the rows %q, the status %q and the notes %q", p.Screen, kinds, p.Status, p.Notes)
}

func (w *world) notAccepted() error {
	w.Pass(readTime)
	reply, err := w.Try(adapter.Command{Do: adapter.Offer})
	if err == nil && reply.Offer != nil && isAccepted(*reply.Offer) {
		return wrong("a room that is not accepted", "an accepted one")
	}
	return err
}

// notLeft also rules out a removal through the relay.
func (w *world) notLeft() error {
	if sent := steps.Filter(w.Heard, func(h *scripted.Heard) bool { return h.Type == wire.TypeLeave || isKick(h) }); len(sent) > 0 {
		return wrong("no LEAVE and no KICK", "%s", sent[0])
	}
	return nil
}

func (w *world) noRemedy() error {
	err := w.Look()
	if c := w.Carried(); err == nil && (len(c.Removed) > 0 || w.resets() > 0) {
		return wrong("a charter with no removal and no reset", "%s, with the pools' epoch %d", w.DescribeCarried(), c.PoolsEpoch)
	}
	return err
}
