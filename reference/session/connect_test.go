package session_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func relayFoundBy(finder node.Finder) option { return func(c *session.Config) { c.Relay = finder } }

func TestAnIdleClientTouchesNoNetwork(t *testing.T) {
	r := idle(t, relayFoundBy(func() node.Lookup { panic("an idle client looked the relay up") }))
	r.Rename("Dag")
	r.Leave()
	r.wait(time.Hour)
	r.requireIgnored(r.challenge(), "a CHALLENGE")
	require.Equal(t, node.Never, r.Due())
	require.Zero(t, r.Stats().Sent)
}

func TestEnteringNeedsARelayAndJoiningASecret(t *testing.T) {
	r := idle(t, relayFoundBy(nil))
	require.ErrorIs(t, r.Create(room), session.ErrNoRelay)
	require.ErrorIs(t, r.Join(room), session.ErrNoRelay)
	require.ErrorIs(t, idle(t).Join(secret.Secret{}), session.ErrNoSecret)
	require.Equal(t, node.Never, r.Due())
}

func TestTheFirstConnect(t *testing.T) {
	for _, intent := range []wire.Intent{wire.Create, wire.Join} {
		r := asking(t, intent, func(c *session.Config) { c.Name = "Mi\nra" })
		require.Len(t, r.sent, 1)
		require.Equal(t, relayAddress, r.sent[0].to)
		require.Equal(t, tagged(wire.Datagram{Header: wire.Header{Version: 2, Type: wire.TypeConnect}, Payload: r.sent[0].Payload}), r.sent[0].Datagram)
		require.Len(t, r.sent[0].Payload, 99-24+5)
		got := r.request
		require.Equal(t, wire.Connect{Intent: intent, Locator: room.Locator(), Client: got.Client, Session: got.Session, Nonce: got.Nonce, Name: "Mi?ra"}, got)
		require.Equal(t, []session.Event{session.Began{Intent: intent, Secret: room}}, r.events)
	}
}

func TestARoomWithoutASecretGetsANewOne(t *testing.T) {
	r, seen := idle(t), map[secret.Secret]bool{{}: true}
	for range 3 {
		require.NoError(t, r.Create(secret.Secret{}))
		r.wait(0)
		require.False(t, seen[r.View().Secret])
		seen[r.View().Secret] = true
		require.Equal(t, r.View().Secret.Locator(), r.request.Locator)
	}
}

func TestAnUnansweredAttemptGoesOnInBursts(t *testing.T) {
	r := asking(t, wire.Join)
	r.wait(51 * second)
	var want []float64
	for _, start := range []float64{0, 1.75, 4.5, 9.25, 18, 33.75, 49.5} {
		want = append(want, start, start+0.25, start+0.5, start+0.75)
	}
	require.Equal(t, want, r.times(wire.TypeConnect))

	r.wait(time.Hour)
	require.Greater(t, r.sent[len(r.sent)-1].at, time.Hour)
	for _, s := range r.sent {
		require.Equal(t, r.sent[0].Datagram, s.Datagram)
	}
}

func TestEachChallengeGetsOneMoreConnectAndLeavesTheScheduleAlone(t *testing.T) {
	r := asking(t, wire.Join)
	r.wait(100 * ms)
	r.hear(r.challenge())
	r.wait(900 * ms)
	r.hear(r.challenge())
	r.wait(750 * ms)
	require.Equal(t, []float64{0, 0.1, 0.25, 0.5, 0.75, 1, 1.75}, r.times(wire.TypeConnect))
	for _, s := range r.sent[1:] {
		require.Equal(t, cookie, must(wire.ParseConnect(s.Payload)).Cookie)
		require.Equal(t, r.sent[0].Sequence, s.Sequence)
	}
	require.Equal(t, []session.Answered{{After: 100 * ms}}, only[session.Answered](r.events))
}

func TestOnlyTheRelaysOwnAnswersCount(t *testing.T) {
	for _, r := range []*rig{asking(t, wire.Join), rejoining(t, wire.Join)} {
		answers := func() []wire.Datagram {
			return []wire.Datagram{r.challenge(), r.refusal(wire.RoomFull), r.joined(ownSeat, r.own())}
		}
		state := r.state()
		for _, d := range answers() {
			r.requireIgnored(mistagged(d), "a wrong tag")
			r.requireIgnored(changed(d, cutShort), "a short payload")
			r.requireIgnored(changed(d, func(d *wire.Datagram) { d.Version = 3 }), "another version")
			r.hearFrom(netip.MustParseAddrPort("127.0.0.1:24681"), d.Append(nil))
			r.hearFrom(netip.MustParseAddrPort("127.0.0.2:24680"), d.Append(nil))
			r.hearFrom(relayAddress, append(d.Append(nil), 0))
			require.Empty(t, r.events)
		}
		r.request.Nonce++
		for _, d := range answers() {
			r.requireIgnored(d, "another nonce")
		}
		r.request.Nonce--
		r.requireIgnored(changed(r.challenge(), lengthened), "a long CHALLENGE")
		r.requireIgnored(numbered(joinedNumber+1, tomas), "a ROSTER")
		r.requireIgnored(pong(wire.Ping{}), "a PONG")
		require.Equal(t, state, r.state())
		r.admit()
		require.Equal(t, session.InRoom, r.state())
	}
}

