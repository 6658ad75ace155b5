package clientsteps

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// connecting is what the steps remember of the game's attempts.
type connecting struct {
	startTook    time.Duration
	rooms        []wire.Locator // that it made without a secret
	forgedCookie wire.Cookie
	refusedAt    node.Time
	refused      wire.Nonce
	silentSince  node.Time
	displacedAt  node.Time
}

var defaultName = regexp.MustCompile(`^Player-[0-9a-f]{4}$`)

func isConnect(h *scripted.Heard) bool { return h.Connect != nil }

func (w *world) defineConnecting(sc *godog.ScenarioContext) {
	steps.Define(sc, `its CONNECT has the room's locator and that locator's tag`, func() error {
		if h := w.lastConnect(); h.Flaw != "" { // one with another locator does not count as the game's
			return wrong("a CONNECT with the locator's tag", "%s", h)
		}
		return nil
	})
	steps.Define(sc, `its client id, session and nonce are not 0`, func() error {
		c := w.Game.Attempt
		return w.connectHas(c.Client != 0 && c.Session != 0 && c.Nonce != 0, "a client id, a session and a nonce")
	})
	steps.Define(sc, `it asks to (create|join) the room as `+quoted+`, with no token`, func(intent, name string) error {
		c := w.Game.Attempt
		return w.connectHas(c.Intent.String() == intent && c.Name == name && c.Token == wire.Token{},
			fmt.Sprintf("the intent to %s, the name %q and no token", intent, name))
	})
	steps.Define(sc, `its CONNECT has the name `+quoted, func(name string) error {
		return w.connectHas(w.Game.Attempt.Name == name, fmt.Sprintf("the name %q", name))
	})
	steps.Define(sc, `its CONNECT has a name like "Player-3fa9"`, func() error {
		return w.connectHas(defaultName.MatchString(w.Game.Attempt.Name), "such a name")
	})
	steps.Define(sc, `it asks with the token of the latest JOINED`, func() error {
		return w.connectHas(w.Game.Attempt.Token == w.before.token, fmt.Sprintf("the token %.2x", w.before.token))
	})
	steps.Define(sc, `it asks with a new session and nonce, and (the same|a new) client id`, w.asksAnew)

	steps.Define(sc, `the relay does not answer`, func() { w.Pass(100 * time.Millisecond) })
	steps.Define(sc, `the relay has challenged it, and every JOINED has been lost for `+number+` s`, func(wait int) error {
		if !w.Prove() {
			return w.Missing("a CONNECT with the CHALLENGE's cookie")
		}
		w.Pass(seconds(wait))
		return nil
	})
	steps.Define(sc, `the game sends another CONNECT`, func() error {
		if w.AwaitSince(w.before.heard, isConnect, scripted.AskTime) == nil {
			return w.Missing("another CONNECT")
		}
		return nil
	})
	steps.Define(sc, `(?:a|another) CHALLENGE draws a CONNECT with its cookie`, func() error {
		if !w.Prove() {
			return w.Missing("a CONNECT with the CHALLENGE's cookie")
		}
		return nil
	})
	steps.Define(sc, `all those CONNECTs have one session, nonce and sequence number`, w.oneAttempt)
	steps.Define(sc, `its CONNECTs come at ([\d, and]+) ms`, w.connectsComeAt)

	steps.Define(sc, `the relay sends `+oneOf(answers)+` with (another nonce|another room's tag)`, w.sendStrangersAnswer)
	steps.Define(sc, `the relay sends a JOINED from another port`, func() error { return w.SendFromAnotherPort(w.joinedAs(2)) })
	steps.Define(sc, `the relay sends a JOINED with `+oneOf(badJoined), func(flaw string) { w.Send(badJoined[flaw](w)) })
	steps.Define(sc, `the game goes on with its attempt as if nothing had come`, w.goesOn)

	steps.Define(sc, `the relay can admit it`, w.Enter)
	steps.Define(sc, `the relay admits it as member `+number+`(, under a new room id)?`, func(member int, newRoom string) error {
		if newRoom != "" {
			w.Room += 2
		}
		if err := w.Admit(wire.MemberID(member)); w.noFlaw() == nil {
			return err
		}
		return nil // the game has spoken, and the next step tells what is wrong with that
	})
}

func (w *world) lastConnect() *scripted.Heard {
	return w.Game.Attempt.Connects[len(w.Game.Attempt.Connects)-1]
}

func (w *world) connectHas(holds bool, expected string) error {
	if !holds {
		return wrong("a CONNECT with "+expected, "%s", w.lastConnect())
	}
	return nil
}

