package relaysteps

import (
	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineRemoval(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` removes `+name, w.removes)
	steps.Define(sc, name+` has removed `+name, func(who, target string) error {
		if err := w.removes(who, target); err != nil {
			return err
		}
		return w.rosterLists(w.membersOf(w.room))
	})
	steps.Define(sc, name+` sends a KICK for `+name, func(who, target string) { w.kick(who, kickFor(w.player(target).Seat)) })
	steps.Define(sc, name+` sends a KICK for (?:`+name+`'s number|number `+number+`) with (a made-up session|the session before|\w+'s session)`, w.oddKick)
	steps.Define(sc, name+` sends a KICK for `+name+` with (?:her|his) session wrong in its (first|last) byte`, func(who, target, end string) {
		payload := kickFor(w.player(target).Seat).Append(nil)
		flipEnd(payload[1:], end)
		w.player(who).SendTwice(wire.TypeKick, payload)
	})
	steps.Define(sc, name+` gets a notice of (?:her|his) removal`, w.getsNotice)
}

func kickFor(seat peer.Seat) wire.Kick { return wire.Kick{Member: seat.Member, Session: seat.Session} }

func (w *world) kick(who string, kick wire.Kick) {
	w.changedAt = w.Now()
	w.player(who).SendTwice(wire.TypeKick, kick.Append(nil))
}

// removes returns once the relay has had its chance to act.
func (w *world) removes(who, target string) error {
	w.kick(who, kickFor(w.player(target).Seat))
	w.player(target).Gone()
	return w.pingAll(w.players(who))
}

func (w *world) oddKick(who, target, digits, session string) {
	kick := wire.Kick{Member: wire.MemberID(atoi(digits)), Session: wire.Session(w.Random.Uint64())}
	if target != "" {
		kick.Member = w.player(target).Seat.Member
	}
	if owner := placeOwner.FindStringSubmatch(session); owner != nil {
		kick.Session = w.player(owner[1]).Seat.Session
	} else if session == "the session before" {
		kick.Session = w.player(target).Former.Session
	}
	w.kick(who, kick)
}

func (w *world) getsNotice(who string) error {
	p := w.player(who)
	notice := func(a *peer.Arrival) bool {
		return a.Reason == wire.Removed && a.Nonce == 0 && p.Seat.Room.Tagger.Verify(a.Datagram)
	}
	if w.awaitArrival(p, notice) == nil {
		return w.missing(p, "ERROR 8 (removed) for "+who+", with nonce 0 and the room's tag")
	}
	return nil
}
