package clientsteps

import (
	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineRosters(sc *godog.ScenarioContext) {
	steps.Define(sc, `a roster that is `+number+` (ahead|behind) lists `+name, func(lead int, way, name string) {
		if way == "behind" {
			lead = -lead
		}
		number := w.Sequence + wire.Sequence(lead)
		w.listOnce(name, func(roster wire.Roster) wire.Datagram { return w.RosterDatagram(number, roster) })
		if number.Follows(w.Sequence) { // for the next scenario on this stage
			w.Sequence = number
		}
	})
	steps.Define(sc, `a roster with `+oneOf(oddRosters)+` lists `+name, func(flaw, name string) {
		w.Sequence++
		w.listOnce(name, func(roster wire.Roster) wire.Datagram { return oddRosters[flaw](w, roster) })
	})
	steps.Define(sc, `a forged roster has been taken, `+number+` ahead of the relay's`, func(lead int) {
		w.Send(w.RosterDatagram(w.Sequence+wire.Sequence(lead), w.Roster()))
	})
	steps.Define(sc, name+` comes into the relay's own rosters`, func(name string) { w.List(w.member(name)) })
}

// listOnce sends one roster that has a newcomer as its last entry, and no further rosters.
func (w *world) listOnce(name string, datagram func(wire.Roster) wire.Datagram) {
	m := w.member(name)
	m.Seat.Member, w.NoRosters = w.FreeNumber(), true
	w.Send(datagram(append(w.Roster(), m.Entry())))
	w.AwaitGreeting(m)
}

var oddRosters = map[string]func(*world, wire.Roster) wire.Datagram{
	"another room's tag": func(w *world, r wire.Roster) wire.Datagram { return w.strangersTag(w.RosterDatagram(w.Sequence, r)) },
	"another room id": func(w *world, r wire.Roster) wire.Datagram {
		d := w.RosterDatagram(w.Sequence, r)
		d.Room++
		return w.Retag(d)
	},
	"a number twice": func(w *world, r wire.Roster) wire.Datagram { return w.RosterDatagram(w.Sequence, append(r, r[0])) },
	"the number 9": func(w *world, r wire.Roster) wire.Datagram {
		return w.RosterDatagram(w.Sequence, append(r, wire.Entry{Member: 9, Session: 1}))
	},
	"its last entry cut short": func(w *world, r wire.Roster) wire.Datagram {
		d := w.RosterDatagram(w.Sequence, r)
		d.Payload = d.Payload[:len(d.Payload)-1]
		return w.Retag(d)
	},
	"the away mark": func(w *world, r wire.Roster) wire.Datagram {
		r[len(r)-1].Marks = wire.Away
		return w.RosterDatagram(w.Sequence, r)
	},
}
