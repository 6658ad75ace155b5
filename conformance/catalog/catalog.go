// Package catalog reads the features into rules and scenarios, and names what can be said of them.
package catalog

import (
	"slices"
	"strings"
)

// Basis says why a rule is in the suite. It is a tag on the Rule.
type Basis string

// The four bases.
const (
	Promised   Basis = "promised"
	Needed     Basis = "needed"
	Observed   Basis = "observed"
	Correction Basis = "correction"
)

var basisMeanings = map[Basis]string{
	Promised:   "the protocol's description promises it",
	Needed:     "upstream does it, and the game cannot work without it",
	Observed:   "upstream merely does it",
	Correction: "it is our correction",
}

// Meaning says in words what the basis stands for.
func (b Basis) Meaning() string { return basisMeanings[b] }

// Level says whether a failure counts without --strict.
type Level string

// The two levels.
const (
	Required Level = "required"
	Advisory Level = "advisory"
)

// Subject is what a feature judges. It is a tag on the Feature.
type Subject string

// The subjects.
const (
	Codec  Subject = "codec" // only the built-in one can be reached
	Relay  Subject = "relay"
	Client Subject = "client"
)

var subjects = []Subject{Codec, Relay, Client}

// Need is something that a scenario asks of its stage. It is a tag on anything but the Rule.
type Need string

// The needs. features/README.md explains them to readers.
const (
	OwnNetwork Need = "own-network" // full budgets, and rooms that nobody uses afterwards
	Networks   Need = "networks"    // several source addresses
	OwnRelay   Need = "own-relay"   // a relay that conform started for this scenario alone
	Flood      Need = "flood"       // sustained traffic, which only such a relay may get
	Heavy      Need = "heavy"       // much of a processor
	Removes    Need = "removes"     // a removal, which may bar the tester's address from a room
	UDP        Need = "udp"         // datagrams with a source address, which a WebSocket message lacks
	Slow       Need = "slow"        // a real wait of over 20 s
	Simulated  Need = "simulated"   // what no real loopback has: IPv6 networks, or thousands of datagrams at one instant

	OwnStart Need = "own-start" // a game that conform starts for this scenario alone
	Save     Need = "save"      // leave to change the game's save
	Decides  Need = "decides"   // to see the offer, accept, remove and reset: by log and ini file, or by an adapter
	Ini      Need = "ini"       // the game's ini file
	Log      Need = "log"       // the game's log
	Profile  Need = "profile"   // a throwaway profile to look into
	Hands    Need = "hands"     // a player who acts at a chosen moment, which takes an adapter
)

var needs = []Need{OwnNetwork, Networks, OwnRelay, Flood, Heavy, Removes, UDP, Slow, Simulated, OwnStart, Save, Decides, Ini, Log, Profile, Hands}

// Catalog is the whole suite, in reading order.
type Catalog struct {
	Rules []*Rule
}

// Scenarios returns the scenarios of all rules.
func (c *Catalog) Scenarios() []*Scenario {
	var all []*Scenario
	for _, rule := range c.Rules {
		all = append(all, rule.Scenarios...)
	}
	return all
}

// Rule is one Gherkin Rule.
type Rule struct {
	Name      string // such as "join.capacity"
	Sentence  string
	Basis     Basis
	Subject   Subject
	File      string // such as "relay/01-joining.feature"
	Line      int
	Text      string // as written, with its reason and examples
	Scenarios []*Scenario
}

// Level follows from the basis.
func (r *Rule) Level() Level {
	if r.Basis == Promised || r.Basis == Needed {
		return Required
	}
	return Advisory
}

// Scenario is one Example, or one row of an outline's Examples.
type Scenario struct {
	Rule  *Rule
	Name  string // unique in the catalog
	ID    string // the rule's name, a slash, and the name as one word that needs no quoting
	Line  int
	Steps []Step // with the Background's

	needs []Need
	file  []string // the lines of its file
	own   []span   // those of them that it consists of
}

// Step is one step of a scenario, with its placeholders filled in.
type Step struct {
	Text  string // with its keyword
	Line  int
	SetUp bool // a Given, or an And after one
}

// span is the lines from first up to but without end, counted from 1.
type span struct{ first, end int }

// Needs reports whether the scenario has any of these needs.
func (s *Scenario) Needs(anyOf ...Need) bool {
	return slices.ContainsFunc(anyOf, func(n Need) bool { return slices.Contains(s.needs, n) })
}

// Alone returns the scenario's file with all other scenarios and rows blanked, since godog cannot select one row.
func (s *Scenario) Alone() []byte {
	lines := make([]string, len(s.file))
	for _, own := range s.own {
		copy(lines[own.first-1:], s.file[own.first-1:own.end-1])
	}
	return []byte(strings.Join(lines, "\n"))
}
