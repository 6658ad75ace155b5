package menu

import (
	"slices"
	"time"

	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
)

// ReactionTime is how long Right is dropped after an offer was replaced: it was meant for the old one.
const ReactionTime = 700 * time.Millisecond

// window is the state of the one that is open.
type window struct {
	kind   WindowKind
	acting bool // has the focus

	number    progress.OfferNumber // of the offer last drawn
	replaced  bool
	deafUntil node.Time
	target    Row // of a removal
}

// Rule menu.safe-focus.
func (t *Tab) open(w *window) {
	w.acting = false
	t.window = w
}

// Invite opens the window that says what to tell a friend. It shows the secret, so call it only when the player asks.
func (t *Tab) Invite() {
	if t.page.Screen == InRoom {
		t.open(&window{kind: InviteWindow})
	}
}

// Rule menu.right. Rule menu.only-right. Rule menu.confirms. Rule menu.cancel. Rule menu.late-input.
func (t *Tab) pressInWindow(input Input) Effect {
	w := t.window
	switch input {
	case Right:
		w.acting = t.page.Window != nil && !t.page.Window.Greyed && t.now >= w.deafUntil
	case Left:
		w.acting = false
	case Cancel:
		t.window = nil
	case Confirm:
		if t.window = nil; w.acting {
			return t.act(w)
		}
	}
	return Effect{}
}

// act is the only place from which a guarded action is performed.
func (t *Tab) act(w *window) Effect {
	switch w.kind {
	case AcceptWindow:
		t.accept(w)
	case RemoveWindow:
		t.remove(w.target)
	case ResetWindow:
		t.tell(t.game.Reset(), "The pools are reset.")
	case LeaveWindow:
		t.game.Leave()
	case QuitWindow:
		return Effect{Quit: true}
	case MirrorWindow:
		return Effect{Mirror: true}
	case InviteWindow:
		return t.copyOut(t.invitations()[0])
	}
	return Effect{}
}

func (t *Tab) tell(err error, done string) {
	t.say(Line{Text: done})
	t.report(err)
}

// accept takes the offer that was drawn, even if another has come since: the game then refuses. Rule menu.offer-read.
func (t *Tab) accept(w *window) {
	if err := t.game.Accept(w.number); err != nil {
		t.report(err)
		t.open(w)
		return
	}
	t.warned, t.focus = true, restingRow[InRoom]
}

// Rule menu.remove-key. Rule menu.remove-number.
func (t *Tab) remove(target Row) {
	t.focus = restingRow[InRoom]
	if target.Key != 0 {
		t.tell(t.game.Remove(target.Key), target.name+" is removed.")
	} else {
		t.tell(t.game.Kick(target.Seat), "The relay was asked to drop "+target.name+".")
	}
}

// followWindow brings an open window in line with the room.
func (t *Tab) followWindow() {
	switch w := t.window; {
	case w == nil:
	case !t.stillAsks(w):
		t.window = nil
	case w.kind == AcceptWindow:
		t.followOffer(w)
	}
}

// Rule menu.remove-number. Rule menu.room-ends.
func (t *Tab) stillAsks(w *window) bool {
	f := t.facts
	switch w.kind {
	case AcceptWindow:
		return waits(f.Offer) || slices.ContainsFunc(f.Members, isArriving)
	case RemoveWindow:
		seated := slices.ContainsFunc(f.Members, func(m player.Member) bool { return m.Seat() == w.target.Seat })
		return f.IsMaker && (w.target.Key != 0 || seated)
	case ResetWindow:
		return f.IsMaker
	}
	return true
}

// Rule menu.offer-read. Rule menu.unidentified.
func (t *Tab) followOffer(w *window) {
	offer := t.facts.Offer
	if offer.Number != w.number {
		w.number, w.replaced, w.deafUntil = offer.Number, true, t.now.Add(ReactionTime)
		w.acting = false
	}
	if offer.State != progress.OfferPending {
		w.acting = false
	}
}

func waits(o progress.Offer) bool {
	return o.State == progress.OfferPending || o.State == progress.OfferBlocked
}

func isArriving(m player.Member) bool { return m.Status == identity.Waiting }
