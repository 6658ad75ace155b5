package relaysteps

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

const (
	ofSize      = `(?: of (\d+) bytes)?`
	destination = `(everyone|himself|herself|a free number|number \d+|[A-Z][a-z]+)`
)

func (w *world) defineMessages(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` sends a message`+ofSize+` to `+destination, func(who, size, to string) {
		w.send(w.message(w.player(who), size, to))
	})
	steps.Define(sc, `each player sends a message to everyone`, func() {
		for _, p := range w.speakers() {
			w.send(w.message(p, "", "everyone"))
		}
	})
	steps.Define(sc, `each player sends a message to each other player`, func() {
		for _, p := range w.speakers() {
			for _, other := range w.roommates(p) {
				w.send(w.message(p, "", other.Name))
			}
		}
	})
	steps.Define(sc, name+` sends that datagram again`, func(string) { w.sent[0].Send() })
	steps.Define(sc, `it reaches nobody`, func() error { return w.reaches(nil) })
	steps.Define(sc, `it reaches `+names+` and nobody else`, func(list string) error { return w.reaches(w.players(list)) })
	steps.Define(sc, `each (?:message reaches its receivers|PONG reaches its sender) and nobody else`, w.delivered)
	steps.Define(sc, `each copy has the very bytes that were sent`, w.copiesUnchanged)
	steps.Define(sc, `it arrives twice`, w.arrivesTwice)

	steps.Define(sc, `each player sends a PING`, func() {
		for _, p := range w.speakers() {
			w.send(p.NewPing())
		}
	})
	steps.Define(sc, name+`'s PING is answered`, w.pingAnswered)
	steps.Define(sc, name+`'s PING is not answered`, w.pingIgnored)
	steps.Define(sc, name+`'s PING from the old address is not answered`, func(who string) error {
		ping := w.player(who).NewPing()
		ping.FromOldAddress = true
		return w.unanswered(ping, "no PONG for a PING from "+who+"'s old address")
	})
	steps.Define(sc, name+` sends a PING with a payload of `+number+` bytes`, w.oddPing)
	steps.Define(sc, name+` gets no PONG`, func(string) error { return w.onlyRosters() })
	steps.Define(sc, name+` gets a PONG with `+number+` bytes`, w.pongOfSize)
}

func (w *world) send(e *peer.Exchange) { w.sent = append(w.sent, e.Send()) }

// roommates returns the other members of p's room.
func (w *world) roommates(p *peer.Player) []*peer.Player {
	room := w.membersOf(p.Seat.Room)
	if i := slices.IndexFunc(w.others, func(r []*peer.Player) bool { return r[0].Seat.Room == p.Seat.Room }); i >= 0 {
		room = w.others[i]
	}
	return steps.Filter(room, func(other *peer.Player) bool { return other != p })
}

// addressee returns the destination that these words name, and who should get what p sends there.
func (w *world) addressee(p *peer.Player, to string) (wire.MemberID, []*peer.Player) {
	if digits, ok := strings.CutPrefix(to, "number "); ok {
		return wire.MemberID(atoi(digits)), nil
	}
	switch to {
	case "everyone":
		return wire.Everyone, w.roommates(p)
	case "himself", "herself":
		return p.Seat.Member, nil
	case "a free number":
		return w.freeNumber(), nil
	}
	return w.player(to).Seat.Member, w.players(to)
}

func (w *world) freeNumber() wire.MemberID {
	taken := seats(w.membersOf(w.room))
	free := wire.MemberID(wire.MaxMembers)
	for _, used := taken.Find(free); used; _, used = taken.Find(free) {
		free--
	}
	return free
}

func messageSize(digits string) int {
	if digits == "" {
		return peer.SmallestMessage
	}
	return atoi(digits)
}

func (w *world) message(p *peer.Player, size, to string) *peer.Exchange {
	id, receivers := w.addressee(p, to)
	return p.NewMessage(id, messageSize(size), receivers)
}

func (w *world) reaches(receivers []*peer.Player) error {
	w.sent[0].Receivers = receivers
	return w.delivered()
}

func describe(e *peer.Exchange) string {
	if e.Reply == wire.TypePong {
		return "PONG for " + e.From.Name + "'s PING"
	}
	return "copy of " + e.From.Name + "'s DATA"
}

func (w *world) arrived() error {
	if e := w.Complete(w.sent...); e != nil {
		return w.missing(e.Lacking(), fmt.Sprintf("a %s at %s, in three tries", describe(e), e.Lacking().Name))
	}
	return nil
}

// delivered checks that each datagram sent has reached each of its receivers once, and nobody else.
func (w *world) delivered() error {
	if err := w.arrived(); err != nil {
		return err
	}
	if err := w.settle(w.sent[0].From); err != nil {
		return err
	}
	for _, e := range w.sent {
		for _, a := range e.Drew() {
			if a.Old || !slices.Contains(e.Receivers, a.To) {
				where := a.To.Name
				if a.Old {
					where += "'s old address"
				}
				return mismatch(onlyForReceivers(e), "one at %s: %s", where, a)
			}
		}
		if len(e.Replies) > e.Sends*len(e.Receivers) {
			return unsure(fmt.Sprintf("one %s for each of %s", describe(e), join(e.Receivers)), "%d in all", len(e.Replies))
		}
	}
	return nil
}

func onlyForReceivers(e *peer.Exchange) string {
	if len(e.Receivers) == 0 {
		return "no " + describe(e) + " anywhere"
	}
	return fmt.Sprintf("a %s at %s only", describe(e), join(e.Receivers))
}

func (w *world) copiesUnchanged() error {
	e := w.sent[0]
	if err := w.arrived(); err != nil {
		return err
	}
	for _, a := range e.Replies {
		if !bytes.Equal(a.Bytes, e.Bytes) {
			return mismatch(fmt.Sprintf("%d bytes that start %.32x", len(e.Bytes), e.Bytes), "%d that start %.32x", len(a.Bytes), a.Bytes)
		}
	}
	return nil
}

func (w *world) arrivesTwice() error {
	e := w.sent[0]
	if !w.Wait(func() bool { return len(e.Replies) >= 2 }, w.Patience()) {
		return w.Missing("two copies", fmt.Sprint(len(e.Replies)))
	}
	return nil
}

func (w *world) pingAnswered(who string) error {
	p := w.player(who)
	if w.Complete(p.NewPing().Send()) != nil {
		return w.missingPong(p)
	}
	p.KeepAlive()
	return nil
}

func (w *world) pingIgnored(who string) error {
	p := w.player(who)
	p.Gone()
	return w.unanswered(p.NewPing(), "no PONG for "+who+", who should no longer be a member")
}

func (w *world) unanswered(ping *peer.Exchange, expected string) error {
	if err := w.settle(ping.Send().From); err != nil {
		return err
	}
	if len(ping.Replies) > 0 {
		return unsure(expected, "%s", ping.Replies[0])
	}
	return nil
}

// oddPing sends a PING whose payload is cut short or has more behind it.
func (w *world) oddPing(who string, size int) {
	p := w.player(who)
	ping := p.NewPing()
	ping.Bytes = p.Datagram(wire.TypePing, wire.Relay, slices.Concat(ping.Bytes[wire.HeaderSize:], w.Bytes(size))[:size])
	w.send(ping)
}

func (w *world) pongOfSize(who string, size int) error {
	if err := w.arrived(); err != nil {
		return err
	}
	if pong := w.sent[0].Replies[0]; len(pong.Payload) != size {
		return mismatch(fmt.Sprintf("a PONG for %s with %d bytes", who, size), "%s", pong)
	}
	return nil
}
