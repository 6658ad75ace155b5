package clientsteps

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
)

// decisions is what the steps remember of the player's.
type decisions struct {
	read     string // the number of the offer that she last read
	old      string // and of the last that she accepted, or put aside
	wroteIni bool
}

func (w *world) defineOffers(sc *godog.ScenarioContext) {
	steps.Define(sc, `the offer shows `+quoted+` with `+name+`'s key`, func(shown, name string) error {
		key := w.member(name).ID().String()
		is := func(m adapter.Member) bool {
			return m.Key == key && m.Name != "" && cleaned(shown).FindString(m.Name) == m.Name
		}
		return w.shows(fmt.Sprintf("an offer with %q and key %s", shown, key), func(o adapter.Shown) bool { return slices.ContainsFunc(o.Members, is) })
	})
	steps.Define(sc, `the offer shows the room's rules, signed by Mira's key`, func() error {
		return w.shows(fmt.Sprintf("an offer of %s, signed by %s", w.Charter.Modes, w.Mira.ID()), func(o adapter.Shown) bool {
			return o.Signer == w.Mira.ID().String() && maps.Equal(o.Rules, adapter.RulesOf(w.Charter.Modes))
		})
	})
	steps.Define(sc, `the room cannot be accepted`, func() error {
		return w.shows("a room that cannot be accepted", func(o adapter.Shown) bool { return o.State == adapter.Blocked })
	})
	steps.Define(sc, `the player has read the offer`, func() error {
		defer func() { w.old = w.read }()
		return w.readOffer()
	})
	steps.Define(sc, `the game makes a new offer`, w.readOffer)
	steps.Define(sc, `the game makes no new offer`, func() error {
		w.Pass(readTime)
		return inTurn(w.Refresh, func() error { return w.shows("the accepted room", isAccepted) })
	})
	steps.Define(sc, `the player (?:accepts|has accepted) the offer`, func() error {
		accept := func() error {
			w.old = w.read
			return w.Do(adapter.Command{Do: adapter.Accept, Number: w.read})
		}
		return inTurn(w.readOffer, accept, func() error { return w.shows("the room to be accepted", isAccepted) })
	})
	steps.Define(sc, `the player accepts the offer that she read`, func() error {
		_, err := w.Try(adapter.Command{Do: adapter.Accept, Number: w.read})
		w.Pass(readTime)
		return err
	})
	steps.Define(sc, `the maker is shown that `+name+` took `+number+` keys`, func(name string, took int64) error {
		key := w.member(name).ID().String()
		return w.shows(fmt.Sprintf("that key %s took %d keys", key, took), func(o adapter.Shown) bool { return o.Took[key] == took })
	})
}

func isAccepted(o adapter.Shown) bool { return o.State == adapter.Accepted }

// shows waits until what the player is shown is as expected.
func (w *world) shows(expected string, holds func(adapter.Shown) bool) error {
	const showTime = 13 // upstream's game logs what a key took at most every 10 s
	var shown adapter.Shown
	done, err := w.poll(seconds(showTime), func() (bool, error) {
		reply, err := w.Try(adapter.Command{Do: adapter.Offer})
		shown = *cmp.Or(reply.Offer, &adapter.Shown{State: adapter.NoOffer})
		return holds(shown), err
	})
	if !done && err == nil {
		return unsure("the player to be shown "+expected, "the offer %+q, number %q, of %+q, signed by %q; taken: %v",
			shown.State, shown.Number, shown.Members, shown.Signer, shown.Took)
	}
	return err
}

// readOffer waits for an offer of the present members and rules, with another number than the old one.
func (w *world) readOffer() error {
	return w.shows("a new offer of the room as it is now", func(o adapter.Shown) bool {
		present := len(o.Members) == len(w.Members) && !slices.ContainsFunc(w.Members, func(m *scripted.Member) bool {
			return !slices.ContainsFunc(o.Members, func(shown adapter.Member) bool { return shown.Key == m.ID().String() })
		})
		fresh := o.State == adapter.Pending && o.Number != w.old && present && maps.Equal(o.Rules, adapter.RulesOf(w.Carried().Modes))
		if fresh {
			w.read = o.Number
		}
		return fresh
	})
}
