package clientsteps

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// sayTime is longer than the 5 s for which a game waits for each member's first digest.
const sayTime = 6500 * time.Millisecond

// speaker is a member who repeats its digest from some moment on.
type speaker struct {
	*scripted.Member
	from node.Time
}

func (w *world) defineCharters(sc *godog.ScenarioContext) {
	steps.Define(sc, `the game carries Mira's charter, byte for byte`, func() error { return w.carries(*w.Charter, "Mira's charter as she signed it") })
	steps.Define(sc, `the game keeps its charter`, func() error {
		w.Pass(leeway)
		had := w.before.charter
		return inTurn(w.Look, func() error { return w.carries(had, "the charter that the game had") }, func() error {
			return w.carriedAllAlong("the charter's signer", func(c message.Charter) bool { return c.Maker == had.Maker })
		})
	})
	steps.Define(sc, `the game takes them`, func() error {
		w.Charter = w.sender.Carries
		w.Wait(func() bool { return same(w.Carried(), *w.Charter) }, scripted.DigestTime)
		return w.carries(*w.Charter, "the later charter")
	})
	steps.Define(sc, name+` carries other rules that Mira signed, of (a later|the same|an earlier) epoch`, func(name, epoch string) error {
		if err := w.Decree(nil); err != nil { // so that there is an earlier one
			return err
		}
		w.mark()
		other := w.Sign(otherRules(*w.Charter))
		other.Epoch -= map[string]message.Epoch{"the same": other.Epoch - w.Charter.Epoch, "an earlier": other.Epoch - w.Charter.Epoch + 1}[epoch]
		w.carry(w.member(name), other.Sign(w.Secret.Context(), w.Mira.Key))
		return nil
	})
	steps.Define(sc, name+` carries a later charter in Mira's name, `+oneOf(forgedCharters), func(name, flaw string) {
		w.carry(w.member(name), forgedCharters[flaw](w, w.member(name)))
	})
	steps.Define(sc, `the relay marks `+name+`, who carries a charter of her own`, func(name string) {
		m := w.member(name)
		m.Marks = wire.Maker
		w.SendRoster()
		w.Pass(leeway)
		w.carry(m, w.charterBy(m))
	})
	steps.Define(sc, name+` comes, and carries a charter of her own`, func(name string) {
		w.List(w.member(name))
		w.carry(w.member(name), w.charterBy(w.member(name)))
	})

	steps.Define(sc, `the relay marks the game`, func() { w.MarksGame = true })
	steps.Define(sc, `the game comes into a room of:`, w.comesIntoRoom)
	steps.Define(sc, `the game takes `+name+`'s charter`, func(name string) error { return w.takesCharterOf(w.member(name)) })
	steps.Define(sc, `the game takes no charter`, func() error {
		w.Insist(w.speak, time.Second/2, func() bool { return w.Carried().Epoch != 0 }, sayTime)
		return inTurn(w.Look, func() error { return w.carries(message.Charter{}, "no charter") })
	})
	steps.Define(sc, `the game has taken a charter by `+name+` that removes `+name, func(name, victim string) error {
		m := w.member(name)
		m.Marks, m.Carries = wire.Maker, w.charterBy(m, w.member(victim).ID())
		w.speakers = []speaker{{Member: m}}
		return inTurn(w.enter, w.AwaitDigest, func() error { w.List(m); return w.takesCharterOf(m) })
	})

	steps.Define(sc, `Mira (?:signs|has signed) the rules `+quoted, func(rules string) error {
		modes, err := parseRules(rules)
		if err != nil {
			return err
		}
		return w.Decree(func(c *message.Charter) { c.Modes = modes })
	})
	steps.Define(sc, `Mira (?:removes|has removed) `+name, func(name string) error {
		w.Pass(frameTime)
		return w.Decree(func(c *message.Charter) { remove(c, w.member(name)) })
	})
	steps.Define(sc, `Mira signs a charter that lists no removals`, func() error {
		return w.Decree(func(c *message.Charter) { c.Removed = nil })
	})
}