func (w *world) asksAnew(client string) error {
	old := w.before.connect
	w.Wait(func() bool { return w.Asking() && w.Game.Attempt.Nonce != old.Nonce }, seconds(10)+scripted.AskTime)
	if !w.AwaitAsking(0) || w.Game.Attempt.Nonce == old.Nonce {
		return w.Missing("a CONNECT with a new nonce")
	}
	c := w.Game.Attempt
	return w.connectHas(c.Session != old.Session && (c.Client == old.Client) == (client == "the same"), "a new session and "+client+" client id")
}

func (w *world) oneAttempt() error {
	first := w.Game.Attempt.Connects[0]
	for _, h := range w.recent(isConnect) {
		if h.Connect.Session != w.before.connect.Session || h.Connect.Nonce != w.before.connect.Nonce || h.Sequence != first.Sequence {
			return wrong("the session, nonce and sequence number of "+first.String(), "%s", h)
		}
	}
	return nil
}

// connectsComeAt compares the gaps, since a game's lateness adds up.
func (w *world) connectsComeAt(list string) error {
	times := steps.Split(list)
	attempt := w.Game.Attempt
	if !w.Wait(func() bool { return len(attempt.Connects) >= len(times) }, scripted.AskTime) {
		return unsure(fmt.Sprint(len(times), " CONNECTs"), "%d", len(attempt.Connects))
	}
	var last time.Duration
	for i, text := range times[1:] {
		millis, err := strconv.Atoi(text)
		if err != nil {
			return err
		}
		at := time.Duration(millis) * time.Millisecond
		if gap := attempt.Connects[i+1].At.Sub(attempt.Connects[i].At); (gap - (at - last)).Abs() > leeway/2 {
			return unsure(fmt.Sprintf("CONNECT %d to follow the last after %v", i+2, at-last), "it after %v", rounded(gap))
		}
		last = at
	}
	return nil
}

var answers = map[string]func(*world) wire.Datagram{
	"a CHALLENGE": func(w *world) wire.Datagram {
		w.forgedCookie = scripted.Draw[wire.Cookie](w.Stage)
		return w.Challenge(w.forgedCookie)
	},
	"a JOINED": func(w *world) wire.Datagram { return w.joinedAs(2) },
	"an ERROR": func(w *world) wire.Datagram { return w.Refusal(wire.RoomFull) },
}

func (w *world) joinedAs(member wire.MemberID, others ...wire.Entry) wire.Datagram {
	roster := append(wire.Roster{{Member: 2, Session: w.Game.Attempt.Session, Name: scripted.GameName}}, others...)
	return w.Joined(wire.Joined{Member: member, Token: scripted.Draw[wire.Token](w.Stage), Roster: roster})
}

var badJoined = map[string]func(*world) wire.Datagram{
	"the room id 0": func(w *world) wire.Datagram {
		d := w.joinedAs(2)
		d.Room = 0
		return w.Retag(d)
	},
	"the member number 0":          func(w *world) wire.Datagram { return w.joinedAs(0) },
	"the member number 9":          func(w *world) wire.Datagram { return w.joinedAs(9) },
	"a number twice in its roster": func(w *world) wire.Datagram { return w.joinedAs(2, wire.Entry{Member: 2, Session: 1}) },
}

func (w *world) sendStrangersAnswer(answer, flaw string) {
	if flaw == "another room's tag" {
		w.Send(w.strangersTag(answers[answer](w)))
		return
	}
	w.Game.Attempt.Nonce++
	d := answers[answer](w)
	w.Game.Attempt.Nonce--
	w.Send(d)
}

func (w *world) strangersTag(d wire.Datagram) wire.Datagram {
	d.Tag = wire.NewTagger(scripted.Draw[wire.Locator](w.Stage)).Tag(d)
	return d
}

// goesOn proves it by a real CHALLENGE: a game that has been admitted, or has given up, answers none.
func (w *world) goesOn() error {
	const expected = "the same attempt to go on"
	w.Pass(2 * leeway)
	answered := w.Prove()
	for _, h := range w.Heard[w.before.heard:] {
		if h.Connect == nil || h.Connect.Nonce != w.before.connect.Nonce || w.forgedCookie != (wire.Cookie{}) && h.Connect.Cookie == w.forgedCookie {
			return unsure(expected, "%s", h)
		}
	}
	if !answered {
		return unsure(expected, "no answer to a real CHALLENGE any more")
	}
	return nil
}
