package session_test

import (
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

var goodbye = []wire.Type{wire.TypeData, wire.TypeLeave, wire.TypeData, wire.TypeLeave}

func (r *rig) counters() (counters []envelope.Counter) {
	for _, s := range r.sent {
		if s.Type == wire.TypeData {
			stamp, _ := s.open(r.t)
			counters = append(counters, stamp.Counter)
		}
	}
	return counters
}

func TestOneCounterServesAllDestinationsOfASession(t *testing.T) {
	r, body := seated(t, wire.Join), []byte("a secret thought")
	destinations := []wire.MemberID{tomas.Member, wire.Everyone, ines.Member}
	for _, to := range destinations {
		require.NoError(t, r.Send(to, message.Message{Kind: 200, Body: body}))
	}
	clear(body)
	r.wait(0)
	require.Len(t, r.sent, 3)
	for i, s := range r.sent {
		stamp, m := s.open(t)
		require.Equal(t, envelope.Stamp{Session: r.request.Session, Counter: envelope.Counter(i + 1)}, stamp)
		require.Equal(t, message.Message{Kind: 200, Body: []byte("a secret thought")}, m)
		require.Equal(t, wire.Header{Version: 2, Type: wire.TypeData, Room: roomID, Source: ownSeat, Destination: destinations[i], Sequence: wire.Sequence(i + 1)}, s.Header)
	}

	r.wait(8 * second)
	r.admit()
	require.NoError(t, r.Send(wire.Everyone, greeting))
	r.wait(0)
	require.Equal(t, []envelope.Counter{1, 2, 3, 1}, r.counters())
}

func TestWhatCannotBeSentIsRefusedAtOnce(t *testing.T) {
	require.ErrorIs(t, idle(t).Send(wire.Everyone, greeting), session.ErrNotInRoom)
	require.ErrorIs(t, asking(t, wire.Join).Send(wire.Everyone, greeting), session.ErrNotInRoom)

	r := seated(t, wire.Join)
	for _, to := range []wire.MemberID{wire.Relay, ownSeat, 4, 254} {
		require.ErrorIs(t, r.Send(to, greeting), session.ErrNoMember)
	}
	require.ErrorIs(t, r.Send(wire.Everyone, message.Message{Kind: message.KindPos}), session.ErrPos)
	require.ErrorIs(t, r.Send(wire.Everyone, message.Message{Body: make([]byte, 1147)}), wire.ErrTooLong)
	for range session.OutboxSize {
		require.NoError(t, r.Send(wire.Everyone, message.Message{Body: make([]byte, 1146)}))
	}
	require.ErrorIs(t, r.Send(wire.Everyone, greeting), session.ErrOutboxFull)
	require.Equal(t, uint64(1), r.Stats().OutboxFull)

	r.Leave()
	require.ErrorIs(t, r.Send(wire.Everyone, greeting), session.ErrNotInRoom)
	r.wait(0)
	require.Equal(t, goodbye, r.types()[session.OutboxSize:], "what was waiting goes first")
}

func TestTheCounterNeverWraps(t *testing.T) {
	r := seated(t, wire.Join)
	r.SkipTo(math.MaxUint32 - 2)
	for range 3 {
		require.NoError(t, r.Send(wire.Everyone, greeting))
	}
	r.wait(0)
	require.Equal(t, []wire.Type{wire.TypeData, wire.TypeConnect}, r.types())
	require.Equal(t, session.CounterSpent, only[session.RejoinBegan](r.events)[0].Why)

	r = seated(t, wire.Join)
	r.SkipTo(math.MaxUint32 - 2)
	require.NoError(t, r.Send(wire.Everyone, greeting))
	r.Leave()
	r.wait(0)
	require.Equal(t, []envelope.Counter{math.MaxUint32 - 2, math.MaxUint32 - 1, math.MaxUint32}, r.counters())
}

func TestTheGoodbyeDependsOnTheState(t *testing.T) {
	for cause, command := range map[session.Cause]func(*session.Client){
		session.LeaveRequested: (*session.Client).Leave, session.TurnedOff: (*session.Client).TurnOff,
	} {
		for r, want := range map[*rig][]wire.Type{
			seated(t, wire.Create, persistent):    goodbye,
			rejoining(t, wire.Create, persistent): {wire.TypeLeave, wire.TypeLeave},
			asking(t, wire.Create, persistent):    nil,
		} {
			was := r.forget().state()
			command(r.Client)
			r.wait(time.Hour)
			require.Equal(t, want, r.types())
			r.requireEnded(was, cause)
			require.True(t, cause.Requested())
			for _, s := range r.sent {
				require.Equal(t, roomID, s.Room)
				require.Equal(t, ownSeat, s.Source)
				if s.Type == wire.TypeLeave {
					require.Empty(t, s.Payload)
					continue
				}
				_, m := s.open(t)
				require.Equal(t, message.Message{Kind: message.KindBye, Body: []byte{}}, m)
				require.Equal(t, wire.Everyone, s.Destination)
			}
		}
	}
}

func TestAnotherRoomIsAskedForAfterTheGoodbye(t *testing.T) {
	r := seated(t, wire.Create)
	require.NoError(t, r.Join(otherRoom))
	r.wait(0)
	require.Equal(t, append(goodbye, wire.TypeConnect), r.types())
	require.Equal(t, []envelope.Counter{1, 2}, r.counters())
	require.Equal(t, session.View{State: session.Connecting, Secret: otherRoom}, r.View())
}

func TestTheLastCommandWins(t *testing.T) {
	r := idle(t)
	require.NoError(t, r.Join(room))
	r.Leave()
	r.wait(time.Minute)
	require.Empty(t, r.sent)

	require.NoError(t, r.Join(room))
	require.NoError(t, r.Create(otherRoom))
	r.wait(0)
	require.Equal(t, []session.Event{session.Began{Intent: wire.Create, Secret: otherRoom}}, r.events)
}

func TestAnotherRelayEndsTheSessionWithoutAGoodbye(t *testing.T) {
	r, elsewhere := seated(t, wire.Join, persistent), netip.MustParseAddrPort("[::1]:9")
	r.SetRelay(node.At(elsewhere))
	r.wait(time.Minute)
	require.Empty(t, r.sent)
	r.requireEnded(session.InRoom, session.RelayChanged)

	require.NoError(t, r.Join(room))
	r.wait(0)
	require.Equal(t, elsewhere, r.sent[0].to)
	r.requireIgnored(r.challenge(), "an answer from the old relay")
}

func TestOnlyTheCreatorRemoves(t *testing.T) {
	marked := seated(t, wire.Join)
	marked.list(wire.Entry{Member: ownSeat, Marks: wire.Maker, Session: marked.request.Session}, ines)
	require.ErrorIs(t, marked.Kick(ines.Member), session.ErrNotCreator)
	require.ErrorIs(t, rejoining(t, wire.Create).Kick(ines.Member), session.ErrNotInRoom)

	r := seated(t, wire.Create)
	require.ErrorIs(t, r.Kick(ownSeat), session.ErrNoMember)
	require.ErrorIs(t, r.Kick(4), session.ErrNoMember)
	require.NoError(t, r.Kick(ines.Member))
	r.list(wire.Entry{Member: ines.Member, Session: 5, Name: "Dag"})
	require.Equal(t, []wire.Type{wire.TypeKick, wire.TypeKick}, r.types())
	for _, s := range r.sent {
		require.Equal(t, wire.Kick{Member: ines.Member, Session: ines.Session}, must(wire.ParseKick(s.Payload)))
	}
	require.Equal(t, session.Removing{Entry: ines}, r.events[0])
}

func TestTheObserverCanGiveCommands(t *testing.T) {
	r := asking(t, wire.Join).forget()
	r.react = func(e session.Event) {
		switch e := e.(type) {
		case session.Entered:
			require.NoError(t, r.Send(wire.Everyone, greeting))
		case session.Delivered:
			require.NoError(t, r.Send(e.From, e.Message))
		case session.RejoinBegan:
			r.SetRelay(nil)
		}
	}
	r.admit()
	r.hear(broadcast(ines, 1))
	require.Equal(t, []envelope.Counter{1, 2}, r.counters())
	r.wait(time.Minute)
	require.Empty(t, r.times(wire.TypeConnect))
	r.requireEnded(session.Rejoining, session.RelayChanged)
}

func TestTheObserverCanCallOffAJoinWhenTheOldRoomEnds(t *testing.T) {
	r := seated(t, wire.Join)
	r.react = func(session.Event) { r.Leave() }
	require.NoError(t, r.Join(otherRoom))
	r.wait(time.Minute)
	require.Equal(t, goodbye, r.types())
	require.Equal(t, []session.Event{session.Ended{Was: session.InRoom, Cause: session.LeaveRequested}}, r.events)
}
