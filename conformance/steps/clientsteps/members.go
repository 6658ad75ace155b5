package clientsteps

import (
	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineMembers(sc *godog.ScenarioContext) {
	steps.Define(sc, names+` (?:comes?|has come) and (?:says?|said) who `+pronoun+` (?:is|are)`, func(list string) error {
		return w.come(w.members(list)...)
	})
	steps.Define(sc, name+` says who `+pronoun+` is again`, func(name string) error { return w.Introduce(w.member(name)) })
	steps.Define(sc, name+` (?:has come, and has sent nothing yet|comes, and sends nothing)`, func(name string) { w.List(w.member(name)) })
	steps.Define(sc, name+` comes under the signed name `+quoted, func(name, signed string) error {
		m := w.member(name)
		m.ListedAs, m.Name = name, steps.ParseText(signed)
		return w.come(m)
	})
	steps.Define(sc, name+` comes, whom the relay lists as `+quoted, func(name, listed string) error {
		w.member(name).ListedAs = listed
		return w.come(w.member(name))
	})
	steps.Define(sc, name+` (?:leaves|has left)`, func(name string) { w.leave(w.member(name)) })

	steps.Define(sc, name+` (?:rejoins|has rejoined)`, func(name string) error { return w.rejoin(w.member(name)) })
	steps.Define(sc, name+` has rejoined, and has sent nothing yet`, func(name string) {
		w.member(name).NewSession()
		w.List(w.member(name))
	})
	steps.Define(sc, name+` rejoins under the name `+quoted, func(name, other string) error {
		w.member(name).Name = other
		return w.rejoin(w.member(name))
	})
	steps.Define(sc, name+` restarts (?:his|her) game`, func(name string) error {
		m := w.member(name)
		m.Key, m.Seat.Session = w.NewKey(), 0
		return w.rejoin(m)
	})
	steps.Define(sc, name+` comes back under another number`, func(name string) error {
		m := w.member(name)
		m.Seat.Member = w.FreeNumber()
		return w.rejoin(m)
	})
}

// member returns the player of this name. At first mention Mira is the maker, and anyone else has a new key.
func (w *world) member(name string) *scripted.Member {
	if w.cast[name] == nil && name == "Mira" {
		w.cast[name], w.Mira.Marks = w.Mira, wire.Maker
	} else if w.cast[name] == nil {
		w.cast[name] = w.NewMember(name)
	}
	return w.cast[name]
}

func (w *world) members(list string) (members []*scripted.Member) {
	for _, name := range steps.Split(list) {
		members = append(members, w.member(name))
	}
	return members
}

func (w *world) come(members ...*scripted.Member) error {
	fresh := false
	for _, m := range members {
		fresh = fresh || !m.Listed()
	}
	if fresh {
		w.List(members...)
	}
	return w.Introduce(members...)
}

func (w *world) rejoin(m *scripted.Member) error {
	m.NewSession()
	w.List(m)
	return w.Introduce(m)
}

// leave takes a member out of the room, with the charter that it has then.
func (w *world) leave(m *scripted.Member) {
	if w.MarksGame {
		m.Carries = new(w.Carried())
	}
	w.Unlist(m)
}
