package clientsteps

import (
	"errors"
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

func isDigestToAll(h *scripted.Heard) bool { return h.Digest != nil && h.Destination == wire.Everyone }

func (w *world) defineDigests(sc *godog.ScenarioContext) {
	steps.Define(sc, `its next `+number+` digests to everyone are at most `+number+` s apart`, w.digestsApart)
	steps.Define(sc, name+` comes right after the game's digest to everyone`, func(name string) error {
		return w.afterDigest(func() { w.List(w.member(name)) })
	})
	steps.Define(sc, name+` shows (other|the same) sums, right after the game's digest to everyone`, func(name, sums string) error {
		w.Pass(2 * leeway) // since its last digest, which may have drawn an answer
		return w.afterDigest(func() {
			if sums == "other" {
				w.member(name).Ask(0)
			} else {
				w.member(name).Ask()
			}
		})
	})
	steps.Define(sc, `a digest reaches `+name+` within `+number+` s`, func(name string, limit int) error {
		reaches := func(h *scripted.Heard) bool { return h.Digest != nil && h.For(w.member(name)) }
		if w.AwaitSince(w.before.heard, reaches, w.before.at.Add(seconds(limit)).Sub(w.Now())) == nil {
			return w.Missing(fmt.Sprintf("a DIGEST for %s within %d s", name, limit))
		}
		return nil
	})
	steps.Define(sc, `the game sends `+name+` nothing of (?:his|her) own`, func(name string) error {
		w.Pass(2 * leeway)
		err := w.Refresh()
		if own := w.recent(func(h *scripted.Heard) bool { return isMessage(h) && h.Destination == w.member(name).Seat.Member }); len(own) > 0 {
			return unsure("nothing for "+name+" alone", "%s", own[0])
		}
		return err
	})
	steps.Define(sc, `all that the game tells `+name+` adds up to its 64 sums`, func(name string) error {
		entries, err := w.ReadOut(w.member(name), scripted.AllSections()...)
		if err == nil && len(entries) == 0 {
			return unsure("sums for the flag that the game has taken", "64 sums of 0")
		}
		return err
	})
	steps.Define(sc, name+` sends a digest in another schema`, func(name string) error {
		return w.sayDigest(w.member(name), func(d *message.Digest) { d.Schema++ }, nil)
	})
	steps.Define(sc, name+` sends a digest in sync version `+number, func(name string, version int) error {
		return w.say(w.member(name), func(_ *world, l *scripted.Letter) { l.Body[0] = byte(version) })
	})
}

func (w *world) digestsApart(count, most int) error {
	if err := w.AwaitDigest(); errors.Is(err, scripted.ErrNoDigest) {
		return unsure("a DIGEST", "none; upstream's game sends none unless it is version 1.1.1 and has drawn a frame")
	} else if err != nil {
		return err
	}
	for range count {
		if w.Await(isDigestToAll, seconds(most)) == nil {
			return w.Missing(fmt.Sprintf("a DIGEST to everyone within %d s of the last", most))
		}
	}
	return nil
}

// afterDigest acts when the game's next periodic digest is furthest away.
func (w *world) afterDigest(act func()) error {
	w.Pass(leeway)
	if w.Await(isDigestToAll, scripted.DigestTime) == nil {
		return w.Missing("a DIGEST to everyone")
	}
	w.mark()
	act()
	return nil
}
