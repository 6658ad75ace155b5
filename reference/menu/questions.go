package menu

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"example.com/coopspec/reference/progress"
)

// This file has the words of the windows.

func (t *Tab) drawWindow() *Window {
	if t.window == nil {
		return nil
	}
	var w Window
	switch t.window.kind {
	case AcceptWindow:
		w = t.askAccept()
	case RemoveWindow:
		w = askRemove(t.window.target)
	case ResetWindow:
		w = Window{Title: "Reset the pools?", Safe: "Cancel", Acting: "Reset the pools", Lines: []Line{
			plain("The pools start anew for everyone who is in the room now."),
			warning(RemoveFirst, "If a player has drained a pool, remove that player first. Otherwise the loss stays."),
		}}
	case LeaveWindow:
		w = Window{Title: "Leave the room?", Safe: "Stay", Acting: "Leave the room", Lines: t.parting()}
	case QuitWindow:
		w = t.askQuit()
	case MirrorWindow:
		w = askMirror()
	case InviteWindow:
		w = t.invitation()
	}
	w.Kind, w.OnActing = t.window.kind, t.window.acting
	return &w
}

// Rule menu.warnings.
func (t *Tab) askAccept() Window {
	f := t.facts
	if f.Mirror != nil {
		return t.askConfirm()
	}
	w := Window{Title: "Accept this room?", Safe: "Not now", Acting: "Accept", Greyed: f.Offer.State != progress.OfferPending}
	w.Lines = append(t.changeWarning(), t.offerWarnings()...)
	if len(f.Members) == 0 {
		w.Lines = append(w.Lines, plain("Nobody else is here yet. You are asked again when someone comes."))
	} else {
		w.Lines = append(w.Lines, plain("In the room with you:"))
	}
	for _, m := range f.Members {
		w.Lines = append(w.Lines, plain("  %-19s  %s", keyText(m), nameOf(m)))
	}
	w.Lines = append(w.Lines, plain("%s", rulesText(f.Offer.Rules)), t.signerLine(), Line{},
		about(SaveCopied, "Accept only people you trust. Your save is copied to coop-backup first."))
	if !t.warned {
		w.Lines = append(w.Lines,
			warning(KeepSave, "Keep a save to go back to: these players can change yours for good."),
			warning(OwnGameOnly, "You accept for your game only. They pass on flags of whom they accept."),
			warning(CompareKeys, "Compare each key by voice or chat. Give your profile to nobody."))
	}
	return w
}

func (t *Tab) changeWarning() []Line {
	if !t.window.replaced {
		return nil
	}
	return []Line{warning("", "The room has changed. Read it again.")}
}

func (t *Tab) signerLine() Line {
	if t.facts.IsMaker {
		return plain("Your key signs the rules. Read it out: %s", t.facts.Offer.Signer)
	}
	return plain("Key %s signs the rules. Is that the one the maker reads out?", t.facts.Offer.Signer)
}

// Rule menu.unidentified.
func (t *Tab) offerWarnings() (lines []Line) {
	offer := t.facts.Offer
	if offer.Unidentified > 0 {
		lines = append(lines, warning(Unidentified, "Not identified: %s. Nothing is accepted or applied until that changes.",
			counted(offer.Unidentified, "player")))
	}
	for _, m := range t.facts.Members {
		if isArriving(m) {
			lines = append(lines, warning(Unidentified, "Waiting for %s to say who they are.", nameOf(m)))
		}
		if m.Renamed {
			lines = append(lines, warning(Renamed, "%s has a key that you accepted as %s.", nameOf(m), m.AcceptedName))
		}
	}
	if offer.Disagree {
		lines = append(lines, warning(Disagree, "The players carry rules that different keys have signed."))
	}
	if offer.MarkMoved {
		lines = append(lines, warning("", "The relay names a maker who does not sign the rules."))
	}
	if offer.AnotherSave {
		lines = append(lines, warning("", "Another save is being played, which would get all that the room has."))
	}
	return lines
}

func askRemove(target Row) Window {
	w := Window{Title: "Remove this player?", Safe: "Cancel", Acting: "Remove"}
	if target.Key == 0 {
		w.Lines = []Line{plain("  not identified  %s", target.name), {}, plain("The relay drops member %d.", target.Seat.Member)}
	} else {
		w.Lines = []Line{plain("  %s  %s", target.Key, target.name), {},
			plain("The room ignores this key from now on, and the pools get back what it took. Flags that it set stay set.")}
	}
	w.Lines = append(w.Lines, plain("Whoever has the secret can come back. Only a new room keeps them out."))
	return w
}

func (t *Tab) parting() []Line {
	if t.facts.Mirror != nil {
		return []Line{plain("The mirror forgets what it holds. The players' saves keep what they have got.")}
	}
	lines := []Line{plain("Your save keeps what it has got. To come back you need the secret.")}
	if t.facts.IsMaker {
		lines = append(lines, warning("", "While you are away, nobody can remove a player or let a new one into the pools."))
	}
	return lines
}

func (t *Tab) askQuit() Window {
	w := Window{Title: "Quit?", Safe: "Stay", Acting: "Quit"}
	if t.facts.State.Seated() {
		w.Title, w.Acting, w.Lines = "Leave the room and quit?", "Leave and quit", t.parting()
	}
	if t.hosted != nil {
		w.Lines = append(w.Lines, warning("", "The relay runs in this program, so the room ends for everyone."))
	}
	return w
}

func (t *Tab) invitation() Window {
	w := Window{Title: "Invite your friends", Safe: "Close", Acting: "Copy the command", Lines: []Line{plain("Each friend runs:"), {}}}
	for i, command := range t.invitations() {
		if i == 1 {
			w.Lines = append(w.Lines, Line{}, plain("or, from another of this machine's networks:"), Line{})
		}
		w.Lines = append(w.Lines, about(Command, command))
	}
	w.Lines = append(w.Lines, Line{}, plain("Send it to friends only: whoever has the secret can join."),
		plain("Then read your key out to them: %s", t.facts.Key))
	if strings.Contains(t.invitations()[0], "://") {
		w.Lines = append(w.Lines, Line{}, plain("A friend with the real game runs refclient bridge with that URL."))
	} else if t.hosted != nil {
		w.Lines = append(w.Lines, Line{}, plain("For friends on the internet, forward the relay's UDP port on your router, and give them your public address."))
	}
	return w
}

func (t *Tab) invitations() (commands []string) {
	relays := t.hosted
	if relays == nil {
		relays = []string{t.facts.Relay}
	}
	for _, relay := range relays {
		commands = append(commands, Invitation(relay, t.facts.Secret.RevealGrouped()))
	}
	return commands
}

// Invitation returns the command that takes a friend into a room.
func Invitation(relay, secret string) string {
	return shellescape.QuoteCommand([]string{"refclient", "join", short(relay), secret})
}

func counted(count int, thing string) string {
	if count != 1 {
		thing += "s"
	}
	return fmt.Sprint(count, " ", thing)
}
