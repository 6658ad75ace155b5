package clientsteps

import (
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineRefusals(sc *godog.ScenarioContext) {
	const anError = `ERROR (\d+) \([a-z ]+\)`
	steps.Define(sc, `the relay refuses it with `+anError, func(reason int) { w.refuse(wire.Reason(reason)) })
	steps.Define(sc, `the relay sends `+anError+` all the same`, func(reason int) {
		w.refuse(wire.Reason(reason))
		w.Pass(leeway)
	})
	steps.Define(sc, `the relay sends the untagged ERROR of another protocol version`, func() {
		d := w.Refusal(wire.OtherVersion)
		d.Version, d.Tag = wire.ProtocolVersion+1, wire.Tag{}
		w.Send(d)
	})
	steps.Define(sc, `the game asks again after `+number+` to `+number+` s`, w.asksAgainAfter)
	steps.Define(sc, `the game asks to (create|join) the room`, func(intent string) error {
		if err := w.asksAgain(); err != nil {
			return err
		}
		return w.connectHas(w.Game.Attempt.Intent.String() == intent, "the intent to "+intent)
	})
	steps.Define(sc, `the game stops asking`, w.stopsAsking)
	steps.Define(sc, `the player has asked to (create|join) the room`, func(intent string) error {
		ask := func() error { return w.Do(adapter.Command{Do: adapter.Capability(intent), Secret: w.settings.Secret}) }
		return inTurn(func() error { return w.Need(adapter.Capability(intent)) }, w.start, ask, w.AwaitFirstAttempt)
	})
}

func (w *world) refuse(reason wire.Reason) {
	w.refused, w.refusedAt = w.Game.Attempt.Nonce, w.Now()
	w.Send(w.Refusal(reason))
}

// nextQuestion returns the first CONNECT that the game has sent knowing of the refusal.
func (w *world) nextQuestion() (*scripted.Heard, error) {
	h := w.AwaitSince(w.before.heard, func(h *scripted.Heard) bool {
		return isConnect(h) && h.At > w.refusedAt && (h.Connect.Nonce != w.refused || h.At.Sub(w.refusedAt) > leeway+w.RoundTrip())
	}, seconds(60)+scripted.AskTime)
	if h == nil || !w.AwaitAsking(0) {
		return nil, w.Missing("a CONNECT after the refusal")
	}
	return h, nil
}

func (w *world) asksAgain() error {
	_, err := w.nextQuestion()
	return err
}

func (w *world) asksAgainAfter(least, most int) error {
	h, err := w.nextQuestion()
	if err != nil {
		return err
	}
	if waited := h.At.Sub(w.refusedAt); waited < seconds(least)-leeway || waited > seconds(most)+leeway {
		return unsure(fmt.Sprintf("the next CONNECT after %d to %d s", least, most), "it after %v", rounded(waited))
	}
	return nil
}

// stopsAsking outwaits a game that would ask every 10 s, and tempts it with a CHALLENGE.
func (w *world) stopsAsking() error {
	w.Pass(seconds(1))
	w.Send(w.Challenge(scripted.Draw[wire.Cookie](w.Stage)))
	if h := w.Await(func(h *scripted.Heard) bool { return h.Type != wire.TypeLeave }, seconds(11)); h != nil {
		return unsure("nothing more", "%s", h)
	}
	return nil
}
