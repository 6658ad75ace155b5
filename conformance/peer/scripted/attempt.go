package scripted

import (
	"fmt"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	// AskTime is how long a game may pause between the CONNECTs of an attempt. Upstream's longest pause is 15 s.
	AskTime = 17 * time.Second
	// SilenceTime is how long a game may bear a silent relay: after that, a relay has forgotten its place.
	SilenceTime = 75 * time.Second
)

// Attempt is one effort of the game to get into the room.
type Attempt struct {
	wire.Connect          // the latest
	Connects     []*Heard // all

	expected bool // a step has asked for it
	joined   wire.Datagram
}

// hearConnect reports whether the CONNECT is the game's, and of no attempt that it has given up.
func (s *Stage) hearConnect(h *Heard, from node.Endpoint) bool {
	connect, err := wire.ParseConnect(h.Payload)
	g := &s.Game
	if err != nil || connect.Locator != s.Secret.Locator() {
		g.Strangers = append(g.Strangers[:min(len(g.Strangers), 7)], connect.Locator)
		return false
	}
	if g.Attempt == nil || g.Attempt.Nonce != connect.Nonce {
		if g.oldNonces[connect.Nonce] {
			return false
		}
		if g.oldNonces == nil {
			g.oldNonces = map[wire.Nonce]bool{}
		}
		g.oldNonces[connect.Nonce], g.Attempt, g.InRoom = true, &Attempt{}, false
	}
	h.Connect, g.address = &connect, from
	g.Attempt.Connect, g.Attempt.Connects = connect, append(g.Attempt.Connects, h)
	return true
}

// Asking reports whether the game has an attempt that was not admitted.
func (s *Stage) Asking() bool { return s.Game.Attempt != nil && !s.Game.InRoom }

// AwaitAsking waits until the game asks for a place, and reports whether it did.
func (s *Stage) AwaitAsking(limit time.Duration) bool {
	if !s.Wait(s.Asking, limit) {
		return false
	}
	s.Game.Attempt.expected = true
	return true
}

// AwaitFirstAttempt waits for a game that has just been started. One that never asks cannot be judged at all.
func (s *Stage) AwaitFirstAttempt() error {
	if s.await(&s.Habits.asks, s.Asking) {
		s.Game.Attempt.expected = true
		return nil
	}
	cause := fmt.Sprintf("no CONNECT came from the game within %v; it must take the NX2NAVI_COOP variables, and if it only starts slowly, raise --wait", s.StartTime)
	if len(s.Game.Strangers) > 0 {
		cause = "the game's CONNECT does not have the locator of the secret that it was given, in NX2NAVI_COOP_ROOM"
	}
	if ended := s.Driver.Ended(); ended != nil {
		cause = "the game ended before it asked for a place: " + ended.Error()
	} else {
		cause += ". " + s.Driver.LastOutput()
	}
	if *s.Habits.asks.known.Load() {
		return catalog.Undecided(cause)
	}
	return catalog.Unreachable(cause)
}

// Unseat makes the game ask for its place again. A roster that displaces it works once in 15 s, and silence always.
func (s *Stage) Unseat() error {
	s.Displaced = Draw[wire.Session](s)
	s.SendRoster()
	s.Mute = true
	defer func() { s.Displaced, s.Mute = 0, false }()
	if !s.AwaitAsking(SilenceTime) {
		return s.Missing("a CONNECT, from a game whose relay has displaced it and fallen silent")
	}
	return nil
}

// answer returns an answer to the attempt, outside any room.
func (s *Stage) answer(t wire.Type, payload []byte) wire.Datagram {
	return s.Retag(wire.Datagram{Header: wire.Header{Version: wire.ProtocolVersion, Type: t}, Payload: payload})
}

// Challenge returns a CHALLENGE for the attempt.
func (s *Stage) Challenge(cookie wire.Cookie) wire.Datagram {
	return s.answer(wire.TypeChallenge, wire.Challenge{Nonce: s.Game.Attempt.Nonce, Cookie: cookie}.Append(nil))
}

// Refusal returns an ERROR for the attempt.
func (s *Stage) Refusal(reason wire.Reason) wire.Datagram {
	return s.answer(wire.TypeError, wire.Refusal{Reason: reason, Nonce: s.Game.Attempt.Nonce, Text: reason.String()}.Append(nil))
}

// Joined returns a JOINED for the attempt.
func (s *Stage) Joined(j wire.Joined) wire.Datagram {
	j.Nonce = s.Game.Attempt.Nonce
	d := s.Datagram(wire.TypeJoined, j.Append(nil))
	d.Destination = j.Member
	return s.Retag(d)
}

// Prove challenges the game with a new cookie, and reports whether a CONNECT carried that.
func (s *Stage) Prove() bool {
	cookie := Draw[wire.Cookie](s)
	return s.timed(func() bool {
		return s.Insist(func() { s.Send(s.Challenge(cookie)) }, time.Second, func() bool { return s.Game.Attempt.Cookie == cookie }, AskTime)
	})
}

// Admit challenges the game, gives it this number, and waits until it speaks as a member.
func (s *Stage) Admit(number wire.MemberID) error {
	if s.Game.Attempt.Cookie == (wire.Cookie{}) && !s.Prove() {
		return s.Missing("a CONNECT with the relay's cookie")
	}
	g := &s.Game
	g.Seat, g.Token, g.Digest = message.Seat{Member: number, Session: g.Attempt.Session}, Draw[wire.Token](s), nil
	g.counter = 0
	g.InRoom, g.EnteredAt, s.Mute, s.Displaced = true, s.Now(), false, 0
	s.Sequence++
	g.Attempt.joined = s.Joined(wire.Joined{Member: number, Token: g.Token, Roster: s.Roster()})
	s.Send(g.Attempt.joined)
	if s.Await(func(h *Heard) bool { return h.Connect == nil && h.Flaw == "" }, AskTime) == nil {
		return s.Missing(fmt.Sprintf("a datagram of the game as member %d", number))
	}
	return nil
}
