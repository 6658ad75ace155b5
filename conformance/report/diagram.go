package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

// diagram is a sequence diagram. Its lanes are counted from 0.
type diagram struct {
	Lanes  []string
	Arrows []arrow
}

type arrow struct {
	trace.Line
	Kind        string // such as "CONNECT"
	Left, Width int
	Leftward    bool
}

// diagramOf puts the scripted members to the left of the relay, and the players or the game to the right. So a
// member's message crosses the relay's lane on its way to the game.
func diagramOf(lines []trace.Line) (d diagram) {
	var members, players []string
	add := func(lanes *[]string, name string) {
		if name != "" && !slices.Contains(*lanes, name) {
			*lanes = append(*lanes, name)
		}
	}
	add(&players, trace.Relay)
	for _, line := range lines {
		add(&members, line.Member)
		add(&players, line.From)
		add(&players, line.To)
	}
	d.Lanes = slices.Concat(members, players)
	for _, line := range lines {
		from, to := len(members)+slices.Index(players, line.From), len(members)+slices.Index(players, line.To)
		if line.Member != "" {
			from = slices.Index(members, line.Member)
		}
		line.From = cmp.Or(line.Member, line.From)
		d.Arrows = append(d.Arrows, arrow{line, kindOf(line.Datagram), min(from, to), max(from-to, to-from), to < from})
	}
	return d
}

// kindOf returns the type that a description starts with, or "?" for bytes that have none.
func kindOf(description string) string {
	first, _, _ := strings.Cut(description, " ")
	if _, named := wire.TypeNamed(first); named {
		return first
	}
	return "?"
}
