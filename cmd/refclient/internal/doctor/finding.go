package doctor

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/coopspec/reference/wire"
)

type topic string

const (
	addressTopic topic = "Address"
	relayTopic   topic = "Relay"
	joinTopic    topic = "Joining"
	delayTopic   topic = "Delay"
	lossTopic    topic = "Loss"
	sizeTopic    topic = "Size"
)

func family(address netip.AddrPort) topic {
	if address == WebSocketRelay {
		return relayTopic
	}
	if address.Addr().Is4() {
		return "IPv4"
	}
	return "IPv6"
}

type grade string

const (
	good     grade = "ok"
	note     grade = "note"
	warning  grade = "warning"
	untested grade = "unknown"
	problem  grade = "PROBLEM"
)

// Finding is the outcome of one check.
type Finding struct {
	topic   topic
	Cause   Cause
	figures []fmt.Stringer
}

// String returns the finding and its next step, as lines that fit a terminal.
func (f Finding) String() string {
	const head, width = "%-8s %-8s ", 60
	w := causes[f.Cause]
	text := w.says
	if w.next != "" {
		text += "\nNext: " + w.next
	}
	for _, figure := range f.figures {
		text = strings.Replace(text, "{}", figure.String(), 1)
	}
	text = strings.ReplaceAll(ansi.Wordwrap(text, width, ""), "\n", "\n"+fmt.Sprintf(head, "", ""))
	return fmt.Sprintf(head+"%s\n", w.grade, f.topic, text)
}

// Findings are in the order of the checks.
type Findings []Finding

// Causes returns what was found.
func (all Findings) Causes() (found []Cause) {
	for _, f := range all {
		found = append(found, f.Cause)
	}
	return found
}

func (all Findings) have(g grade) bool {
	return slices.ContainsFunc(all, func(f Finding) bool { return causes[f.Cause].grade == g })
}

// CanPlay reports whether every check was made, and none found a problem.
func (all Findings) CanPlay() bool { return !all.have(problem) && !all.have(untested) }

func (all Findings) verdict() string {
	switch {
	case all.have(problem):
		return "Something is in the way of playing here. Start with the first problem."
	case all.have(untested):
		return "No problem was found, but not everything could be tested."
	case all.have(warning):
		return "You can play here, but it may not feel smooth."
	}
	return "You can play here."
}

// The figures that a finding can hold. None of them prints an address.
type (
	families     []netip.AddrPort
	version      wire.Version
	milliseconds time.Duration
	byteCount    int
	share        struct{ part, whole int }
)

func (f families) String() string {
	if len(f) == 1 {
		return string(family(f[0])) + " only"
	}
	return "IPv4 and IPv6"
}

func (v version) String() string {
	if wire.Version(v) == wire.ProtocolVersion { // it wrote its refusal in our version
		return "another protocol version"
	}
	return fmt.Sprint("protocol ", uint8(v))
}

func (m milliseconds) String() string {
	if ms := time.Duration(m).Milliseconds(); ms > 0 {
		return fmt.Sprint(ms, " ms")
	}
	return "under 1 ms"
}

func (b byteCount) String() string { return fmt.Sprint(int(b), " bytes") }

func (s share) String() string {
	return fmt.Sprintf("%d of %d round trips (%d%%)", s.part, s.whole, 100*s.part/s.whole)
}
