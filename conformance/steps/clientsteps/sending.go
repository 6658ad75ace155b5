package clientsteps

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

func isMessage(h *scripted.Heard) bool { return h.Message != nil }

func (w *world) defineSending(sc *godog.ScenarioContext) {
	steps.Define(sc, `all that it sends in the next `+number+` s is from that member of that room`, func(wait int) error {
		w.Pass(seconds(wait))
		return w.noFlaw()
	})
	steps.Define(sc, `each of its messages has opened with the room's key`, func() error {
		if len(w.recent(isMessage)) == 0 {
			return w.Missing("a sealed message")
		}
		return w.noFlaw()
	})
	steps.Define(sc, `the game's counters in this session start at 1 and never repeat`, w.countersAreFresh)
	steps.Define(sc, `none of its datagrams has held the secret or the message key`, w.noSecretSent)
	steps.Define(sc, `the game sends no POS in the next `+number+` s`, func(wait int) error {
		isPos := func(h *scripted.Heard) bool { return isMessage(h) && h.Message.Kind == message.KindPos }
		if h := w.AwaitSince(0, isPos, seconds(wait)); h != nil {
			return wrong("no POS", "%s", h)
		}
		return nil
	})
	steps.Define(sc, `the player closes the game`, func() error {
		defer w.Stop()
		return w.Need(adapter.Exit)
	})
	steps.Define(sc, `the game sends a LEAVE`, func() error {
		if w.AwaitSince(w.before.heard, func(h *scripted.Heard) bool { return h.Type == wire.TypeLeave && h.Flaw == "" }, actTime) == nil {
			return w.Missing("a LEAVE")
		}
		return nil
	})
}

// noFlaw holds if a relay and the members would have taken all that the game has sent since the mark.
func (w *world) noFlaw() error {
	if flawed := w.recent(func(h *scripted.Heard) bool { return h.Flaw != "" }); len(flawed) > 0 {
		return unsure(fmt.Sprintf("only good datagrams from member %d of room %s", w.Game.Seat.Member, w.Room), "%s", flawed[0])
	}
	return nil
}

func (w *world) countersAreFresh() error {
	used := map[envelope.Counter]*scripted.Heard{}
	for _, h := range steps.Filter(w.Heard, func(h *scripted.Heard) bool { return isMessage(h) && h.Stamp.Session == w.Game.Seat.Session }) {
		if earlier := used[h.Stamp.Counter]; earlier != nil && !bytes.Equal(earlier.Payload, h.Payload) {
			return wrong("a new counter for each message", "%s, after %s", h, earlier)
		}
		used[h.Stamp.Counter] = h
	}
	if used[envelope.FirstCounter] == nil || used[0] != nil {
		return unsure("counter 1 in the session's first message", "%d messages that start elsewhere", len(used))
	}
	return nil
}

func (w *world) noSecretSent() error {
	bare, grouped := []byte(w.Secret.Reveal()), []byte(w.Secret.RevealGrouped())
	secrets := [][]byte{bare, grouped, bytes.ToLower(bare), bytes.ToLower(grouped), w.Secret.MessageKey().Reveal()}
	for _, h := range w.Heard {
		if slices.ContainsFunc(secrets, func(secret []byte) bool { return bytes.Contains(h.Bytes, secret) }) {
			return wrong("neither in any datagram", "one of them in a %s", h.Type)
		}
	}
	return nil
}
