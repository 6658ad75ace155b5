package clientsteps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
)

// This file has the player's hands in features/menu. What she sees is in menu_shown.go.

// menu is what the steps remember of the Co-op tab.
type menu struct {
	page   adapter.Page // as last seen
	status string       // as the player read it
}

// rowKinds has the rows by the features' words for them. Remove is on the row of the first other player.
var rowKinds = map[string]adapter.Row{
	"Accept": {Kind: "offer"}, "Remove": {Kind: "player"}, "Reset": {Kind: "reset"}, "Leave": {Kind: "leave"},
	"Make": {Kind: "make"}, "Join": {Kind: "join"}, "Secret": {Kind: "secret"}, "Copy": {Kind: "copy"},
	"own": {Kind: "self"}, "rupees": {Kind: "rule", Category: "rupees"},
}

const guarded = `(Accept|Remove|Reset|Leave)`

var spellings = map[string]func(grouped string) string{
	"in lower case without dashes": func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "-", "")) },
	"with a line end":              func(s string) string { return s + "\r\n" },
	"without its last character":   func(s string) string { return s[:len(s)-1] },
}

func (w *world) defineMenu(sc *godog.ScenarioContext) {
	steps.Define(sc, `the game is set to have no relay`, func() { w.settings.Relay = "" })
	steps.Define(sc, `the focus is on the `+oneOf(rowKinds)+` row`, func(row string) error { return w.focusOn(rowKinds[row]) })
	steps.Define(sc, `the player (?:confirms|has confirmed) the `+oneOf(rowKinds)+` row`, func(row string) error { return w.confirm(rowKinds[row]) })
	steps.Define(sc, `the player confirms `+name+`'s row`, func(name string) error {
		return w.confirm(adapter.Row{Kind: "player", Member: int(w.member(name).Seat.Member)})
	})
	steps.Define(sc, `the player (?:opens|has opened) the `+guarded+` window`, func(action string) error {
		return w.openWindow(rowKinds[action], action)
	})
	steps.Define(sc, `the player opens the Remove window of `+name+`'s takings`, func(name string) error {
		return w.openWindow(adapter.Row{Kind: "spender", Key: w.member(name).ID().String()}, "Remove")
	})

	steps.Define(sc, `the player (?:presses|has pressed) `+quoted, w.pressAll)
	steps.Define(sc, `the player presses `+quoted+` as soon as the window has changed`, func(buttons string) error {
		read := *w.page.Window
		changed := func(p adapter.Page) bool { return p.Window == nil || p.Window.Text != read.Text }
		return inTurn(func() error { return w.sees("the new offer", changed) }, func() error { return w.pressAll(buttons) })
	})
	steps.Define(sc, `the player (types|pastes) `+quoted, func(how, text string) error { return w.enterText(how, steps.ParseText(text)) })
	steps.Define(sc, `the player (types|pastes) the secret `+oneOf(spellings), func(how, spelling string) error {
		return w.enterText(how, spellings[spelling](w.Secret.RevealGrouped()))
	})

	steps.Define(sc, name+` leaves, and `+name+` gets (?:his|her) number`, func(name, heir string) {
		w.member(heir).Seat.Member = w.member(name).Seat.Member
		w.leave(w.member(name))
		w.List(w.member(heir))
	})
}

// useMenu sends one input, or none, and notes the page that follows.
func (w *world) useMenu(c adapter.Command) error {
	c.Do = adapter.Menu
	reply, err := w.Try(c)
	switch {
	case err != nil:
		return err
	case !reply.OK || reply.Menu == nil:
		return wrong("a reply with the menu", "none: %q", reply.Error)
	}
	w.page = *reply.Menu
	return nil
}

func (w *world) press(button adapter.Button) error { return w.useMenu(adapter.Command{Press: button}) }

func (w *world) pressAll(buttons string) error {
	for _, button := range steps.Split(buttons) {
		if err := w.press(adapter.Button(button)); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) enterText(how, text string) error {
	if how == "pastes" {
		return w.useMenu(adapter.Command{Paste: text})
	}
	return w.useMenu(adapter.Command{Type: text})
}

// place returns where the first row is that has all that want has, or -1.
func place(p adapter.Page, want adapter.Row) int {
	return slices.IndexFunc(p.Rows, func(r adapter.Row) bool {
		return r.Kind == want.Kind && r.Category == want.Category &&
			(want.Member == 0 || r.Member == want.Member) && (want.Key == "" || r.Key == want.Key)
	})
}

func focus(p adapter.Page) int {
	return slices.IndexFunc(p.Rows, func(r adapter.Row) bool { return r.Focused })
}

// focusOn closes any window, and walks to a row with Up and Down.
func (w *world) focusOn(row adapter.Row) error {
	expected := fmt.Sprintf("a row %q", strings.TrimSpace(row.Kind+" "+row.Category))
	err := w.sees(expected, func(p adapter.Page) bool { return place(p, row) >= 0 })
	for tries := 2 * len(w.page.Rows); err == nil; tries-- {
		switch at, to := focus(w.page), place(w.page, row); {
		case tries == 0 || to < 0:
			return unsure("Up and Down to reach "+expected, "%s", describePage(w.page))
		case w.page.Window != nil:
			err = w.press(adapter.Cancel)
		case at < to:
			err = w.press(adapter.Down)
		case at > to:
			err = w.press(adapter.Up)
		default:
			return nil
		}
	}
	return err
}

func (w *world) confirm(row adapter.Row) error {
	return inTurn(func() error { return w.focusOn(row) }, func() error { return w.press(adapter.Confirm) })
}

func (w *world) openWindow(row adapter.Row, action string) error {
	return inTurn(func() error { return w.confirm(row) }, func() error { return w.windowIsOpen(action) })
}
