package clientsteps

import (
	"fmt"
	"slices"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineMaker(sc *godog.ScenarioContext) {
	steps.Define(sc, `the game has made a room`, w.makeRoom)
	steps.Define(sc, `the game has made a room, in which `+name+` carries its charter`, func(name string) error {
		return inTurn(w.makeRoom, func() error { return w.come(w.member(name)) })
	})
	steps.Define(sc, `the game has made a room and accepted `+names, func(list string) error {
		w.settings.AcceptAlways = true
		members := w.members(list)
		return inTurn(w.makeRoom, func() error { return w.come(members...) }, func() error { return w.admits(members...) })
	})
	steps.Define(sc, `the game is started again, and signs a charter before anyone comes`, func() error { return inTurn(w.restart, w.hasSigned) })
	steps.Define(sc, name+` comes with the charter that `+name+` had`, func(name, other string) {
		w.List(w.member(name))
		w.carry(w.member(name), w.member(other).Carries)
	})
	steps.Define(sc, `the game carries that charter, or one of a later epoch`, func() error {
		old := *w.sender.Carries
		return w.signs(fmt.Sprintf("is %s's, or later than its epoch %d", w.sender.Name, old.Epoch), func(c message.Charter) bool {
			return same(c, old) || c.Epoch > old.Epoch
		})
	})

	const ownCharter = `the game's own charter `
	steps.Define(sc, ownCharter+`says `+quoted, func(rules string) error {
		return w.signs("says "+rules, func(c message.Charter) bool { return c.Modes.String() == rules })
	})
	steps.Define(sc, ownCharter+`admits `+name, func(name string) error { return w.admits(w.member(name)) })
	steps.Define(sc, ownCharter+`does not admit `+name, func(name string) error {
		return w.stillSigns("does not admit "+name, func(c message.Charter) bool { return !slices.Contains(c.Admitted, w.member(name).ID()) })
	})
	steps.Define(sc, ownCharter+`removes `+name+` and nobody else`, func(name string) error {
		return w.signs("removes "+name+" alone", func(c message.Charter) bool { return slices.Equal(c.Removed, []message.KeyID{w.member(name).ID()}) })
	})
	steps.Define(sc, ownCharter+`removes nobody, and has reset the pools `+number+` times?`, func(resets int) error {
		return w.stillSigns(fmt.Sprintf("removes nobody, and has had %d new pools' epochs", resets), func(c message.Charter) bool {
			return len(c.Removed) == 0 && w.resets() == resets
		})
	})

	steps.Define(sc, number+` more players come, are (accepted|removed), and leave`, w.passThrough)
	steps.Define(sc, ownCharter+`admits `+number+` keys`, func(count int) error {
		return w.stillSigns(fmt.Sprint("admits ", count), func(c message.Charter) bool { return len(c.Admitted) == count })
	})
	steps.Define(sc, ownCharter+`lists the last `+number+` of them as removed`, func(count int) error {
		last := w.passers[len(w.passers)-count:]
		return w.signs(fmt.Sprint("removes the last ", count), func(c message.Charter) bool {
			return slices.Equal(slices.Sorted(slices.Values(c.Removed)), slices.Sorted(slices.Values(last)))
		})
	})
	steps.Define(sc, name+` has handed the game its own charter, signed with epoch `+number, func(name string, epoch uint32) error {
		key, err := w.gamesKey()
		if err != nil {
			return err
		}
		c := w.Carried()
		c.Epoch = message.Epoch(epoch)
		w.carry(w.member(name), c.Sign(w.Secret.Context(), key))
		return w.hasEpoch(epoch)
	})
	steps.Define(sc, ownCharter+`has epoch `+number, func(epoch uint32) error {
		return w.carriedAllAlong(fmt.Sprint("epoch ", epoch), func(c message.Charter) bool { return c.Epoch == message.Epoch(epoch) })
	})

	steps.Define(sc, `the player removes `+name, func(name string) error {
		w.afterFirstReading()
		return w.Do(adapter.Command{Do: adapter.Remove, Key: w.member(name).ID().String()})
	})
	steps.Define(sc, `the game has sent a KICK for `+name+`'s number and session`, w.hasKicked)
	steps.Define(sc, `the game has sent no KICK`, func() error {
		if h := w.AwaitSince(w.before.heard, isKick, 2*leeway); h != nil {
			return wrong("no KICK", "%s", h)
		}
		return nil
	})
}

func (w *world) makeRoom() error {
	w.settings.Auto, w.MarksGame = adapter.Create, true
	return inTurn(w.enter, w.awaitSync, w.hasSigned)
}

func (w *world) hasSigned() error {
	return w.signs("it has signed itself", func(message.Charter) bool { return true })
}

// signs waits until the game carries a charter of its own for which holds is true. The members keep speaking meanwhile.
func (w *world) signs(what string, holds func(message.Charter) bool) error {
	own := func() bool {
		return w.Game.Digest != nil && w.Carried().Maker == w.Game.Digest.Identity.Key && holds(w.Carried())
	}
	if !own() && !w.Insist(w.echo, time.Second, own, actTime+scripted.DigestTime) {
		c := w.Carried()
		return unsure("a DIGEST with the game's own charter, which "+what, "digests with %s, pools' epoch %d, rules %s", w.DescribeCarried(), c.PoolsEpoch, c.Modes)
	}
	if c := w.Carried(); !eddsa.Verify(c.Maker, c.Signed(w.Secret.Context()), c.Signature) {
		return wrong("a charter that is signed for this room", "one whose signature does not pass")
	}
	return nil
}

// stillSigns is signs, after the game has had time to sign something else. Upstream's signs once a second.
func (w *world) stillSigns(what string, holds func(message.Charter) bool) error {
	w.Pass(readTime)
	return inTurn(w.Look, func() error { return w.signs(what, holds) })
}

// echo has every member show the game's own sums.
func (w *world) echo() {
	for _, m := range w.Members {
		m.Ask()
	}
}

func (w *world) admits(members ...*scripted.Member) error {
	for _, m := range members {
		if err := w.signs("admits "+m.Name, func(c message.Charter) bool { return slices.Contains(c.Admitted, m.ID()) }); err != nil {
			return err
		}
	}
	return nil
}

// resets counts the pools' epochs that the game has shown after its first, since their numbers are its own choice.
func (w *world) resets() int {
	epochs := map[message.PoolsEpoch]bool{}
	for _, h := range steps.Filter(w.Heard, func(h *scripted.Heard) bool { return h.Digest != nil && h.Digest.Charter != nil }) {
		epochs[h.Digest.Charter.PoolsEpoch] = true
	}
	return len(epochs) - 1
}

func (w *world) hasEpoch(epoch uint32) error {
	return w.signs(fmt.Sprint("has epoch ", epoch), func(c message.Charter) bool { return c.Epoch == message.Epoch(epoch) })
}

// passThrough brings players in groups that fill the room. Upstream's game signs once a second, and reads its ini file
// as often.
func (w *world) passThrough(count int, fate string) error {
	for count > 0 {
		var group []*scripted.Member
		for ; count > 0 && len(group)+len(w.Members) < wire.MaxMembers-1; count-- {
			group = append(group, w.NewMember("Jun"))
		}
		if err := w.come(group...); err != nil {
			return err
		}
		w.Pass(readTime)
		w.Wait(func() bool { // for a game that signs less often
			admitted := w.Carried().Admitted
			return len(admitted) == message.MaxAdmitted || slices.Contains(admitted, group[len(group)-1].ID())
		}, actTime)
		for _, m := range group {
			if w.passers = append(w.passers, m.ID()); fate == "removed" {
				removed := func() error {
					return w.signs("removes key "+m.ID().String(), func(c message.Charter) bool { return slices.Contains(c.Removed, m.ID()) })
				}
				if err := inTurn(func() error { return w.Do(adapter.Command{Do: adapter.Remove, Key: m.ID().String()}) }, removed); err != nil {
					return err
				}
			}
			w.Unlist(m)
		}
	}
	return nil
}

func isKick(h *scripted.Heard) bool { return h.Type == wire.TypeKick && h.Flaw == "" }

func (w *world) hasKicked(name string) error {
	seat := w.member(name).Seat
	expected := fmt.Sprintf("a KICK for member %d in session %016x", seat.Member, uint64(seat.Session))
	h := w.AwaitSince(w.before.heard, isKick, actTime)
	if h == nil {
		return w.Missing(expected)
	}
	if kick, err := wire.ParseKick(h.Payload); err != nil || kick != (wire.Kick{Member: seat.Member, Session: seat.Session}) {
		return wrong(expected, "%s", h)
	}
	return nil
}
