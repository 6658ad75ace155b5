// Package menu is the Co-op tab as a model with no toolkit in it, as spec/menu.md describes it.
//
// An interface shows the [Page] that [Tab.Draw] returns, and hands each key to [Tab.Press]. An input always refers to
// the page that was drawn last, so draw after each one.
package menu

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
)

// Game is what the tab reads, and all that it can do.
type Game interface {
	Facts() Facts
	Create(secret.Secret) error
	Join(secret.Secret) error
	Leave()
	Accept(progress.OfferNumber) error
	Remove(message.KeyID) error
	Kick(message.Seat) error
	Reset() error
	Change(key settings.Key, text string) error
}

// Facts are the game as it is now.
type Facts struct {
	player.View
	Setup
	Pools     []progress.Pool
	Takings   []progress.Taking
	SaveFault error   // why the save cannot be written
	Mirror    *Mirror // nil for a player
}

// Input is a key, by what it means.
type Input string

// The inputs. Only Right reaches an acting button.
const (
	Up      Input = "up"
	Down    Input = "down"
	Left    Input = "left"
	Right   Input = "right"
	First   Input = "first"
	Last    Input = "last"
	Confirm Input = "confirm"
	Cancel  Input = "cancel"
	Erase   Input = "erase" // the character before the caret
	Clear   Input = "clear" // the whole field
	Quit    Input = "quit"  // the program
)

// Effect is what an input asks of the interface itself.
type Effect struct {
	Copy   string // to the clipboard
	Quit   bool
	Mirror bool // quit, and enter the same room as a mirror
}

// Tab is the state of one menu. It is not safe for concurrent use.
type Tab struct {
	game  Game
	now   node.Time
	facts Facts // as last drawn
	page  Page

	focus  RowID
	window *window
	field  *field

	hosted      []string
	secretShown bool
	warned      bool // an Accept has gone through the window in this start
	news
}

// New returns the tab of a game, which must tell it of each event through [Tab.Notice].
func New(game Game) *Tab { return &Tab{game: game} }

// Host tells the tab that the relay runs in this program, and at which addresses friends may reach it.
func (t *Tab) Host(addresses []string) { t.hosted = addresses }

// Draw returns what to show now.
func (t *Tab) Draw(now node.Time) Page {
	before := t.facts
	t.now, t.facts = now, t.game.Facts()
	screen := screenOf(t.facts)
	rows := t.rows(screen)
	if screen != t.page.Screen || t.facts.Secret != before.Secret {
		t.Close()
		t.focus = restingRow[screen]
	}
	t.followWindow()
	t.page = Page{Screen: screen, Rows: rows, Status: t.status(), Notes: t.freshNotes(), Player: t.facts.PlayerName, Link: t.facts.Link}
	t.followFocus(before)
	t.page.Window, t.page.Field = t.drawWindow(), t.drawField()
	return t.page
}

func screenOf(f Facts) Screen {
	switch {
	case f.State.Seated():
		return InRoom
	case f.State == session.Connecting || f.Mirror != nil:
		return Reaching
	}
	return Outside
}

// restingRow is where a stray confirm does no harm.
var restingRow = map[Screen]RowID{Outside: {Kind: NameRow}, Reaching: {Kind: WaitRow}, InRoom: {Kind: OwnRow}}

// followFocus keeps the focus on its row, and never lets another row slide under it.
func (t *Tab) followFocus(before Facts) {
	if t.focus.Kind == OwnRow && waits(t.facts.Offer) && !waits(before.Offer) {
		t.focus = RowID{Kind: OfferRow}
	}
	if t.focus.Kind == OwnRow && t.facts.Offer.OtherSchema != before.Offer.OtherSchema {
		t.focus = RowID{Kind: MirrorRow}
	}
	if t.find(t.focus) < 0 {
		t.focus = restingRow[t.page.Screen]
	}
	t.page.Focus = t.find(t.focus)
}

func (t *Tab) find(id RowID) int {
	return slices.IndexFunc(t.page.Rows, func(r Row) bool { return r.RowID == id })
}

// Close is for a menu that the player has closed. It closes any window, drops typed text and hides the secret.
// Rule menu.secret.
func (t *Tab) Close() { t.window, t.field, t.secretShown = nil, nil, false }

// Press takes one key.
func (t *Tab) Press(now node.Time, input Input) Effect {
	t.now, t.answer = now, Line{}
	switch {
	case t.page.Rows == nil: // nothing was drawn yet
	case t.field != nil:
		t.pressInField(input)
	case t.window != nil:
		return t.pressInWindow(input)
	default:
		return t.pressOnPage(input)
	}
	return Effect{}
}

func (t *Tab) pressOnPage(input Input) Effect {
	at, last := t.find(t.focus), len(t.page.Rows)-1
	row := t.page.Rows[at]
	if to, moves := map[Input]int{Up: max(at-1, 0), Down: min(at+1, last), First: 0, Last: last}[input]; moves {
		t.focus = t.page.Rows[to].RowID
		return Effect{}
	}
	switch {
	case input == Quit && t.page.Screen != InRoom && t.hosted == nil:
		return Effect{Quit: true}
	case input == Quit:
		t.open(&window{kind: QuitWindow})
	case input == Cancel:
		t.Close()
	case row.Greyed != "":
	case row.Kind == RuleRow:
		t.pressOnRule(row.Category, input)
	case input == Confirm:
		return t.confirm(row)
	}
	return Effect{}
}

// confirm performs no guarded action: those rows only open a window. Rule menu.window-first.
func (t *Tab) confirm(row Row) Effect {
	switch row.Kind {
	case NameRow, RelayRow, JoinRow:
		t.openField(row.Kind)
	case MakeRow:
		t.report(t.game.Create(secret.Secret{}))
	case StopRow:
		if !t.game.Facts().State.Seated() { // or this would leave a room, with no window
			t.game.Leave()
		}
	case OfferRow:
		t.open(&window{kind: AcceptWindow, number: t.facts.Offer.Number})
	case PlayerRow, SpenderRow:
		if row.removable {
			t.open(&window{kind: RemoveWindow, target: row})
		}
	case ResetRow:
		t.open(&window{kind: ResetWindow})
	case LeaveRow:
		t.open(&window{kind: LeaveWindow})
	case MirrorRow:
		t.open(&window{kind: MirrorWindow})
	case InviteRow:
		t.Invite()
	case SecretRow:
		t.secretShown = !t.secretShown
	case CopyRow:
		return t.copyOut(t.facts.Secret.RevealGrouped())
	}
	return Effect{}
}

func (t *Tab) copyOut(text string) Effect {
	t.say(plain("Copied, if your terminal allows it. If not, show it and select it."))
	return Effect{Copy: text}
}

// Warn puts an error into the status line for a while.
func (t *Tab) Warn(err error) { t.say(warning(Refusal, "%v", err)) }

func (t *Tab) report(err error) {
	if err != nil {
		t.say(warning(Refusal, "%s", sentence(err.Error())))
	}
}
