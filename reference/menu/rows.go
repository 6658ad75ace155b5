package menu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

const mask = "******-******-******"

func (t *Tab) rows(screen Screen) []Row {
	if t.facts.Mirror != nil {
		return t.mirrorRows(screen)
	}
	switch screen {
	case Reaching:
		return section("Room", row(WaitRow, "Asking the relay for a place…", `If it takes long, "refclient doctor RELAY" finds out why.`), row(StopRow, "Stop", "Stop trying to get into the room."))
	case InRoom:
		return slices.Concat(t.otherGameRows(), t.offerRows(), t.playerRows(), t.poolRows(), t.roomRows(), t.ruleRows("Rules"))
	}
	return slices.Concat(t.startRows(), t.ruleRows("Rules of a room that you make"))
}

func row(kind RowKind, label, hint string) Row {
	return Row{RowID: RowID{Kind: kind}, Label: label, Hint: hint}
}

func section(name string, rows ...Row) []Row {
	for i := range rows {
		rows[i].Section = name
	}
	return rows
}

func (t *Tab) forced(key settings.Key) string {
	if slices.Contains(t.facts.Forced, key) {
		return "The command line or " + key.Variable() + " sets this."
	}
	return ""
}

func (t *Tab) nameRow() Row {
	name := row(NameRow, "Your name", "Choose the name that the others see.")
	name.Value, name.Greyed = t.facts.PlayerName, t.forced(settings.KeyName)
	return name
}

// Rule menu.no-relay.
func (t *Tab) startRows() []Row {
	relay := row(RelayRow, "Relay", "Type the address of the relay that your friends use.")
	relay.Value, relay.Greyed = cmp.Or(t.facts.Relay, "none yet"), t.forced(settings.KeyServer)
	create := row(MakeRow, "Make a room", "Open a new room on the relay, to invite your friends to.")
	join := row(JoinRow, "Join a room…", "Type or paste the secret that the room's maker gave you.")
	if t.facts.Relay == "" {
		create.Greyed = "Set the relay first."
		join.Greyed = create.Greyed
		relay.Details = []Line{plain(`No relay? Quit, and run "refclient host".`)}
	}
	return section("Play together", t.nameRow(), relay, create, join)
}

func (t *Tab) offerRows() []Row {
	if !waits(t.facts.Offer) {
		return nil
	}
	offer := row(OfferRow, "Accept or not…", "Press Enter to read who is here and what is shared.")
	offer.Details = t.offerWarnings()
	return section("The room waits for your answer", offer)
}

// Rule menu.maker-only.
func (t *Tab) playerRows() []Row {
	f := t.facts
	own := row(OwnRow, f.Name+" (you)", "Read this key out, so that the others can compare it.")
	if own.Value = f.Key.String(); f.IsMaker {
		own.Details = []Line{plain("made the room")}
	}
	if f.Unnamed && t.forced(settings.KeyName) == "" {
		own.Details = append(own.Details, plain("choose a name below, under Room"))
	}
	rows := []Row{own}
	for i, m := range f.Members {
		r := row(PlayerRow, nameOf(m), "Ask this player to read their key out, and compare it.")
		r.Seat, r.Key, r.Value, r.name = m.Seat(), m.Key, keyText(m), nameOf(m)
		if m.Status != identity.Identified { // a disputed seat's key may be the honest player's
			r.Key = 0
		}
		if r.removable = f.IsMaker && !m.Removed; r.removable {
			r.Hint = "Compare this key with the player's own. Choose the row to remove them."
		}
		if m.Renamed {
			r.Details = append(r.Details, warning(Renamed, "a key you accepted as %s", m.AcceptedName))
		}
		standing := t.standing(m)
		if f.Mirror != nil {
			standing = f.Mirror.standing(i)
		}
		r.Details = append(r.Details, standing)
		rows = append(rows, r)
	}
	return section("Players", rows...)
}

func nameOf(m player.Member) string { return cmp.Or(m.Name, m.Listed.Name) }

func keyText(m player.Member) string {
	switch {
	case m.Removed:
		return "removed"
	case m.Status != identity.Identified:
		return "not identified"
	}
	return m.Key.String()
}

func (t *Tab) standing(m player.Member) (line Line) {
	const lately = 4 * time.Second // a game speaks every 2 to 2.4 s
	switch silent := t.now.Sub(m.HeardAt); {
	case m.Listed.Marks.Has(wire.Away):
		line = warning("", "away")
	case m.HeardAt == node.Never:
		line = plain("not heard yet")
	case silent < lately:
		line = plain("heard just now")
	default:
		line = plain("heard %v ago", silent.Truncate(time.Second))
	}
	if m.SignsRules {
		line.Text = "made the room, " + line.Text
	}
	return line
}

// Rule menu.maker-only.
func (t *Tab) poolRows() (rows []Row) {
	f := t.facts
	for category := range message.Categories {
		var held []string
		for _, p := range f.Pools {
			if p.Category == category {
				held = append(held, fmt.Sprint(p.Value))
			}
		}
		if held != nil {
			r := row(PoolRow, labels[category], "What the room holds together, one number for each counter.")
			r.Category, r.Value = category, strings.Join(held, " · ")
			rows = append(rows, r)
		}
	}
	if !f.IsMaker {
		return section("Pools", rows...)
	}
	for _, taking := range f.Takings {
		if taking.Key != f.Key {
			rows = append(rows, t.spenderRow(taking))
		}
	}
	return section("Pools", append(rows, row(ResetRow, "Reset the pools…", "Start the pools anew. Remove whoever drained them first."))...)
}

func (t *Tab) spenderRow(taking progress.Taking) Row {
	r := row(SpenderRow, "A player who left", "Choose the row to remove this player, which gives back what they took.")
	if i := slices.IndexFunc(t.facts.Members, func(m player.Member) bool { return m.ID == taking.Member }); i >= 0 {
		r.Label = nameOf(t.facts.Members[i])
	}
	r.Key, r.Value, r.name, r.removable = taking.Key, taking.Key.String(), r.Label, true
	r.Details = []Line{warning("", "took %s more than they brought", amounts(taking.Took))}
	return r
}

func amounts(took [message.Categories]pool.Amount) string {
	var parts []string
	for category := range message.Categories {
		if thing, plural := strings.CutSuffix(category.String(), "s"); took[category] != 0 && plural {
			parts = append(parts, counted(int(took[category]), thing))
		} else if took[category] != 0 {
			parts = append(parts, fmt.Sprint(took[category], " ", thing))
		}
	}
	return strings.Join(parts, ", ")
}

// Rule menu.secret.
func (t *Tab) roomRows() []Row {
	secret := row(SecretRow, "Secret", "Show or hide the secret. Whoever has it can join.")
	if secret.Value = mask; t.secretShown {
		secret.Value = t.facts.Secret.RevealGrouped()
	}
	return section("Room",
		row(InviteRow, "Invite a friend…", "Show the command that takes a friend into this room. It holds the secret."),
		secret, row(CopyRow, "Copy the secret", "Copy the secret without showing it."),
		t.nameRow(), row(LeaveRow, "Leave the room…", "Leave. Your save keeps what it has got."))
}
