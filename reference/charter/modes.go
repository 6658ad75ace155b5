// Package charter decides whose rules count in a room, keeps the charter in force, and drafts the maker's next one.
package charter

import "example.com/coopspec/reference/message"

// Allows reports whether a category can have a mode: flags can be shared, and counters pooled.
func Allows(category message.Category, mode message.Mode) bool {
	if category.HasCounters() {
		return mode == message.Own || mode == message.Pool
	}
	return mode == message.Own || mode == message.Shared
}

// Correct returns the nearest valid rules. The maker corrects its settings, and everyone else the charter.
// Rule charter.corrected.
func Correct(modes message.Modes) message.Modes {
	for category := range message.Categories {
		if !Allows(category, modes[category]) {
			modes[category] = message.DefaultModes()[category]
		}
	}
	return force(modes)
}

// force follows from the world: in a shared one a chest is empty for all but its finder, and separate ones have
// their own doors. Rule charter.forced.
func force(modes message.Modes) message.Modes {
	if modes[message.Progress] == message.Own {
		modes[message.Keys] = message.Own
	} else {
		modes[message.Items], modes[message.Songs], modes[message.Quest] = message.Shared, message.Shared, message.Shared
	}
	return modes
}
