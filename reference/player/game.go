package player

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/store"
)

// Game declares all that co-op needs to know of a game.
type Game struct {
	// Table lists the flags and counters: see [Flag] and [Count]. Only games with the same table and version merge.
	Table   []message.Row
	Version message.GameVersion
	// Schema stands in for the number that Table and Version give, for a game that knows only part of another's table.
	Schema message.Schema
	// Rules are those of a room that the player makes. A category that is left out has [message.DefaultModes]'.
	Rules map[message.Category]message.Mode
	// Kinds are the game's own kinds of message. Others are neither sent nor reported.
	Kinds []message.Kind
}

// Flag declares something that is done or not.
func Flag(category message.Category, hash message.Hash) message.Row {
	return message.Row{Hash: hash, Category: category, Limit: 1}
}

// Count declares a number. In a category of flags the highest wins, and in one of counters it can be pooled.
func Count(category message.Category, hash message.Hash, limit message.Value) message.Row {
	return message.Row{Hash: hash, Category: category, IsCount: true, Limit: limit}
}

// Check returns all that is contradictory in the declaration, or nil.
func (g Game) Check() error {
	_, err := g.table()
	return err
}

func (g Game) table() (*store.Table, error) {
	table, err := store.NewTable(cmp.Or(g.Schema, message.SchemaOf(g.Version, g.Table)), g.Table)
	if err := errors.Join(err, g.checkRules(), g.checkKinds()); err != nil {
		return nil, fmt.Errorf("the game's declaration: %w", err)
	}
	return table, nil
}

func (g Game) modes() message.Modes {
	modes := message.DefaultModes()
	for category := range message.Categories {
		if mode, stated := g.Rules[category]; stated {
			modes[category] = mode
		}
	}
	return charter.Correct(modes)
}

func (g Game) checkRules() error {
	corrected := g.modes()
	for _, category := range slices.Sorted(maps.Keys(g.Rules)) {
		switch mode := g.Rules[category]; {
		case category >= message.Categories:
			return fmt.Errorf("there is a rule for %s, which does not exist", category)
		case !charter.Allows(category, mode):
			return fmt.Errorf("%s cannot be %s: flags are shared or own, and counters pool or own", category, mode)
		case corrected[category] != mode:
			return fmt.Errorf("%s cannot be %s while progress is %s: change one of the two", category, mode, corrected[message.Progress])
		}
	}
	return nil
}

func (g Game) checkKinds() error {
	for i, kind := range g.Kinds {
		switch {
		case kind <= message.KindBye:
			return fmt.Errorf("message kind %d is the protocol's: choose one above %d", kind, message.KindBye)
		case slices.Contains(g.Kinds[:i], kind):
			return fmt.Errorf("message kind %d is declared twice: give each its own number", kind)
		}
	}
	return nil
}
