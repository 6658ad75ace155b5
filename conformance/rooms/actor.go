package rooms

import (
	"slices"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/conformance/rooms/ledger"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// actor is a person at a game, who tells the ledger what they do and see.
type actor struct {
	*playertest.Game
	who   Person
	room  *room
	books *ledger.Player

	key    message.KeyID   // the latest
	keys   []message.KeyID // that Mira has not removed
	resets message.PoolsEpoch
	offer  progress.Offer
	overheard

	inside          bool // or trying to get in
	unwelcome       bool // leaves at the next rest
	deaf, dithering bool
}

func (r *room) actor(who Person) *actor {
	if r.actors[who] == nil {
		a := &actor{Game: r.Add(who.String(), nil), who: who, room: r, books: r.ledger.Add(who.String())}
		a.Observe, a.Hears = a.observe, a.hears
		r.actors[who] = a
	}
	return r.actors[who]
}

func (a *actor) hears(datagram []byte) bool {
	a.record(datagram)
	return !a.deaf
}

func (a *actor) observe(event player.Event) {
	switch event := event.(type) {
	case player.Write:
		if event.Hash == keys {
			a.room.note(a.books.Counts(int(event.Value)))
		} else {
			a.room.note(a.books.Given(ledger.Flag(event.Hash)))
		}
	case player.Offered:
		a.offer = event.Offer
		a.decide()
	case player.Session:
		a.observeSession(event.Event)
	case player.Sync:
		a.observeSync(event.Event)
	}
}

func (a *actor) observeSession(event session.Event) {
	switch event.(type) {
	case session.Entered:
		if key := a.View().Key; key != a.key {
			a.key, a.keys, a.room.holders[key] = key, append(a.keys, key), a
		}
		a.books.Enters(ledger.Key(a.key))
	case session.RoomGone:
		a.books.LosesRoom()
	case session.Ended:
		a.books.Leaves()
	}
}

func (a *actor) observeSync(event progress.Event) {
	switch event := event.(type) {
	case progress.RulesAdopted:
		if event.Signer == a.room.actor(Mira).key {
			a.resets = event.PoolsEpoch
			a.books.Adopts(ledger.Rules{Resets: int(event.PoolsEpoch), Admitted: ledgerKeys(event.Admitted), Removed: ledgerKeys(event.Removed)})
		}
	case progress.CaughtUp:
		if company, honest := a.company(); honest && !a.room.forger.misled {
			a.books.CatchesUp(company)
		}
	case progress.PoolJoined:
		a.books.Joins()
	}
}

// company returns the others in the room, and whether all are known and in good standing.
func (a *actor) company() (others []*ledger.Player, honest bool) {
	for _, m := range a.Offer().Members {
		other := a.room.holders[m.Key]
		if other == nil || other.unwelcome || m.Removed {
			return nil, false
		}
		others = append(others, other.books)
	}
	return others, true
}

func (a *actor) decide() {
	if !a.dithering {
		a.accept(a.who == Stranger)
	}
}

// accept compares the keys first, as the description tells players to.
func (a *actor) accept(evenStranger bool) bool {
	if a.offer.State != progress.OfferPending || a.offer.Signer != a.room.actor(Mira).key {
		return false
	}
	var shown []message.KeyID
	for _, m := range a.offer.Members {
		switch holder := a.room.holders[m.Key]; {
		case m.Removed:
		case holder == nil, holder.who == Stranger && !evenStranger:
			return false
		default:
			shown = append(shown, m.Key)
		}
	}
	if a.Accept(a.offer.Number) != nil {
		return false // the next offer is on its way
	}
	a.books.Accepts(ledgerKeys(shown))
	return true
}

func ledgerKeys(ids []message.KeyID) (converted []ledger.Key) {
	for _, id := range ids {
		converted = append(converted, ledger.Key(id))
	}
	return converted
}

func (a *actor) count() int { return int(a.Save[keys]) }

func (a *actor) flags() map[ledger.Flag]bool {
	flags := map[ledger.Flag]bool{}
	for hash := range a.Save {
		if hash != keys {
			flags[ledger.Flag(hash)] = true
		}
	}
	return flags
}

// removed reports whether Mira has removed the player's latest key.
func (a *actor) removed() bool { return a.key != 0 && !slices.Contains(a.keys, a.key) }
