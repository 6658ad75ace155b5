package message

import (
	"fmt"
	"strings"
)

// Category is the part of a game's progress that a flag or a counter belongs to.
type Category uint8

// The categories: four of flags, then three of counters.
const (
	Progress Category = iota
	Items
	Songs
	Quest
	Keys
	Rupees
	Ammo
	Categories // how many there are
)

var categoryNames = [Categories]string{"progress", "items", "songs", "quest", "keys", "rupees", "ammo"}

func (c Category) String() string {
	if c >= Categories {
		return fmt.Sprintf("category %d", uint8(c))
	}
	return categoryNames[c]
}

// CategoryNamed returns the category with this name, such as "songs".
func CategoryNamed(name string) (Category, bool) {
	for c := range Categories {
		if c.String() == name {
			return c, true
		}
	}
	return 0, false
}

// HasCounters reports whether the category holds counters, which can be pooled, and not flags, which can be shared.
func (c Category) HasCounters() bool { return c >= Keys }

// Mode says how a room treats a category.
type Mode uint8

// The three modes.
const (
	Own    Mode = 0
	Shared Mode = 1
	Pool   Mode = 2
)

func (m Mode) String() string {
	if m > Pool {
		return fmt.Sprintf("mode %d", uint8(m))
	}
	return [...]string{"own", "shared", "pool"}[m]
}

// Modes are a room's rules: a mode for each category.
type Modes [Categories]Mode

// DefaultModes returns the rules of a maker who has changed nothing.
func DefaultModes() Modes { return Modes{Shared, Shared, Shared, Shared, Pool, Own, Own} }

// String returns the rules as the game logs them.
func (m Modes) String() string {
	words := make([]string, len(m))
	for c := range Categories {
		words[c] = c.String() + " " + m[c].String()
	}
	return strings.Join(words, ", ")
}
