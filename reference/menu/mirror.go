package menu

import (
	"slices"

	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// Mirror is what the tab of a mirror shows besides. Its offer is the maker's key, and accepting confirms that.
type Mirror struct {
	State   progress.MirrorState
	Held    int
	Ended   session.Cause
	Members []progress.MirroredMember // in the order of the view's
}

func (t *Tab) mirrorRows(screen Screen) []Row {
	if screen != InRoom {
		return section("Mirror", row(WaitRow, "Not in the room", ""))
	}
	var confirm []Row
	if waits(t.facts.Offer) {
		confirm = section("The mirror waits for your answer", row(OfferRow, "Confirm the maker's key…", "The mirror holds nothing before you do."))
	}
	return slices.Concat(confirm, t.playerRows(), t.poolRows(), t.ruleRows("Rules"))
}

func (m *Mirror) lacksRules() bool {
	return m != nil && m.State != progress.AwaitingSchema && m.State != progress.Mirroring
}

func (m *Mirror) standing(member int) Line {
	switch shown := m.Members[member]; {
	case shown.OtherSchema != 0:
		return warning("", "plays another game")
	case !shown.Admitted:
		return plain("not admitted by a confirmed maker")
	case shown.InStep:
		return plain("holds the same as the mirror")
	}
	return plain("catching up")
}

func (t *Tab) askConfirm() Window {
	return Window{Title: "Is this the maker's key?", Safe: "Not now", Acting: "Confirm", Lines: append(t.changeWarning(),
		about(Command, t.facts.Offer.Signer.String()), Line{},
		warning(CompareKeys, "Compare it with the key that the room's maker reads out by voice or chat."),
		plain("The mirror takes flags from that key and from those that it admits, and passes them on to real saves."))}
}

func (t *Tab) mirrorStatus() Line {
	switch f := t.facts; {
	case f.Mirror.Ended != "":
		return warning(Refusal, "Stopped: %s.", f.Mirror.Ended)
	case f.State != session.InRoom:
		return warning("", "Waiting for the relay to answer, and for the room to be open…")
	case f.Mirror.State == progress.OtherMaker:
		return warning("", "Key %s signs the rules, not the confirmed one. Ask the maker, and start again.", f.Offer.Signer)
	case f.Mirror.State == progress.Mirroring:
		return plain("Mirroring %s. Your own save is not touched.", counted(f.Mirror.Held, "flag"))
	default:
		return warning("", "%s", sentence(string(f.Mirror.State)))
	}
}

const otherGame = "This room plays another game, so nothing is sent or taken. Its players cannot accept while you stay."

// otherGameRows offer a player to become a mirror.
func (t *Tab) otherGameRows() []Row {
	if t.facts.Offer.OtherSchema == 0 {
		return nil
	}
	offer := row(MirrorRow, "Mirror this room…", "Come back as a mirror, which keeps the room's progress for its players.")
	if t.facts.IsMaker {
		offer.Greyed = "A mirror needs a room that one of those games has made."
	}
	return section("This room plays another game", offer)
}

func askMirror() Window {
	return Window{Title: "Mirror this room?", Safe: "Not now", Acting: "Leave and mirror", Lines: []Line{
		plain("A mirror does not play. It holds the room's flags and pools and passes them on, so that they last while the players come and go."),
		plain("Your own save is not touched. Each player has to accept the mirror."),
	}}
}