func same(a, b message.Charter) bool { return bytes.Equal(a.Append(nil), b.Append(nil)) }

func (w *world) carries(c message.Charter, expected string) error {
	if !same(w.Carried(), c) {
		return unsure("a DIGEST with "+expected, "one with %s, and the rules %s", w.DescribeCarried(), w.Carried().Modes)
	}
	return nil
}

// carriedAllAlong finds a game that has strayed since the mark, even if a member's digest has put it right again.
func (w *world) carriedAllAlong(what string, holds func(message.Charter) bool) error {
	strayed := w.recent(func(h *scripted.Heard) bool {
		return h.Digest != nil && (h.Digest.Charter == nil || !holds(*h.Digest.Charter))
	})
	if len(strayed) > 0 {
		return unsure("every DIGEST to keep "+what, "%s", strayed[0])
	}
	return nil
}

func (w *world) carry(m *scripted.Member, c *message.Charter) {
	w.sender, m.Carries = m, c
	m.SendDigest(m.Digest())
}

func otherRules(c message.Charter) message.Charter {
	c.Modes[message.Keys] = message.Own
	return c
}

func remove(c *message.Charter, m *scripted.Member) {
	c.Removed = append(c.Removed, m.ID())
	c.Admitted = slices.DeleteFunc(c.Admitted, func(id message.KeyID) bool { return id == m.ID() })
}

// charterBy returns the member's own charter, with a later epoch than any of Mira's or the game's.
func (w *world) charterBy(m *scripted.Member, removed ...message.KeyID) *message.Charter {
	if m == w.Mira {
		return w.Charter
	}
	return message.Charter{Epoch: w.Charter.Epoch + 1000, Modes: message.DefaultModes(), Removed: removed}.Sign(w.Secret.Context(), m.Key)
}

var forgedCharters = map[string]func(*world, *scripted.Member) *message.Charter{
	"which he signed himself": func(w *world, m *scripted.Member) *message.Charter {
		c := w.Sign(otherRules(*w.Charter))
		c.Signature = m.Key.Sign(c.Signed(w.Secret.Context()))
		return c
	},
	"signed for another room": func(w *world, _ *scripted.Member) *message.Charter {
		return w.Sign(otherRules(*w.Charter)).Sign(w.otherRoom(), w.Mira.Key)
	},
	"changed after the signing": func(w *world, _ *scripted.Member) *message.Charter { return new(otherRules(*w.Sign(*w.Charter))) },
}

// comesIntoRoom lists the members only once the game is settled, so that their 5 s are the scenario's to spend.
func (w *world) comesIntoRoom(table *godog.Table) error {
	rows, err := steps.RowsOf(table, "member", "marked", "carries")
	if err == nil {
		err = inTurn(w.enter, w.AwaitDigest)
	}
	if err != nil {
		return err
	}
	var members []*scripted.Member
	for _, row := range rows {
		m := w.member(row["member"])
		if m.Marks = 0; row["marked"] == "yes" {
			m.Marks = wire.Maker
		}
		if signer, carries := strings.CutSuffix(row["carries"], "'s charter"); carries {
			m.Carries = w.charterBy(w.member(signer))
		}
		m.Bare = m.Carries == nil
		var wait int
		if after := row["speaks after"]; after != "" {
			if _, err := fmt.Sscanf(after, "%d s", &wait); err != nil {
				return err
			}
		}
		members, w.speakers = append(members, m), append(w.speakers, speaker{m, w.Now().Add(seconds(wait))})
	}
	w.List(members...)
	return nil
}

func (w *world) speak() {
	for _, s := range w.speakers {
		if w.Now() >= s.from {
			s.SendDigest(s.Digest())
		}
	}
}

func (w *world) takesCharterOf(m *scripted.Member) error {
	if !w.Insist(w.speak, time.Second/2, func() bool { return w.Carried().Maker == m.Key.Public() }, sayTime+scripted.DigestTime) {
		return unsure("a DIGEST with "+m.Name+"'s charter", "digests with %s", w.DescribeCarried())
	}
	return nil
}
