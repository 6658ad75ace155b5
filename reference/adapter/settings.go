package adapter

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/coopspec/reference/message"
)

// Settings say how a client starts.
type Settings struct {
	Relay   string `json:"relay"`
	Secret  string `json:"secret"`
	Name    string `json:"name"`
	Profile string `json:"profile"` // a folder, which a restart gets again
	Rules   Rules  `json:"rules"`   // of a room that it makes

	Auto         Capability `json:"auto,omitempty"` // Create or Join, at once and for as long as it runs
	Off          bool       `json:"off,omitempty"`
	AcceptAlways bool       `json:"accept_always,omitempty"`
	NoRandom     bool       `json:"no_random,omitempty"`

	// Scheduled is for a game that takes no commands.
	Scheduled []Change `json:"-"`
}

// Change is a value that a game sets by itself.
type Change struct {
	Hash  message.Hash
	Value int32
	Frame int // of play
}

// Prefix begins the name of every variable of co-op.
const Prefix = "NX2NAVI_COOP"

// Variables returns the settings as the game's environment. An empty one hides the same line of its ini file.
func (s Settings) Variables() map[string]string {
	variables := map[string]string{
		Prefix: "1", Prefix + "_SERVER": s.Relay, Prefix + "_ROOM": s.Secret, Prefix + "_NAME": s.Name,
		Prefix + "_AUTO": cmp.Or(string(s.Auto), "off"), Prefix + "_PORT": "0", Prefix + "_DROP": "0",
	}
	if s.Off {
		variables[Prefix] = "0"
	}
	if s.AcceptAlways { // any other value would make the game ignore the file's coop_accept
		variables[Prefix+"_ACCEPT"] = "always"
	}
	for category, mode := range s.Rules {
		variables[Prefix+"_"+strings.ToUpper(category)] = mode
	}
	var changes []string
	for _, c := range s.Scheduled {
		changes = append(changes, fmt.Sprintf("%s=%d@%d", c.Hash, c.Value, c.Frame))
	}
	if len(changes) > 0 {
		variables[Prefix+"_TEST_SET"] = strings.Join(changes, ",")
	}
	return variables
}
