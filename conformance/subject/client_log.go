package subject

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/adapter"
)

// The lines that conform reads, as spec/driving.md has them. They are anchored, since a name could hold any of them.
const (
	syncPrefix  = "[host] coop: sync: "
	fingerprint = `([0-9a-f]{4}(?:-[0-9a-f]{4}){3})`
)

var (
	offerLine        = regexp.MustCompile(`^(?:a room to accept|the room changed [^;]*|another save is played [^;]*); in the room: (.+); rules: ([a-z, ]+), signed by key ` + fingerprint + `$`)
	offerMember      = regexp.MustCompile(`(.*?) \(member \d, (?:key ` + fingerprint + `|not identified)[^)]*\)(?:, |$)`)
	numberLine       = regexp.MustCompile(`^nothing from the room is applied to this game until you accept it: put coop_accept = ([0-9a-f]{8}) into `)
	unidentifiedLine = regexp.MustCompile(`^\d+ member\(s\) in the room are not identified`)
	acceptedLine     = regexp.MustCompile(`^room accepted \(`)
	spenderLine      = regexp.MustCompile(`^key ` + fingerprint + ` \(.*\) took (\d+) keys, `)
)

// offerIn returns what a game's log has last shown its player.
func offerIn(log string) (adapter.Shown, error) {
	shown, took := adapter.Shown{State: adapter.NoOffer}, map[string]int64{}
	for line := range strings.Lines(log) {
		line, isSync := strings.CutPrefix(strings.TrimRight(line, "\r\n"), syncPrefix)
		if !isSync {
			continue
		}
		if parts := offerLine.FindStringSubmatch(line); parts != nil {
			shown = offerOf(parts[1], parts[2], parts[3])
		} else if parts := numberLine.FindStringSubmatch(line); parts != nil {
			shown.State, shown.Number = adapter.Pending, parts[1]
		} else if parts := spenderLine.FindStringSubmatch(line); parts != nil {
			took[parts[1]], _ = strconv.ParseInt(parts[2], 10, 64) // too many digits give the highest number
		}
		switch {
		case unidentifiedLine.MatchString(line):
			shown.State = adapter.Blocked
		case acceptedLine.MatchString(line):
			shown.State = adapter.Accepted
		}
	}
	if shown.Took = took; !strings.Contains(log, "[host] coop: ") {
		return shown, catalog.OutOfReach("needs the game's log lines on the command's standard error")
	}
	return shown, nil
}

func offerOf(members, rules, signer string) adapter.Shown {
	shown := adapter.Shown{State: adapter.NoOffer, Rules: adapter.ParseRules(rules), Signer: signer}
	for _, parts := range offerMember.FindAllStringSubmatch(members, -1) {
		shown.Members = append(shown.Members, adapter.Member{Name: parts[1], Key: parts[2]})
	}
	return shown
}
