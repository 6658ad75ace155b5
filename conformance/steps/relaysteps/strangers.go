package relaysteps

import (
	"fmt"
	"slices"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// defineStrangers has the steps of someone who is no member and does not mean to become one.
func (w *world) defineStrangers(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` sends random datagrams of `+numbers+` bytes`, func(who, sizes string) {
		for _, size := range steps.Split(sizes) {
			w.player(who).Send(w.Bytes(atoi(size)), "random")
		}
	})
	steps.Define(sc, name+` sends a datagram of version `+number+` with `+number+` bytes`, func(who string, version, size int) {
		w.player(who).Send(w.otherVersion(wire.Version(version), size), "")
	})
	steps.Define(sc, name+` sends a CONNECT of version `+number, func(who string, version int) {
		p := w.player(who)
		r := p.NewRequest(wire.Create, w.NewRoom())
		r.Header.Version = wire.Version(version)
		p.Send(r.Pack(), "")
	})
	steps.Define(sc, name+` sends a (PING|DATA|KICK|LEAVE) in Tomas's name`, func(who, typeName string) {
		e := w.exampleOf(typeName)
		e.From, e.Bytes = w.player(who), e.Room.Retag(set(e.Bytes, sourceOffset, byte(w.player("Tomas").Seat.Member)))
		e.Send()
	})
	steps.Define(sc, name+` sends a header of type (CONNECT|DATA) and no payload`, func(who, typeName string) {
		w.player(who).Send(reframe(w.exampleOf(typeName).Bytes[:wire.HeaderSize], w.room), "without a payload")
	})
	steps.Define(sc, name+` sends a PING for a room that does not exist`, func(who string) {
		ping := w.exampleOf("PING")
		ping.From, ping.Bytes = w.player(who), w.NewRoom().Retag(flip(ping.Bytes, roomOffset+3))
		ping.Send()
	})
	steps.Define(sc, name+` gets ERROR 3 with a tag of zeros`, w.toldOfVersion)
	steps.Define(sc, name+` is sent nothing`, func(who string) error { return w.sentAtMost(who, 0) })
	steps.Define(sc, name+` has been sent no more bytes than s?he sent`, func(who string) error {
		return w.sentAtMost(who, w.player(who).BytesSent)
	})
}

func (w *world) otherVersion(version wire.Version, size int) []byte {
	d := wire.Datagram{Header: wire.Header{Version: version, Type: wire.TypeConnect}, Payload: w.Bytes(size - wire.HeaderSize)}
	return w.room.Retag(d.Append(nil))
}

// awaitArrival waits for a datagram for p that answers no exchange.
func (w *world) awaitArrival(p *peer.Player, wanted func(*peer.Arrival) bool) *peer.Arrival {
	find := func() int {
		return slices.IndexFunc(w.recent(), func(a *peer.Arrival) bool { return a.To == p && wanted(a) })
	}
	if w.Wait(func() bool { return find() >= 0 }, w.Patience()) {
		return w.recent()[find()]
	}
	return nil
}

func (w *world) toldOfVersion(who string) error {
	p, expected := w.player(who), "ERROR 3 (other version) with a tag of zeros"
	switch a := w.awaitArrival(p, func(*peer.Arrival) bool { return true }); {
	case a == nil:
		return w.missing(p, expected)
	case a.Flaw != "" || a.Reason != wire.OtherVersion || a.Tag != (wire.Tag{}):
		return mismatch(expected, "%s, with the tag %x", a, a.Tag)
	}
	return nil
}

func (w *world) sentAtMost(who string, most int) error {
	p := w.player(who)
	if err := w.settle(p); err != nil {
		return err
	}
	var (
		total int
		sizes []string
	)
	for _, a := range w.Inbox {
		if a.To == p && !a.Routine {
			total += len(a.Bytes)
			sizes = append(sizes, fmt.Sprintf("%s of %d", a.Type, len(a.Bytes)))
		}
	}
	if total > most {
		return unsure(fmt.Sprintf("at most %d bytes for %s", most, who), "%d bytes: %v", total, sizes)
	}
	return nil
}
