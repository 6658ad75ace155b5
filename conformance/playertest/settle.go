package playertest

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// Patience is how much simulated time the room is given to get anywhere.
const Patience = 10 * time.Minute

const (
	lookPeriod = 500 * time.Millisecond
	// calm outlasts the second that a maker may wait before it signs, or a player before it takes a new name.
	calm = 2 * time.Second
)

// Gather has the first game make the room and the others join it. Then all accept, and the room settles.
func (r *Room) Gather() error {
	if len(r.Games) == 0 {
		return errors.New("the room has no games: add some first")
	}
	err := r.Games[0].Create(r.Secret)
	r.RunUntil(r.Games[0].seated, Patience)
	for _, g := range r.Games[1:] {
		err = errors.Join(err, g.Join(r.Secret))
	}
	if err != nil {
		return err
	}
	return r.AcceptAll()
}

func (g *Game) seated() bool { return g.View().State.Seated() }

// AcceptAll waits until the games in the room know each other, has each accept its offer, and lets the room settle.
func (r *Room) AcceptAll() error {
	if err := r.await(Patience, func(g *Game, _ []*Game) string { return g.lacksOffer() }); err != nil {
		return err
	}
	for _, g := range r.present() {
		if offer := g.Offer(); offer.State == progress.OfferPending {
			if err := g.Accept(offer.Number); err != nil {
				return fmt.Errorf("%s: %w", g.Name, err)
			}
		}
	}
	return r.Settle()
}

// Settle runs until every game that is neither idle nor removed is in the room, knows the others, and holds what they hold. If that
// never comes, as while one has flags that another has not accepted, the error says who lacks what.
func (r *Room) Settle() error { return r.SettleWithin(Patience) }

// SettleWithin is Settle with another limit.
func (r *Room) SettleWithin(limit time.Duration) error {
	return r.await(limit, func(g *Game, all []*Game) string {
		if g.Sums() != all[0].Sums() {
			return "holds other progress than " + all[0].Name
		}
		if !g.View().CaughtUp {
			return "has not caught up"
		}
		return ""
	})
}

// present leaves out a removed game that is still in the room, as when the relay never got the maker's request.
func (r *Room) present() []*Game {
	var removed []message.KeyID
	for _, g := range r.Games {
		for _, m := range g.Offer().Members {
			if m.Removed {
				removed = append(removed, m.Key)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Games), func(g *Game) bool {
		view := g.View()
		return view.State == session.Idle || slices.Contains(removed, view.Key)
	})
}

// await runs until no game has lacked anything for a while.
func (r *Room) await(limit time.Duration, lacks func(g *Game, all []*Game) string) error {
	var last error
	for waited, calmFor := time.Duration(0), time.Duration(0); waited < limit || calmFor > 0; waited += lookPeriod {
		r.Run(lookPeriod)
		if err := r.firstLack(lacks); err != nil {
			last, calmFor = err, 0
		} else if calmFor += lookPeriod; calmFor >= calm {
			return nil
		}
	}
	return fmt.Errorf("the room did not settle in %v: %w", limit, last)
}

func (r *Room) firstLack(lacks func(g *Game, all []*Game) string) error {
	all := r.present()
	var keys []message.KeyID
	for _, g := range all {
		keys = append(keys, g.View().Key)
	}
	for _, g := range all {
		lack := g.lacksCompany(keys, all[0])
		if lack == "" {
			lack = lacks(g, all)
		}
		if lack != "" {
			return fmt.Errorf("%s %s", g.Name, lack)
		}
	}
	return nil
}

func (g *Game) lacksCompany(keys []message.KeyID, first *Game) string {
	unknown := func(m player.Member) bool { return m.Key == 0 || !slices.Contains(keys, m.Key) }
	view := g.View()
	switch others := slices.DeleteFunc(view.Members, func(m player.Member) bool { return m.Removed }); {
	case view.State != session.InRoom || g.cutOff:
		return "is not in the room"
	case len(others) != len(keys)-1 || slices.ContainsFunc(others, unknown):
		return "does not know who is in the room"
	case g.epoch != first.epoch:
		return "has other rules than " + first.Name
	}
	return ""
}

func (g *Game) lacksOffer() string {
	if state := g.Offer().State; state != progress.OfferPending && state != progress.OfferAccepted {
		return "has no offer that it could accept"
	}
	return ""
}
