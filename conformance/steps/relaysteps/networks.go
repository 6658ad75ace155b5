package relaysteps

import (
	"fmt"
	"regexp"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	place = `(another (?:port|IP address|network)|\w+'s (?:IP address|network)|the network next to \w+'s)`

	// joinRefill only tells the tester when it was too slow to count.
	joinRefill                        = 3 * time.Second
	errJoinCameBack catalog.Undecided = "counting took so long that the network may have got a join back; use fewer --jobs"
)

var placeOwner = regexp.MustCompile(name + `'s`)

func (w *world) defineNetworks(sc *godog.ScenarioContext) {
	steps.Define(sc, `the players use IPv(4|6)`, func(version int) {
		if version == 6 {
			w.UseIPv6()
		}
	})
	steps.Define(sc, name+` (?:is on|is at|moves to) `+place, func(who, where string) { w.move(w.player(who), where) })
	steps.Define(sc, number+` players on `+name+`'s network (?:ask|have asked) to `+request+details+`(, and (?:leave|left) again)?`, w.neighboursAsk)
	steps.Define(sc, number+` players on as many networks ask to `+request, w.strangersAsk)
	steps.Define(sc, name+`'s network has `+number+` joins left`, w.joinsLeft)
	steps.Define(sc, number+` networks each send one CONNECT and go`, w.passersBy)
}

// move gives p a new port at a place.
func (w *world) move(p *peer.Player, where string) {
	near := p
	if owner := placeOwner.FindStringSubmatch(where); owner != nil {
		near = w.player(owner[1])
	}
	site := near.Site
	switch where {
	case "another port", near.Name + "'s IP address":
		p.MoveTo(site, near.Address().Addr())
		return
	case "another network":
		site = w.NewSite()
	case "the network next to " + near.Name + "'s":
		site = site.Neighbour()
	}
	p.MoveTo(site, w.NewHost(site))
}

func (w *world) neighboursAsk(count int, who, what, details, leave string) error {
	group := count
	if leave != "" {
		group = wire.MaxMembers - 1
	}
	for w.crowd = nil; len(w.crowd) < count; {
		first := len(w.crowd)
		for i := first; i < min(first+group, count); i++ {
			p := w.NewPlayer(fmt.Sprintf("neighbour %d", i+1), w.player(who).Site)
			r := w.request(p, what)
			if err := w.applyDetails(p, &r, details); err != nil {
				return err
			}
			w.crowd = append(w.crowd, w.askInCrowd(p, r))
		}
		w.Finish(w.crowd[first:]...)
		for _, a := range w.crowd[first:] {
			if leave != "" && a.Player.Present {
				a.Player.SendLeave()
			}
		}
	}
	return nil
}

// askInCrowd does not wait for a far relay's answer: one after another, twenty attempts would outlast a join's refill.
func (w *world) askInCrowd(p *peer.Player, r peer.Request) *peer.Attempt {
	if !w.Far() || w.Lends {
		return w.ask(p, r, peer.AnswerChallenges)
	}
	w.startJoinClock(p.Site)
	return p.Start(r, peer.AnswerChallenges)
}

func (w *world) strangersAsk(count int, what string) {
	w.crowd = nil
	for len(w.crowd) < count {
		first := len(w.crowd)
		for _, p := range w.strangers(min(batch, count-first)) {
			w.crowd = append(w.crowd, p.Start(w.request(p, what), peer.AnswerChallenges))
		}
		w.Finish(w.crowd[first:]...)
	}
}

// passersBy stands for forged addresses: each sends from a new network, and none answers.
func (w *world) passersBy(count int) {
	room := w.NewRoom()
	for sent := 0; sent < count; sent += batch {
		for _, p := range w.strangers(min(batch, count-sent)) {
			p.NewConnect(p.NewRequest(wire.Create, room)).Send()
			p.Close()
		}
		w.Pass(10 * time.Millisecond) // stay under the relay's own budget, so that it looks at each network's
	}
}

// joinsLeft spends a network's joins to count them. It allows one more, for a relay that refills on its own beat.
func (w *world) joinsLeft(who string, want int) error {
	site := w.player(who).Site
	expected := fmt.Sprintf("%d joins left on %s's network, and then ERROR 4", want, who)
	var attempts []*peer.Attempt
	for count := range want + 2 {
		p := w.NewPlayer(fmt.Sprintf("counter %d", count+1), site)
		attempts = append(attempts, w.askInCrowd(p, p.NewRequest(wire.Join, w.NewRoom())))
	}
	w.Finish(attempts...)
	spent := steps.Filter(attempts, func(a *peer.Attempt) bool { return !a.RefusedFor(wire.NoSuchRoom) })
	for _, a := range spent {
		if !a.RefusedFor(wire.NetworkLimit) || len(attempts)-len(spent) < want {
			return w.unexpected(a, fmt.Sprintf("%s (%d attempts were told of no such room)", expected, len(attempts)-len(spent)))
		}
	}
	if len(spent) > 0 {
		return nil
	}
	if w.joinCameBack(site) {
		return errJoinCameBack
	}
	return mismatch(expected, "no ERROR 4 in %d attempts", want+2)
}

// joinClock is when a network first asked, and how long the scenario had waited on purpose by then.
type joinClock struct {
	at     node.Time
	waited time.Duration
}

func (w *world) startJoinClock(site *peer.Site) {
	if _, started := w.joinClocks[site]; !started {
		w.joinClocks[site] = joinClock{w.Now(), w.waited}
	}
}

// joinCameBack reports whether the network has had time for more joins than the scenario's waits give it.
func (w *world) joinCameBack(site *peer.Site) bool {
	clock := w.joinClocks[site]
	return w.Now().Sub(clock.at)/joinRefill > (w.waited-clock.waited)/joinRefill
}
