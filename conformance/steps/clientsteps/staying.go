package clientsteps

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineStaying(sc *godog.ScenarioContext) {
	steps.Define(sc, `its next `+number+` PINGs come `+number+` s apart`, w.pingsApart)
	steps.Define(sc, `its PINGs before and after a rejoin show no common clock`, w.noCommonClock)

	steps.Define(sc, `the relay falls silent`, func() {
		w.SendRoster()
		w.Mute, w.silentSince = true, w.Now()
	})
	steps.Define(sc, `after `+number+` s it sends `+oneOf(lifeSigns), func(wait int, sign string) {
		w.Pass(seconds(wait))
		lifeSigns[sign](w)
	})
	steps.Define(sc, `the game asks for its place again`, func() error {
		_, err := w.asksForPlace()
		return err
	})
	steps.Define(sc, `the game asks for its place `+number+` s after the silence began`, func(expected int) error {
		at, err := w.asksForPlace()
		if waited := at.Sub(w.silentSince); err == nil && (waited < seconds(expected)-leeway || waited > seconds(expected+1)) {
			return unsure(fmt.Sprintf("a CONNECT after %d s", expected), "it after %v", rounded(waited))
		}
		return err
	})

	steps.Define(sc, `the game loses its place`, w.Unseat)
	steps.Define(sc, `the game (?:rejoins|has rejoined)`, func() error { return inTurn(w.Unseat, w.Enter) })
	steps.Define(sc, `the relay's rosters list another session for the game`, w.displace)
	steps.Define(sc, `the game has been displaced and admitted again`, func() (err error) {
		w.displace()
		if w.displacedAt, err = w.asksForPlace(); err != nil {
			return err
		}
		return w.Enter()
	})
	steps.Define(sc, `the game asks for its place no sooner than `+number+` s after the last time`, func(least int) error {
		at, err := w.asksForPlace()
		if waited := at.Sub(w.displacedAt); err == nil && waited < seconds(least)-leeway {
			return unsure(fmt.Sprintf("no new attempt for %d s", least), "one after %v", rounded(waited))
		}
		return err
	})
	steps.Define(sc, `meanwhile it has sealed and signed for the session that it joined with`, func() error {
		return inTurn(w.noFlaw, w.identityIsSigned)
	})

	steps.Define(sc, `the relay loses the room`, w.loseRoom)
	steps.Define(sc, `the relay has lost the room, and the game has come back`, func() error { return inTurn(w.regainRoom, w.Refresh) })
	steps.Define(sc, `the relay loses the room, and someone else makes it again`, func() error {
		exists := func() error {
			w.refuse(wire.RoomExists)
			return w.asksAgain()
		}
		return inTurn(w.loseRoom, w.asksAgain, exists, w.Enter, w.AwaitDigest, func() error { return w.Introduce(w.Members...) })
	})
	steps.Define(sc, `the relay loses the room, and all come back`, func() error {
		return inTurn(w.regainRoom, func() error { return w.Introduce(w.Members...) })
	})
}

func isPing(h *scripted.Heard) bool { return h.Type == wire.TypePing && h.Flaw == "" }

func (w *world) pingsApart(count, period int) error {
	var last *scripted.Heard
	for range count {
		ping := w.Await(isPing, seconds(period+1))
		if ping == nil {
			return w.Missing("a PING")
		}
		if last != nil && (ping.At.Sub(last.At)-seconds(period)).Abs() > leeway {
			return unsure(fmt.Sprintf("a PING %d s after the last", period), "it after %v", rounded(ping.At.Sub(last.At)))
		}
		last = ping
	}
	return nil
}

// noCommonClock reads a token as milliseconds, as it is and less upstream's offset. Either reading is the machine's
// clock if it has kept pace with the tester's from one session to the next.
func (w *world) noCommonClock() error {
	var clocks [2][2]uint32 // by session and reading, less the tester's own clock
	for session := range clocks {
		ping := w.Await(isPing, scripted.AskTime)
		if ping == nil || len(ping.Payload) < len(wire.Ping{}) {
			return w.Missing("a PING")
		}
		c := w.Game.Attempt
		token := binary.LittleEndian.Uint32(ping.Payload) - uint32(time.Duration(ping.At).Milliseconds())
		clocks[session] = [2]uint32{token, token - (uint32(c.Nonce>>32) ^ uint32(c.Session))}
		if session == 0 {
			if err := inTurn(w.Unseat, w.Enter); err != nil {
				return err
			}
		}
	}
	for i, reading := range []string{"as they are", "less an offset that is made of the CONNECT's nonce and session"} {
		if drift := time.Duration(int32(clocks[1][i]-clocks[0][i])) * time.Millisecond; drift.Abs() < leeway {
			return unsure("tokens that tell the relay no clock", "tokens that count the same milliseconds in both sessions, %s", reading)
		}
	}
	return nil
}

var lifeSigns = map[string]func(*world){
	"a PONG with any token":          func(w *world) { w.Send(w.pong()) },
	"a PONG with another room's tag": func(w *world) { w.Send(w.strangersTag(w.pong())) },
	"a roster with an old number":    func(w *world) { w.Send(w.RosterDatagram(w.Sequence-1, w.Roster())) },
	"a message of an unknown kind":   func(w *world) { w.Mira.Letter(message.FirstTestKind, nil).Send() },
	"a message with a broken seal": func(w *world) {
		letter := w.Mira.Letter(message.FirstTestKind, nil)
		breakSeal(w, letter)
		letter.Send()
	},
}

func (w *world) pong() wire.Datagram {
	return w.Datagram(wire.TypePong, scripted.Draw[wire.Ping](w.Stage).Append(nil))
}

// asksForPlace returns when the game began a new attempt.
func (w *world) asksForPlace() (node.Time, error) {
	if !w.AwaitAsking(scripted.SilenceTime) {
		return 0, w.Missing("a CONNECT")
	}
	return w.Game.Attempt.Connects[0].At, nil
}

func (w *world) displace() {
	w.Displaced = scripted.Draw[wire.Session](w.Stage)
	w.SendRoster()
}

// loseRoom is a relay's restart, as a game learns of it: its rejoin is refused.
func (w *world) loseRoom() error {
	if err := w.Unseat(); err != nil {
		return err
	}
	w.refuse(wire.NoSuchRoom)
	w.Room += 2
	return nil
}

func (w *world) regainRoom() error {
	w.Ahead = len(w.records) > 0 // until the members have handed them on
	return inTurn(w.loseRoom, w.asksAgain, w.Enter, w.AwaitDigest)
}
