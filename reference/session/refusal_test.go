package session_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func TestRefusalsThatEndTheSession(t *testing.T) {
	for _, c := range []struct {
		reason    wire.Reason
		cause     session.Cause
		outlasted bool // by a persistent client that joins
	}{
		{0, session.Refused, false}, {1, session.NoSuchRoom, true}, {2, session.RoomFull, false}, {3, session.OtherVersion, false},
		{4, session.JoinLimit, true}, {5, session.Refused, false}, {6, session.Refused, false}, {7, session.RoomExists, false},
		{8, session.Removed, false}, {9, session.SessionUsed, true}, {10, session.Refused, false}, {255, session.Refused, false},
	} {
		t.Run(c.reason.String(), func(t *testing.T) {
			rigs := []*rig{asking(t, wire.Join), asking(t, wire.Create), rejoining(t, wire.Join), rejoining(t, wire.Create)}
			if !c.outlasted {
				rigs = append(rigs, asking(t, wire.Join, persistent), rejoining(t, wire.Create, persistent))
			}
			for _, r := range rigs {
				was, cause := r.state(), c.cause
				if was == session.Rejoining && c.reason == wire.NoSuchRoom {
					cause = session.RoomLost
				}
				r.forget().hear(r.refusal(c.reason))
				r.requireEnded(was, cause)
				require.Empty(t, r.sent)
				require.False(t, cause.Requested())
			}
		})
	}
}

func TestAMissingRoomIsAskedForInOneAttempt(t *testing.T) {
	r := asking(t, wire.Join, persistent)
	r.hear(r.challenge())
	first := r.sent[1]
	r.sent = r.sent[1:]
	for range 6 {
		r.hear(r.refusal(wire.NoSuchRoom))
		r.wait(second)
		r.hear(r.refusal(wire.NoSuchRoom)) // a repeat, in the pause
		r.wait(r.Due().Sub(r.now))
	}
	require.Equal(t, []float64{0, 10, 20, 30, 40, 55, 70}, r.times(wire.TypeConnect))
	for _, s := range r.sent {
		require.Equal(t, first.Datagram, s.Datagram)
	}
	require.Equal(t, session.Waiting{Reason: wire.NoSuchRoom, Retry: 10 * second}, only[session.Waiting](r.events)[0])
}

func TestTheJoinLimitIsWaitedOutInTheSameAttempt(t *testing.T) {
	for _, r := range []*rig{asking(t, wire.Create, persistent), rejoining(t, wire.Join, persistent)} {
		state, request := r.state(), r.request
		r.forget().hear(r.refusal(wire.NetworkLimit))
		r.wait(time.Minute - 1)
		require.Empty(t, r.sent)
		r.wait(1)
		require.Len(t, r.sent, 1)
		require.Equal(t, request, r.request)
		require.Equal(t, state, r.state())
	}
}

func TestAPersistentCreatorJoinsARoomThatIsOpen(t *testing.T) {
	r := asking(t, wire.Create, persistent)
	first, refusal := r.request, r.refusal(wire.RoomExists)
	r.hear(refusal)
	require.Equal(t, wire.Join, r.request.Intent)
	require.NotEqual(t, first.Session, r.request.Session)
	require.Contains(t, r.events, session.OpenAlready{Room: room.Label()})
	r.requireIgnored(refusal, "the same refusal again")
	r.admit()
	require.False(t, r.View().Creator)
}

func TestAUsedSessionIsReplacedAfterTenSeconds(t *testing.T) {
	for _, r := range []*rig{asking(t, wire.Create, persistent), asking(t, wire.Join, persistent), rejoining(t, wire.Create, persistent)} {
		r.hear(r.challenge())
		state, first := r.state(), r.request
		r.forget().hear(r.refusal(wire.SessionUsed))
		r.wait(10*second - 1)
		r.requireIgnored(r.refusal(wire.SessionUsed), "the same refusal again")
		r.wait(1)
		require.NotEqual(t, first.Session, r.request.Session)
		require.NotEqual(t, first.Nonce, r.request.Nonce)
		first.Session, first.Nonce, first.Cookie = r.request.Session, r.request.Nonce, wire.Cookie{}
		require.Equal(t, first, r.request)
		require.Equal(t, state, r.state())
	}
}

func TestALostRoomIsMadeAgainOrWaitedFor(t *testing.T) {
	for _, intent := range []wire.Intent{wire.Create, wire.Join} {
		r := rejoining(t, intent, persistent)
		rejoin := r.request
		r.hear(r.refusal(wire.NoSuchRoom))
		require.Equal(t, session.View{State: session.Connecting, Secret: room}, r.View())
		require.Equal(t, []session.RoomGone{{Room: room.Label(), Next: intent}}, only[session.RoomGone](r.events))
		require.Equal(t, intent, r.request.Intent)
		require.Zero(t, r.request.Token)
		require.NotEqual(t, rejoin.Session, r.request.Session)
		r.admit()
		require.Equal(t, intent == wire.Create, r.View().Creator)
	}
}

func TestAnUntaggedVersionErrorCountsOnlyAsTheFirstAnswer(t *testing.T) {
	for _, start := range []func(testing.TB, wire.Intent, ...option) *rig{asking, rejoining} {
		r := start(t, wire.Join, persistent)
		was := r.state()
		r.requireIgnored(tagged(versionError()), "with a tag")
		r.requireIgnored(wire.Datagram{Header: wire.Header{Version: 2, Type: wire.TypeError}, Payload: r.refusal(3).Payload}, "of version 2")
		r.requireIgnored(wire.Datagram{Header: wire.Header{Version: 3, Type: wire.TypeJoined}}, "of another type")
		r.hear(versionError())
		r.requireEnded(was, session.OtherVersion)

		r = start(t, wire.Join, persistent)
		r.hear(r.challenge())
		r.requireIgnored(versionError(), "after a CHALLENGE")

		r = start(t, wire.Join, persistent)
		r.hear(r.refusal(wire.NetworkLimit))
		r.requireIgnored(versionError(), "during a wait")
	}
}

func TestInTheRoomEveryErrorIsIgnored(t *testing.T) {
	r := seated(t, wire.Join)
	r.requireIgnored(versionError(), "another version")
	for _, r.request.Nonce = range []wire.Nonce{r.request.Nonce, 0} {
		for reason := range wire.Reason(11) {
			r.requireIgnored(r.refusal(reason), fmt.Sprint(reason))
		}
	}
}
