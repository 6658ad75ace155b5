package screen

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
)

// World is what the game pane shows.
type World interface {
	// Rows returns the flags and counters. It returns the same slice for as long as they stay the same.
	Rows() []game.Row
	Value(message.Hash) int32
	Set(message.Hash, int32) error
}

// Playing returns the world of a game that plays this table.
func Playing(g *game.Game, table *game.Table) World { return playing{g, table.Rows()} }

type playing struct {
	*game.Game
	rows []game.Row
}

func (p playing) Rows() []game.Row { return p.rows }

// kind has the words for one category. A table has no names, so things are numbered.
type kind struct {
	order    int
	name, on string
	// next is the row that gains the first thing of this kind that the player lacks.
	next string
	step int32
}

var kinds = [message.Categories + 1]kind{
	message.Keys:       {order: 0, name: "Keys, dungeon", step: 1},
	message.Rupees:     {order: 1, name: "Rupees", step: 10},
	message.Songs:      {order: 2, name: "Song", on: "learnt", next: "Learn a song", step: 1},
	message.Items:      {order: 3, name: "Item", on: "found", step: 1},
	message.Quest:      {order: 4, name: "Quest item", on: "found", step: 1},
	message.Ammo:       {order: 5, name: "Ammo", step: 1},
	message.Progress:   {order: 6, name: "Chest", on: "opened", next: "Open a chest", step: 1},
	message.Categories: {order: 7, name: "Never shared", on: "on", step: 1},
}

// thing is one line of the game pane.
type thing struct {
	game.Row
	*kind
	label string
	// group, if set, makes this the kind's next row.
	group []*thing
}

// spendable things can go down. A room would put any other back.
func (t *thing) spendable() bool { return t.Unshared || t.Category.HasCounters() }

// arrange names the rows, and puts first what a player does most.
func arrange(rows []game.Row, watching bool) []*thing {
	holders := map[message.Hash]string{}
	for _, row := range rows {
		if row.Capacity != 0 {
			holders[row.Capacity] = cmp.Or(map[message.Category]string{message.Rupees: "Wallet"}[row.Category], "Bag") + " size"
		}
	}
	var groups [len(kinds)][]*thing
	for _, row := range rows {
		category := row.Category
		if row.Unshared {
			category = message.Categories
		}
		k, count := &kinds[category], len(groups[category])+1
		t := &thing{Row: row, kind: k, label: cmp.Or(holders[row.Hash], k.name+" "+strconv.Itoa(count))}
		if watching {
			t.label = category.String() + " " + row.Hash.String()
		} else if category == message.Rupees && count == 1 {
			t.label = k.name
		}
		groups[category] = append(groups[category], t)
	}
	var things []*thing
	for category, group := range groups {
		if k := &kinds[category]; k.next != "" && group != nil && !watching {
			things = append(things, &thing{kind: k, label: k.next, group: group})
		}
	}
	slices.SortFunc(groups[:], func(a, b []*thing) int { return cmp.Compare(orderOf(a), orderOf(b)) })
	return append(things, slices.Concat(groups[:]...)...)
}

func orderOf(group []*thing) int {
	if group == nil {
		return 0
	}
	return group[0].order
}
