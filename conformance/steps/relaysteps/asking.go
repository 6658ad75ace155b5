package relaysteps

import (
	"fmt"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

const (
	request = `(join|rejoin|join the same room|join a room that does not exist|make a new room|make the same room)`
	details = `(?: with (.+))?`
	// repeatGap is how far apart a game sends the CONNECTs of one attempt.
	repeatGap = 250 * time.Millisecond
)

// asking is what a player's latest asking step did.
type asking struct {
	before   peer.Seat
	attempts []*peer.Attempt
}

func (a *asking) last() *peer.Attempt { return a.attempts[len(a.attempts)-1] }

func (w *world) defineAsking(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` (?:asks|has asked) to `+request+details, func(who, what, details string) error {
		return w.asks(who, what, details, peer.AnswerChallenges)
	})
	steps.Define(sc, name+` (?:sends|has sent) one CONNECT to `+request+details, func(who, what, details string) error {
		return w.asks(who, what, details, peer.StopAtChallenge)
	})
	steps.Define(sc, name+` (?:has )?(join|rejoin)(?:s|ed)`+details, w.enters)
	steps.Define(sc, name+` makes (a new room|the same room)`, func(who, room string) error { return w.enters(who, "make "+room, "") })
	steps.Define(sc, name+` has rejoined, but (?:her|his) JOINED was lost`, w.rejoinsUnaware)
	steps.Define(sc, name+` answers the challenge(?: with only the (first|last) two bytes of the cookie)?`, w.answersChallenge)
	steps.Define(sc, name+` sends that CONNECT for `+number+` other rooms`, w.guesses)
	steps.Define(sc, name+` sends that CONNECT again`, func(who string) { w.asksAgain(who, 1) })
	steps.Define(sc, name+` sends that CONNECT again `+number+` times`, w.asksAgain)
}

func (w *world) ask(p *peer.Player, r peer.Request, manner peer.Manner) *peer.Attempt {
	w.startJoinClock(p.Site)
	asked := &asking{before: p.Seat}
	asked.attempts = []*peer.Attempt{p.Ask(r, manner)}
	w.asked[p], w.changedAt = asked, asked.last().LastSent
	return asked.last()
}

func (w *world) asks(who, what, details string, manner peer.Manner) error {
	p := w.player(who)
	r := w.request(p, what)
	if w.room == nil {
		w.room = r.Room
	}
	if err := w.applyDetails(p, &r, details); err != nil {
		return err
	}
	w.ask(p, r, manner)
	return nil
}

func (w *world) request(p *peer.Player, what string) peer.Request {
	switch what {
	case "make a new room":
		return p.NewRequest(wire.Create, w.NewRoom())
	case "make the same room":
		return p.NewRequest(wire.Create, w.room)
	case "join a room that does not exist":
		return p.NewRequest(wire.Join, w.NewRoom())
	case "rejoin":
		r := p.NewRequest(wire.Join, p.Seat.Room)
		r.Token = p.Seat.Token
		return r
	}
	return p.NewRequest(wire.Join, w.room)
}

// enters is asking that must succeed.
func (w *world) enters(who, what, details string) error {
	if err := w.asks(who, what, details, peer.AnswerChallenges); err != nil {
		return err
	}
	return w.admitted(w.asked[w.player(who)].last())
}

func (w *world) rejoinsUnaware(who string) error {
	p := w.player(who)
	seat := p.Seat
	p.FallSilent()
	err := w.enters(who, "rejoin", "")
	p.Seat = seat
	p.FallSilent()
	return err
}

func (w *world) answersChallenge(who, rightEnd string) error {
	p := w.player(who)
	challenged := w.asked[p].last()
	if !challenged.Is(wire.TypeChallenge) {
		return w.unexpected(challenged, fmt.Sprintf("a CHALLENGE for %s to answer", who))
	}
	r := challenged.Request
	wrong := map[string][]byte{"first": r.Cookie[2:], "last": r.Cookie[:len(r.Cookie)-2]}[rightEnd]
	for i := range wrong {
		wrong[i] ^= 0xff
	}
	w.ask(p, r, peer.StopAtChallenge)
	return nil
}

// guesses changes nothing in the last CONNECT but the locator, and the tag with it.
func (w *world) guesses(who string, count int) {
	p := w.player(who)
	r := w.asked[p].last().Request
	for range count {
		r.Room = w.NewRoom()
		r.Locator = r.Room.Locator
		w.ask(p, r, peer.AnswerChallenges)
	}
}

func (w *world) asksAgain(who string, times int) {
	p := w.player(who)
	r := w.asked[p].last().Request
	again := &asking{before: p.Seat}
	for range times {
		w.Pass(repeatGap)
		again.attempts = append(again.attempts, p.Ask(r, peer.AnswerChallenges))
	}
	w.asked[p] = again
}
