package relaysteps

import (
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

const asker = `([A-Z][a-z]+|each of them)`

func (w *world) defineAnswers(sc *godog.ScenarioContext) {
	steps.Define(sc, asker+` is admitted`, func(who string) error { return w.admitted(w.attemptsOf(who)...) })
	steps.Define(sc, asker+` is refused with ERROR `+number+` \((.+)\)`, w.refused)
	steps.Define(sc, name+` is admitted as the maker`, w.admittedAsMaker)
	steps.Define(sc, name+` is admitted as the same member`, w.admittedAsBefore)
	steps.Define(sc, name+` is challenged`, func(who string) error { return w.answerIs(who, "CHALLENGE") })
	steps.Define(sc, name+`'s answer is of type (CHALLENGE|JOINED|ERROR), with the CONNECT's nonce and the locator's tag`, w.answerIs)
	steps.Define(sc, name+` gets no answer`, func(who string) error {
		return w.answerIsNot(who, "no answer for "+who, func(*peer.Attempt) bool { return true })
	})
	steps.Define(sc, name+` is not admitted`, func(who string) error {
		return w.answerIsNot(who, "no JOINED for "+who, func(a *peer.Attempt) bool { return a.Is(wire.TypeJoined) })
	})
	steps.Define(sc, name+` is not admitted as the maker`, func(who string) error {
		return w.answerIsNot(who, "no maker's mark for "+who, joinedAsMaker)
	})
	steps.Define(sc, name+` does not get `+name+`'s place`, w.keepsPlace)
	steps.Define(sc, name+` is not given `+name+`'s token`, func(who, owner string) error {
		return w.answerIsNot(who, "no JOINED for "+who+" with "+owner+"'s token", func(a *peer.Attempt) bool {
			return a.Is(wire.TypeJoined) && a.Answer.Token == w.player(owner).Seat.Token
		})
	})
	steps.Define(sc, `each member has a token of its own`, w.tokensDiffer)
}

func (w *world) attemptsOf(who string) []*peer.Attempt {
	if who == "each of them" {
		return w.crowd
	}
	return w.asked[w.player(who)].attempts
}

func (w *world) lastAttempt(who string) *peer.Attempt { return w.asked[w.player(who)].last() }

func (w *world) admitted(attempts ...*peer.Attempt) error {
	for _, a := range attempts {
		if !a.Is(wire.TypeJoined) {
			return w.unexpected(a, "a JOINED for "+a.Player.Name)
		}
	}
	return nil
}

func (w *world) refused(who string, code int, words string) error {
	reason := wire.Reason(code)
	if reason.String() != words {
		return fmt.Errorf("ERROR %d means %q, not %q", code, reason, words)
	}
	for _, a := range w.attemptsOf(who) {
		if a.RefusedFor(reason) {
			continue
		}
		expected := fmt.Sprintf("ERROR %d (%s) for %s", code, words, a.Player.Name)
		switch {
		case reason != wire.NetworkLimit || !a.Is(wire.TypeJoined):
			return w.unexpected(a, expected)
		case w.joinCameBack(a.Player.Site):
			return errJoinCameBack
		}
		return unsure(expected, "%s", a.Answer) // a relay's own beat may just have given a join back
	}
	return nil
}

func (w *world) answerIs(who, typeName string) error {
	kind, _ := wire.TypeNamed(typeName)
	if a := w.lastAttempt(who); !a.Is(kind) {
		return w.unexpected(a, fmt.Sprintf("%s's answer to be of type %s, with the CONNECT's nonce and the locator's tag", who, kind))
	}
	return nil
}

// answerIsNot allows any answer but the forbidden ones, and silence.
func (w *world) answerIsNot(who, expected string, forbidden func(*peer.Attempt) bool) error {
	switch a := w.lastAttempt(who); {
	case a.Answer == nil:
		return w.settle(a.Player)
	case forbidden(a):
		return mismatch(expected, "%s", a.Answer)
	case outOfBudget(a):
		return catalog.Undecided("a budget of the relay was used up before it looked at the CONNECT: " + a.Answer.String())
	}
	return nil
}

func joinedAsMaker(a *peer.Attempt) bool {
	own, _ := a.Answer.Roster.Find(a.Answer.Member)
	return own.Marks.Has(wire.Maker)
}

func (w *world) admittedAsMaker(who string) error {
	a := w.lastAttempt(who)
	if !a.Is(wire.TypeJoined) || !joinedAsMaker(a) {
		return w.unexpected(a, "a JOINED whose roster marks "+who+" as the maker")
	}
	return nil
}

func (w *world) admittedAsBefore(who string) error {
	asked := w.asked[w.player(who)]
	for _, a := range asked.attempts {
		if was := asked.before; !a.Is(wire.TypeJoined) || a.Answer.Member != was.Member || a.Answer.Room != was.RoomID {
			return w.unexpected(a, fmt.Sprintf("a JOINED for %s as member %d of room %s", who, was.Member, was.RoomID))
		}
	}
	return nil
}

func (w *world) keepsPlace(thief, ownerName string) error {
	owner := w.player(ownerName)
	expected := fmt.Sprintf("neither %s's number %d nor the maker's mark for %s", owner.Name, owner.Seat.Member, thief)
	err := w.answerIsNot(thief, expected, func(a *peer.Attempt) bool {
		return a.Is(wire.TypeJoined) && (a.Answer.Member == owner.Seat.Member || joinedAsMaker(a))
	})
	if err != nil {
		return err
	}
	return w.pingAll([]*peer.Player{owner})
}

func (w *world) tokensDiffer() error {
	owners := map[wire.Token]string{{}: "the zeros that mean no token"}
	for _, p := range w.membersOf(w.room) {
		if other, taken := owners[p.Seat.Token]; taken {
			return mismatch("a token for "+p.Name+" alone", "%s", other)
		}
		owners[p.Seat.Token] = "the same token as " + p.Name + "'s"
	}
	return nil
}

func outOfBudget(a *peer.Attempt) bool {
	return a.RefusedFor(wire.NetworkLimit) || a.RefusedFor(wire.RelayFull)
}

// unexpected is the error for an attempt with another answer than expected. On a relay that others use too, a budget
// may have been used up by them.
func (w *world) unexpected(a *peer.Attempt, expected string) error {
	switch {
	case a.Answer == nil:
		return w.missing(a.Player, expected)
	case w.Control != nil || !outOfBudget(a):
		return mismatch(expected, "%s", a.Answer)
	case a.RefusedFor(wire.RelayFull):
		return catalog.Undecided("the relay has its most rooms open; restart it, or wait ten minutes for empty ones to close")
	case w.OneAddress():
		return catalog.Undecided("this network has no joins or rooms left on the relay; wait ten minutes for empty rooms to close")
	}
	control := w.NewPlayer("control", w.NewSite())
	if outOfBudget(control.Ask(control.NewRequest(wire.Create, w.NewRoom()), peer.AnswerChallenges)) {
		return catalog.Undecided("the relay refuses even a new network; if a proxy hides the players' addresses from it, use --one-address")
	}
	return unsure(expected, "%s", a.Answer)
}
