package rooms

import (
	"slices"

	"example.com/coopspec/conformance/rooms/ledger"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/profile"
)

// do reports whether the step was possible.
func (r *room) do(step Step) bool {
	switch step.Action {
	case RelayDies:
		r.RestartRelay()
		return true
	case Visits:
		return r.actor(Stranger).visit(step.Keys)
	case Removes:
		return r.actor(Mira).remove(r.actor(step.Whom))
	case Resets:
		return r.actor(Mira).ResetPools() == nil
	case Lies, SendsRubbish, ForgesSection, ForgesRules, ForgesIdentity, ForgesSums, ForgesRoster, Replays:
		return r.attack(step)
	}
	return r.actor(step.Who).do(step)
}

func (a *actor) do(step Step) (possible bool) {
	switch step.Action {
	case Finds:
		return a.find(step.Keys)
	case Spends:
		return a.play(-min(step.Keys, a.count()))
	case Drains:
		return a.play(-a.count())
	case Reloads:
		a.load(a.Save)
		return true
	case LoadsNew:
		a.load(profile.Values{keys: int32(step.Keys)})
		return true
	case Enters:
		if possible = !a.inside; possible {
			a.comeBack()
		}
		return possible
	}
	return a.inside && a.doInside(step)
}

func (a *actor) doInside(step Step) bool {
	switch step.Action {
	case Leaves:
		a.leave()
	case Restarts:
		a.restart(a.Restart)
	case Crashes:
		a.restart(a.Crash)
	case Dithers:
		a.dithering = true
	case GoesDeaf:
		a.deaf = true
	case LetsIn:
		return !a.dithering && a.accept(true)
	}
	return true
}

func (a *actor) find(n int) bool {
	if !a.play(min(n, ledger.Limit-a.count())) {
		return false
	}
	chest := a.room.chests % forgedChest
	a.room.chests++
	a.books.Opens(ledger.Flag(chest))
	a.Set(chest, 1)
	return true
}

func (a *actor) play(change int) bool {
	if change != 0 {
		a.books.Plays(change)
		a.Add(keys, int32(change))
	}
	return change != 0
}

func (a *actor) load(save profile.Values) {
	a.Load(save)
	a.books.Loads(a.count())
}

func (a *actor) enter() {
	if a.inside = true; a.who == Mira {
		check(a.Create(a.room.Secret)) // she joins the room if it is open
	} else {
		check(a.Join(a.room.Secret))
	}
}

// comeBack takes a new key, if the room has turned the last one away.
func (a *actor) comeBack() {
	if a.removed() || a.unwelcome {
		a.restart(a.Restart)
	} else {
		a.enter()
	}
}

func (a *actor) leave() {
	a.inside = false
	a.Leave()
}

func (a *actor) restart(end func()) {
	end()
	if a.room.fault != nil {
		a.room.fault(a.Game)
	}
	a.books.Restarts()
	a.unwelcome, a.offer = a.who == Stranger, a.Offer()
	a.enter()
}

func (a *actor) visit(n int) bool {
	if !a.inside {
		a.unwelcome = true
		a.enter()
	}
	return a.find(n)
}

// remove takes every key of the other's that Mira's game knows.
func (a *actor) remove(other *actor) bool {
	before := len(other.keys)
	other.keys = slices.DeleteFunc(other.keys, func(key message.KeyID) bool {
		_, err := a.Remove(key)
		return err == nil
	})
	other.unwelcome = other.unwelcome || other.removed()
	return len(other.keys) < before
}
