// Package adapter has the JSON lines by which conform drives a client, as docs/writing-an-adapter.md describes them.
// They stand for the player's hands and eyes; the protocol itself still goes over UDP.
package adapter

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/coopspec/reference/message"
)

// Version is the version of these lines.
const Version = 1

// Capability is something that a client can be asked for: a command, or a trait.
type Capability string

// The commands. Every client takes Start.
const (
	Start   Capability = "start"
	Exit    Capability = "exit"
	Create  Capability = "create"
	Join    Capability = "join"
	Leave   Capability = "leave"
	Rename  Capability = "rename"
	SetRule Capability = "rules"
	Offer   Capability = "offer"
	Accept  Capability = "accept"
	Remove  Capability = "remove"
	Reset   Capability = "reset"
	Report  Capability = "report"
	Set     Capability = "set"
	Spend   Capability = "spend"
	Pause   Capability = "pause"
	Resume  Capability = "resume"
	Title   Capability = "title"
	Loading Capability = "loading"
	Load    Capability = "load"
	Save    Capability = "save"
	Menu    Capability = "menu"
)

// The traits.
const (
	Ini      Capability = "ini"       // it reads the live keys of nx2navi.ini in its profile
	Log      Capability = "log"       // it writes the game's log lines to its standard error
	Profile  Capability = "profile"   // it keeps coop-backup and coop-keys in its profile
	NoRandom Capability = "no-random" // it can start with a random source that fails
)

// Capabilities lists all that a client can declare.
var Capabilities = []Capability{
	Exit, Create, Join, Leave, Rename, SetRule, Offer, Accept, Remove, Reset, Report, Set, Spend, Pause, Resume, Title,
	Loading, Load, Save, Menu, Ini, Log, Profile, NoRandom,
}

// Command is one line to the client. Each command has only its own fields.
type Command struct {
	Do       Capability `json:"do"`
	Settings *Settings  `json:"settings,omitempty"` // start
	Secret   string     `json:"secret,omitempty"`   // create, join
	Name     string     `json:"name,omitempty"`     // rename
	Rules    Rules      `json:"rules,omitempty"`    // rules
	Number   string     `json:"number,omitempty"`   // accept
	Key      string     `json:"key,omitempty"`      // remove
	Hash     Hash       `json:"hash,omitempty"`     // report, set, spend, load
	Value    int32      `json:"value,omitempty"`    // set, spend, load; 0 if left out
	Save     Which      `json:"save,omitempty"`     // load
	Press    Button     `json:"press,omitempty"`    // menu, which takes at most one of these three
	Type     string     `json:"type,omitempty"`
	Paste    string     `json:"paste,omitempty"`
}

// Which is the save that a load plays.
type Which string

// The three saves.
const (
	Same    Which = "same"    // the one that was played
	Other   Which = "other"   // one that has been saved, with nothing in it but the command's value
	Unsaved Which = "unsaved" // a new game, which has never been saved
)

// Hash is written as eight hex digits.
type Hash message.Hash

// MarshalText implements [encoding.TextMarshaler].
func (h Hash) MarshalText() ([]byte, error) { return []byte(message.Hash(h).String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hash) UnmarshalText(text []byte) error {
	number, err := strconv.ParseUint(string(text), 16, 32)
	if err != nil {
		return fmt.Errorf("a hash is eight hex digits, not %q", text)
	}
	*h = Hash(number)
	return nil
}

// Rules gives the name of a mode for the name of each category, such as "keys": "pool".
type Rules map[string]string

// RulesOf returns modes by their names.
func RulesOf(modes message.Modes) Rules {
	rules := Rules{}
	for category, mode := range modes {
		rules[message.Category(category).String()] = mode.String()
	}
	return rules
}

// ParseRules reads rules as the game logs them, such as "keys pool, rupees own". [Rules.Over] checks them.
func ParseRules(text string) Rules {
	rules := Rules{}
	for rule := range strings.SplitSeq(text, ", ") {
		category, mode, _ := strings.Cut(rule, " ")
		rules[category] = mode
	}
	return rules
}

// Over returns modes with these rules in place of theirs.
func (r Rules) Over(modes message.Modes) (message.Modes, error) {
	named := map[string]message.Mode{}
	for _, mode := range []message.Mode{message.Own, message.Shared, message.Pool} {
		named[mode.String()] = mode
	}
	for name, word := range r {
		category, isCategory := message.CategoryNamed(name)
		mode, isMode := named[word]
		if !isCategory || !isMode {
			return modes, fmt.Errorf("%q: %q is no rule; one is like \"keys\": \"pool\"", name, word)
		}
		modes[category] = mode
	}
	return modes, nil
}
