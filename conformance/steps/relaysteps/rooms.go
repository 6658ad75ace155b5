package relaysteps

import (
	"errors"
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// regulars fill "a room of 8 players", in this order.
var regulars = []string{"Mira", "Tomas", "Ines", "Dag", "Bea", "Olle", "Priya", "Jun"}

// batch is how many attempts are under way at once: few enough for any relay's socket buffer.
const batch = 32

func (w *world) defineRooms(sc *godog.ScenarioContext) {
	steps.Define(sc, `a room of `+names, func(list string) error { return w.theRoomOf(steps.Split(list)) })
	steps.Define(sc, `a room of ([1-8]) players?`, func(count int) error { return w.theRoomOf(regulars[:count]) })
	steps.Define(sc, `another room of `+names, func(list string) error { return w.fill(w.NewRoom(), w.players(list)) })
	steps.Define(sc, number+` other rooms of ([1-8]) players?`, w.otherRooms)
	steps.Define(sc, number+` more sessions have been used in the room`, w.useSessions)
	steps.Define(sc, name+` (?:leaves|has left)`, func(who string) {
		w.changedAt = w.Now()
		w.player(who).Leave()
	})
	steps.Define(sc, `everyone (?:leaves|has left)`, func() {
		for _, p := range w.membersOf(w.room) {
			p.Leave()
		}
	})
	steps.Define(sc, name+`'s game restarts`, func(who string) { w.player(who).Restart() })
}

func (w *world) theRoomOf(names []string) (err error) {
	if !w.Lends {
		w.room = w.NewRoom()
		players := make([]*peer.Player, len(names))
		for i, name := range names {
			players[i] = w.player(name)
		}
		return w.fill(w.room, players)
	}
	w.room, w.cast, err = w.Borrow(names)
	if refused, ok := errors.AsType[peer.Refused](err); ok {
		err = w.admitted(refused.Attempt)
	}
	if m, ok := errors.AsType[catalog.Mismatch](err); ok { // an earlier scenario may be the cause
		return catalog.Undecided("the room that scenarios take turns in could not be set up: " + m.Error())
	}
	return err
}

// intentOf is that of the player at this place in a new room.
func intentOf(place int) wire.Intent {
	if place == 0 {
		return wire.Create
	}
	return wire.Join
}

func (w *world) fill(room *peer.Room, players []*peer.Player) error {
	for i, p := range players {
		if err := w.admitted(w.ask(p, p.NewRequest(intentOf(i), room), peer.AnswerChallenges)); err != nil {
			return err
		}
	}
	return nil
}

// otherRooms opens rooms of unnamed players, each on a network of its own.
func (w *world) otherRooms(count, size int) error {
	w.others = make([][]*peer.Player, count)
	for first := 0; first < count; first += batch {
		group := w.others[first:min(first+batch, count)]
		rooms, sites := make([]*peer.Room, len(group)), make([]*peer.Site, len(group))
		for i := range group {
			rooms[i], sites[i] = w.NewRoom(), w.NewSite()
		}
		for place := range size {
			var attempts []*peer.Attempt
			for i := range group {
				p := w.NewPlayer(fmt.Sprintf("room %d player %d", first+i+1, place+1), sites[i])
				group[i] = append(group[i], p)
				attempts = append(attempts, p.Start(p.NewRequest(intentOf(place), rooms[i]), peer.AnswerChallenges))
			}
			w.Finish(attempts...)
			if err := w.admitted(attempts...); err != nil {
				return err
			}
		}
	}
	return nil
}

// useSessions lets visitors join and leave, a few at a time, each network within its joins.
func (w *world) useSessions(count int) error {
	const atOnce, visitsEach = 3, 18
	var visitors []*peer.Player
	for round := range (count + atOnce - 1) / atOnce {
		if round%visitsEach == 0 {
			for _, p := range visitors {
				p.Close()
			}
			visitors = w.strangers(atOnce)
		}
		var attempts []*peer.Attempt
		for _, p := range visitors[:min(atOnce, count-round*atOnce)] {
			p.Restart()
			attempts = append(attempts, p.Start(p.NewRequest(wire.Join, w.room), peer.AnswerChallenges))
		}
		w.Finish(attempts...)
		if err := w.admitted(attempts...); err != nil {
			return err
		}
		for _, a := range attempts {
			a.Player.SendLeave()
		}
	}
	return w.settle(visitors...)
}

// strangers returns unnamed players, each on a network of its own.
func (w *world) strangers(count int) []*peer.Player {
	players := make([]*peer.Player, count)
	for i := range players {
		players[i] = w.NewPlayer("a stranger", w.NewSite())
	}
	return players
}
