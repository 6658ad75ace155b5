package capture

import (
	"fmt"
	"net/netip"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

// rule is a rule's name in features/.
type rule string

// party is whose address or name a frame bears. A capture cannot tell whether someone else has forged that.
type party struct {
	room    *room // nil outside any
	player  *player
	address netip.AddrPort // of a sender that is no known player
	relay   bool
}

func (p *player) party() party { return party{room: p.room, player: p} }

func relayOf(r *room, address netip.AddrPort) party {
	return party{room: r, address: address, relay: true}
}

func (l *link) sender(d datagram) party {
	if d.up {
		return l.seat.player.party()
	}
	return relayOf(l.seat.player.room, d.relay)
}

type findingKey struct {
	rule rule
	party
}

// charge is a breach with its frame.
type charge struct {
	findingKey
	Moment
	text, datagram string
}

// accuse notes that the datagram at hand breaks a rule.
func (a *analysis) accuse(broken rule, by party, format string, args ...any) {
	key := findingKey{broken, by}
	if a.findings[key] != nil { // only the first is put into words
		a.file(charge{findingKey: key, Moment: a.now})
		return
	}
	a.file(a.charge(key, format, args...))
}

func (a *analysis) charge(key findingKey, format string, args ...any) charge {
	return charge{key, a.now, fmt.Sprintf(format, args...), a.censor.hide(trace.Describe(a.bytes))}
}

func (a *analysis) file(c charge) {
	f := a.findings[c.findingKey]
	if f == nil {
		if !a.limits.findings.take() {
			return
		}
		f = &Finding{Rule: string(c.rule), By: c.address.String(), Seconds: c.Seconds, Text: c.text, Datagram: c.datagram, who: c.player}
		if c.relay {
			f.By = "the relay " + f.By
		}
		if c.room != nil {
			f.Room = c.room.current.id.String()
		}
		a.findings[c.findingKey], a.report.Findings = f, append(a.report.Findings, f)
	}
	if f.Count++; len(f.Frames) < maxFindingFrames {
		f.Frames = append(f.Frames, c.Frame)
	}
}

var payloadRules = map[wire.Type]rule{
	wire.TypeConnect: "payload.connect", wire.TypeChallenge: "payload.challenge", wire.TypeJoined: "payload.joined",
	wire.TypeError: "payload.error", wire.TypeRoster: "payload.roster", wire.TypePing: "payload.ping",
	wire.TypePong: "payload.ping", wire.TypeKick: "payload.kick",
}

// parsed reports whether a payload had no fault, and names the one that it had.
func (a *analysis) parsed(d datagram, by party, fault error) bool {
	if fault != nil {
		a.accuse(payloadRules[d.Type], by, "the payload of a %s does not parse: %v", d.Type, fault)
	}
	return fault == nil
}
