package screen

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/coopspec/reference/menu"
)

// pasteTail is how long after a paste keys are dropped. Pasted text can hold the mark that ends a paste, and the rest
// of it then comes as keys, sooner than any hand's.
const pasteTail = 50 * time.Millisecond

var inputs = map[string]menu.Input{
	"up": menu.Up, "down": menu.Down, "left": menu.Left, "right": menu.Right, "home": menu.First, "end": menu.Last,
	"enter": menu.Confirm, "space": menu.Confirm, "esc": menu.Cancel,
	"backspace": menu.Erase, "ctrl+h": menu.Erase, "ctrl+u": menu.Clear, "q": menu.Quit, "k": menu.Up, "j": menu.Down,
}

var pageKeys = map[string]int{"pgup": -1, "pgdown": 1}

func (s *Screen) key(key tea.KeyPressMsg) tea.Cmd {
	name, input := key.String(), inputs[key.String()]
	switch {
	case time.Since(s.pastedAt) < pasteTail:
		s.pastedAt = time.Now()
	case name == "ctrl+c":
		return tea.Quit
	case s.tooSmall(): // nothing is shown that a key could be meant for
	case s.helping:
		s.helping = false
	case s.page.Field != nil && key.Text != "":
		s.Tab.Type(key.Text)
	case s.page.Window != nil && (input == menu.Up || input == menu.Down):
		s.window += map[menu.Input]int{menu.Up: -1, menu.Down: 1}[input]
	case s.page.Window != nil || s.page.Field != nil:
		return s.press(input)
	case s.game.searching:
		s.game.edit(key.Text, input)
	default:
		return s.paneKey(name, input)
	}
	return nil
}

func (s *Screen) paneKey(name string, input menu.Input) tea.Cmd {
	switch pages := pageKeys[name]; {
	case name == "?" || name == "f1":
		s.helping = true
	case name == "tab" || name == "shift+tab":
		s.switchPane(!s.inGame)
	case name == "/":
		s.switchPane(true)
		s.game.searching = true
	case s.inGame && pages != 0:
		s.game.move(pages * s.height / 2)
	case pages != 0:
		return s.press(map[int]menu.Input{-1: menu.First, 1: menu.Last}[pages])
	case s.inGame && input != menu.Quit:
		if err := s.game.press(input); err != nil {
			s.Tab.Warn(err)
		}
	default:
		return s.press(input)
	}
	return nil
}

func (s *Screen) switchPane(toGame bool) {
	s.inGame = toGame
	s.Tab.Close()
}

func (s *Screen) press(input menu.Input) tea.Cmd {
	if input == "" {
		return nil
	}
	switch effect := s.Tab.Press(s.Network.Now(), input); {
	case effect.Quit || effect.Mirror:
		s.WantsMirror = effect.Mirror
		return tea.Quit
	case effect.Copy != "":
		return tea.SetClipboard(effect.Copy)
	}
	return nil
}

func (s *Screen) paste(text string) {
	s.pastedAt, s.helping = time.Now(), false
	if s.game.searching && s.page.Field == nil {
		s.game.edit(text, "")
	} else {
		s.Tab.Paste(text)
	}
}

func (s *Screen) keyHelp() string {
	switch w := s.page.Window; {
	case s.helping:
		return "any key: back"
	case s.page.Field != nil:
		return "enter OK · esc cancel · ctrl+u clear"
	case w != nil && w.OnActing:
		return "enter " + w.Acting + " · ← back · esc close"
	case w != nil && w.Greyed:
		return "enter " + w.Safe
	case w != nil:
		return "enter " + w.Safe + " · → then enter " + w.Acting
	case s.game.searching:
		return "type to search · enter done · esc show all"
	case s.inGame && s.Watching:
		return "↑↓ move · / search · tab co-op · ? help · q quit"
	case s.inGame:
		return "↑↓ move · enter gain · ← spend · / search · tab co-op · ? help · q quit"
	}
	return "↑↓ move · enter choose · tab game · ? help · q quit"
}

var help = []string{
	"tab          switch between Co-op and the game",
	"↑ ↓  j k     move; also pgup, pgdown, home and end",
	"enter space  choose a row; in the game: open, learn, pick up",
	"← →          change a rule; in the game: spend, pick up",
	"→ then enter in a window: do what it asks. Enter alone never does",
	"esc          close a window, hide the secret, end a search",
	"/            search the game by name or hash",
	"q            quit, after a question if you are in a room",
	"ctrl+c       quit at once",
	"",
	"One of you runs \"refclient host\", and sends the others the command that",
	"it shows. Read your keys out to each other, accept the room, and play.",
	"\"refclient restore\" takes your save back to before a room.",
}
