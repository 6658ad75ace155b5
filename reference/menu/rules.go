package menu

import (
	"cmp"
	"strings"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
)

var labels = [message.Categories]string{"Progress", "Items", "Songs", "Quest items", "Keys", "Rupees", "Ammo"}

var meanings = map[message.Mode]string{
	message.Own:    "Own: each player keeps theirs.",
	message.Shared: "Shared: what one player gains, all gain.",
	message.Pool:   "Pool: all add to one stock, and all spend from it.",
}

// modes returns the room's rules, or else those of a room that the player would make.
func (t *Tab) modes() message.Modes {
	if t.facts.State.Seated() && !t.facts.IsMaker {
		return t.facts.Offer.Rules
	}
	return charter.Correct(t.facts.Settings)
}

func (t *Tab) ruleRows(heading string) (rows []Row) {
	f := t.facts
	for category := range message.Categories {
		mode := t.modes()[category]
		r := row(RuleRow, labels[category], meanings[mode])
		r.Category, r.Value, r.Greyed = category, mode.String(), t.fixed(category)
		if f.State.Seated() && f.Offer.Signer == 0 || f.Mirror.lacksRules() {
			r.Value = "not known yet"
		} else if f.State.Seated() {
			r.Hint += " A change asks everyone again."
		}
		rows = append(rows, r)
	}
	return section(heading, rows...)
}

// fixed says why a rule cannot be changed. Rule menu.rules.
func (t *Tab) fixed(category message.Category) string {
	if t.facts.State.Seated() && !t.facts.IsMaker {
		return "Only the room's maker changes the rules."
	}
	modes := t.modes()
	changed := modes
	if changed[category] = other(category, modes[category]); charter.Correct(changed)[category] == modes[category] {
		return "This follows from progress being " + modes[message.Progress].String() + "."
	}
	return t.forced(settings.RuleKey(category))
}

func other(category message.Category, mode message.Mode) message.Mode {
	switch {
	case mode != message.Own:
		return message.Own
	case category.HasCounters():
		return message.Pool
	}
	return message.Shared
}

// pressOnRule has the default on the left. Left and Right stop at the ends, and Confirm goes round.
func (t *Tab) pressOnRule(category message.Category, input Input) {
	now, first := t.modes()[category], message.DefaultModes()[category]
	next, changes := map[Input]message.Mode{Left: first, Right: other(category, first), Confirm: other(category, now)}[input]
	if changes && next != now {
		t.report(t.game.Change(settings.RuleKey(category), next.String()))
	}
}

func rulesText(modes message.Modes) string {
	var by [message.Pool + 1][]string
	for category := range message.Categories {
		by[modes[category]] = append(by[modes[category]], category.String())
	}
	list := func(mode message.Mode) string { return cmp.Or(strings.Join(by[mode], ", "), "nothing") }
	return "Shared: " + list(message.Shared) + ". Pooled: " + list(message.Pool) + "."
}