func TestAJoinedThatCannotBeIsDropped(t *testing.T) {
	r := asking(t, wire.Join)
	r.requireIgnored(changed(r.joined(ownSeat), func(d *wire.Datagram) { d.Room = 0 }), "room 0")
	r.requireIgnored(r.joined(0), "member 0")
	r.requireIgnored(r.joined(9), "member 9")
	r.requireIgnored(r.joined(ownSeat, tomas, tomas), "a number twice")
}

func TestAJoinedGivesTheSeat(t *testing.T) {
	for intent, how := range map[wire.Intent]session.Entrance{wire.Create: session.Created, wire.Join: session.Joined} {
		r := asking(t, intent).forget()
		r.hear(changed(r.joined(ownSeat, r.own(), tomas), lengthened))
		view := session.View{
			State: session.InRoom, Secret: room, Roster: wire.Roster{tomas, r.own()},
			Seat: session.Seat{Room: roomID, Member: ownSeat, Session: r.request.Session, Name: "Mira", Creator: intent == wire.Create},
		}
		require.Equal(t, view, r.View())
		require.Equal(t, []session.Event{
			session.Answered{}, session.MemberChanged{Entry: tomas, Change: session.MemberJoined},
			session.Entered{View: view, How: how}, session.RosterTaken{View: view},
		}, r.events)
		r.requireIgnored(r.joined(5), "a second JOINED")
	}
}

func TestAJoinedsRosterNeedNotListThisSession(t *testing.T) {
	for _, entries := range []wire.Roster{{}, {tomas}, {{Member: ownSeat, Session: 5}}} {
		r := asking(t, wire.Join).forget()
		r.hear(r.joined(ownSeat, entries...))
		r.wait(7 * second)
		require.Equal(t, session.InRoom, r.state())
		require.Empty(t, r.times(wire.TypeConnect))
	}
}

func TestEachAttemptHasItsOwnSessionNonceAndSequence(t *testing.T) {
	r := asking(t, wire.Create)
	first := r.request
	r.hear(r.challenge())
	r.admit()
	require.NoError(t, r.Join(otherRoom))
	r.wait(0)
	require.Equal(t, first.Client, r.request.Client)
	require.NotEqual(t, first.Session, r.request.Session)
	require.NotEqual(t, first.Nonce, r.request.Nonce)
	require.Equal(t, otherRoom.Locator(), r.request.Locator)
	require.Zero(t, r.request.Cookie)
	require.Zero(t, r.request.Token)

	var numbers []wire.Sequence
	for _, s := range r.sent {
		numbers = append(numbers, s.Sequence)
	}
	require.Equal(t, []wire.Sequence{0, 0, 1, 2, 3, 4, 5}, numbers)
}

func TestTwoStartsShareNoID(t *testing.T) {
	system := func(c *session.Config) { c.Random = nil }
	a, b := asking(t, wire.Join, system).request, asking(t, wire.Join, system).request
	require.NotEqual(t, a.Client, b.Client)
	require.NotEqual(t, a.Session, b.Session)
	require.NotEqual(t, a.Nonce, b.Nonce)
}

func TestWithoutRandomBytesThereIsNoSession(t *testing.T) {
	from := func(source io.Reader) option { return func(c *session.Config) { c.Random = source } }
	for _, source := range []io.Reader{iotest.ErrReader(errors.New("no entropy")), bytes.NewReader(make([]byte, 1000))} {
		for _, wanted := range []secret.Secret{room, {}} {
			r := idle(t, from(source))
			require.NoError(t, r.Create(wanted))
			r.wait(time.Minute)
			require.Empty(t, r.sent)
			r.requireEnded(session.Connecting, session.NoRandom)
		}
	}

	const ids, pings = 3 * 8, 3 * 8
	for size, was := range map[int64]session.State{ids: session.InRoom, ids + pings: session.Rejoining} {
		r := seated(t, wire.Join, from(io.LimitReader(rand.NewChaCha8([32]byte{}), size)))
		r.wait(time.Minute)
		require.Empty(t, r.times(wire.TypeConnect))
		r.requireEnded(was, session.NoRandom)
	}
}

func TestAFailedLookupIsTriedAgainAndASlowOneIsWaitedFor(t *testing.T) {
	var (
		r       *rig
		lookups []float64
	)
	unknown := errors.New("no such host")
	r = idle(t, relayFoundBy(func() node.Lookup {
		lookups = append(lookups, time.Duration(r.now).Seconds())
		return func() (netip.AddrPort, error) {
			switch now := time.Duration(r.now); {
			case now < 45*second:
				return netip.AddrPort{}, unknown
			case now < 46*second:
				return netip.AddrPort{}, node.ErrPending
			}
			return relayAddress, nil
		}
	}))
	require.NoError(t, r.Join(room))
	r.wait(50 * second)
	require.Equal(t, []float64{0, 1, 3, 7, 15, 30, 45}, lookups)
	require.Equal(t, session.LookupFailed{Err: unknown, Retry: 15 * second}, only[session.LookupFailed](r.events)[5])
	require.Equal(t, 46*second, r.sent[0].at)

	r.admit()
	r.wait(20 * second)
	require.Equal(t, []float64{58}, lookups[7:], "once for the rejoin, and not for each burst")
}
