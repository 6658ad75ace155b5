package session_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func TestPingsKeepTheirPeriodWhateverElseIsSent(t *testing.T) {
	r := seated(t, wire.Join)
	r.waitAlive(3 * second)
	require.NoError(t, r.Send(wire.Everyone, greeting))
	r.waitAlive(7 * second)
	require.Equal(t, []float64{2, 4, 6, 8, 10}, r.times(wire.TypePing))
	header := wire.Header{Version: 2, Type: wire.TypePing, Room: roomID, Source: ownSeat, Sequence: 1}
	require.Equal(t, tagged(wire.Datagram{Header: header, Payload: r.sent[0].Payload[:4]}), r.sent[0].Datagram)
}

func TestAPingsTokenDependsOnRandomBytesAndNotOnTheClock(t *testing.T) {
	firstToken := func(uptime time.Duration, seed byte) []byte {
		r := idle(t, func(c *session.Config) { c.Random = rand.NewChaCha8([32]byte{seed}) })
		r.wait(uptime)
		require.NoError(t, r.Join(room))
		r.wait(0)
		r.admit()
		r.forget().wait(2 * second)
		return r.sent[0].Payload
	}
	require.Equal(t, firstToken(0, 1), firstToken(time.Hour, 1))
	require.NotEqual(t, firstToken(0, 1), firstToken(0, 2))
}

func TestTheLinkIsMeasuredByEchoedTokens(t *testing.T) {
	r := seated(t, wire.Join)
	r.wait(2*second + 30*ms)
	require.Zero(t, r.Link(), "the newest PING is not lost yet")
	r.hear(pong(wire.Ping(r.sent[0].Payload)))
	r.wait(4 * second)
	r.hear(pong(wire.Ping(r.sent[0].Payload)))
	r.hear(pong(wire.Ping{}))
	require.Equal(t, session.Link{RoundTrip: 30 * ms, Answered: 1, Lost: 1}, r.Link())
	r.hear(pong(wire.Ping(r.sent[1].Payload)))
	require.Equal(t, session.Link{RoundTrip: 2030 * ms, Answered: 2}, r.Link())
	r.waitAlive(time.Minute)
	require.Equal(t, session.Link{Lost: 15}, r.Link())
}

func TestWhatCountsAsASignOfLife(t *testing.T) {
	model := seated(t, wire.Join) // every rig draws the same nonce
	for name, c := range map[string]struct {
		datagram wire.Datagram
		counts   bool
	}{
		"a PONG with any token":     {pong(wire.Ping{1}), true},
		"a long PONG":               {changed(pong(wire.Ping{}), lengthened), true},
		"a roster":                  {numbered(joinedNumber+1, tomas), true},
		"a roster that is too old":  {numbered(joinedNumber-1, tomas), true},
		"a message":                 {broadcast(tomas, 2), true},
		"a POS":                     {sealed(tomas, ownSeat, 2, message.Message{Kind: message.KindPos}), true},
		"a repeated message":        {broadcast(tomas, 1), false},
		"a message for another":     {sealed(tomas, ines.Member, 2, greeting), false},
		"a short PONG":              {changed(pong(wire.Ping{}), cutShort), false},
		"a PONG of another room":    {changed(pong(wire.Ping{}), inOtherRoom), false},
		"a PONG with a wrong tag":   {mistagged(pong(wire.Ping{})), false},
		"a malformed roster":        {numbered(joinedNumber+1, tomas, tomas), false},
		"a roster with a wrong tag": {mistagged(numbered(joinedNumber+1, tomas)), false},
		"a CHALLENGE":               {model.challenge(), false},
		"a JOINED":                  {model.joined(ownSeat), false},
		"an ERROR":                  {model.refusal(wire.Removed), false},
		"a PING":                    {fromRelay(wire.TypePing, 0, make([]byte, 4)), false},
		"an unknown type":           {fromRelay(99, 0, nil), false},
	} {
		t.Run(name, func(t *testing.T) {
			r := seated(t, wire.Join)
			r.hear(broadcast(tomas, 1))
			r.wait(5 * second)
			r.forget().hear(c.datagram)
			require.Empty(t, r.sent, "nothing is answered")
			r.wait(10 * second)
			require.Equal(t, map[bool]time.Duration{true: 13 * second, false: 8 * second}[c.counts], r.firstOf(wire.TypeConnect).at)
		})
	}
}

func (r *rig) firstOf(t wire.Type) sent {
	r.t.Helper()
	for _, s := range r.sent {
		if s.Type == t {
			return s
		}
	}
	r.t.Fatalf("no %v was sent", t)
	return sent{}
}

func TestSilenceBringsARejoinWithTheLatestToken(t *testing.T) {
	r := asking(t, wire.Create)
	r.hear(r.challenge())
	r.admit()
	first, seat := r.request, r.View().Seat
	r.forget().wait(9 * second)
	ping, connect := wire.TypePing, wire.TypeConnect
	require.Equal(t, []wire.Type{ping, ping, ping, connect, connect, connect, connect}, r.types())
	require.Equal(t, []session.Event{session.RejoinBegan{Why: session.Silence, Name: "Mira"}}, r.events)
	require.Zero(t, r.firstOf(connect).Room)
	require.NotEqual(t, first.Session, r.request.Session)
	first.Intent, first.Session, first.Nonce, first.Cookie, first.Token = wire.Join, r.request.Session, r.request.Nonce, wire.Cookie{}, token
	require.Equal(t, first, r.request)
	require.Equal(t, seat, r.View().Seat)
	require.ErrorIs(t, r.Send(wire.Everyone, greeting), session.ErrNotInRoom)

	r.hear(fromRelay(wire.TypeJoined, 0, wire.Joined{Member: ownSeat, Nonce: r.request.Nonce, Token: wire.Token{8}}.Append(nil)))
	r.wait(8 * second)
	require.Equal(t, wire.Token{8}, r.request.Token)
}

func TestARejoinTakesAnotherSeatAndKeepsTheCreator(t *testing.T) {
	r := rejoining(t, wire.Create)
	r.hear(changed(r.joined(7, tomas), inOtherRoom))
	require.Equal(t, session.Seat{Room: roomID + 1, Member: 7, Session: r.request.Session, Name: "Mira", Creator: true}, r.View().Seat)
	require.Equal(t, session.Rejoined, only[session.Entered](r.events)[0].How)
	r.wait(2 * second)
	require.Equal(t, roomID+1, r.sent[0].Room)
	require.Equal(t, wire.MemberID(7), r.sent[0].Source)
}

func TestWhichRosterNumbersCount(t *testing.T) {
	for _, last := range []wire.Sequence{100, math.MaxUint32} {
		for _, c := range []struct {
			lead        wire.Sequence
			early, late bool
		}{{0, false, false}, {1, true, true}, {1 << 20, true, true}, {1<<20 + 1, false, true}, {1 << 31, false, true}, {math.MaxUint32, false, true}} {
			for after, want := range map[time.Duration]bool{12*second - 1: c.early, 12 * second: c.late} {
				r := asking(t, wire.Join)
				r.wait(time.Minute)
				r.hear(changed(r.joined(ownSeat), func(d *wire.Datagram) { d.Sequence = last }))
				r.waitAlive(after)
				require.Equal(t, want, causes[session.RosterTaken](r, numbered(last+c.lead, tomas)), "%d ahead after %v", c.lead, after)
			}
		}
	}
}

func TestOnlyARosterThatIsTakenPutsOffTheTwelveSeconds(t *testing.T) {
	r := seated(t, wire.Join)
	r.waitAlive(5 * second)
	r.hear(numbered(joinedNumber+1<<20, ines))
	for i, want := range []bool{false, false, true, true} {
		r.waitAlive(5 * second)
		require.Equal(t, want, causes[session.RosterTaken](r, numbered(joinedNumber+1+wire.Sequence(i), tomas)), "roster %d", i)
	}
}

func TestABadRosterIsDroppedWhole(t *testing.T) {
	r, next := seated(t, wire.Join), joinedNumber+1
	r.requireIgnored(mistagged(numbered(next, tomas)), "a wrong tag")
	r.requireIgnored(changed(numbered(next, tomas), inOtherRoom), "another room")
	r.requireIgnored(changed(numbered(next, tomas), cutShort), "cut short")
	r.requireIgnored(numbered(next, tomas, wire.Entry{Member: 0}), "member 0")
	r.requireIgnored(numbered(next, tomas, wire.Entry{Member: 9}), "member 9")
	r.requireIgnored(numbered(next, tomas, wire.Entry{Member: 4, Name: "a name of twenty-five b.s"}), "a long name")
	r.hear(changed(numbered(next, wire.Entry{Member: 8, Marks: 0xfc, Name: "a\x1bb"}, tomas), lengthened))
	require.Equal(t, wire.Roster{tomas, {Member: 8, Marks: 0xfc, Name: "a?b"}}, r.View().Roster)
}

func TestEachDifferenceBetweenRostersIsReported(t *testing.T) {
	r := seated(t, wire.Join)
	away, renamed, rejoined := tomas, ines, ines
	away.Marks, renamed.Name, rejoined.Session = wire.Away, "Inez", 5
	type changes = []session.MemberChanged
	for _, c := range []struct {
		roster wire.Roster
		want   changes
	}{
		{wire.Roster{tomas, rejoined}, nil},
		{wire.Roster{away, r.own(), renamed}, changes{{away, session.MemberAway}, {renamed, session.MemberRenamed}}},
		{wire.Roster{tomas}, changes{{tomas, session.MemberBack}, {renamed, session.MemberLeft}}},
		{wire.Roster{tomas, ines}, changes{{ines, session.MemberJoined}}},
	} {
		r.forget().list(c.roster...)
		require.Equal(t, c.want, only[session.MemberChanged](r.events))
		require.Equal(t, session.RosterTaken{View: r.View()}, r.events[len(r.events)-1])
		require.Equal(t, session.InRoom, r.state())
	}
}

var impostor = wire.Entry{Member: ownSeat, Session: 0xbad}

func TestRostersCauseOneRejoinInFifteenSeconds(t *testing.T) {
	r := seated(t, wire.Join)
	r.list(tomas, impostor)
	r.admit()
	joinedWith := r.request.Session
	r.waitAlive(second)
	r.list(tomas, impostor)
	require.NoError(t, r.Send(wire.Everyone, greeting))
	r.waitAlive(14 * second)
	require.Equal(t, []float64{0, 15}, r.times(wire.TypeConnect))
	require.Equal(t, session.Displaced, only[session.RejoinBegan](r.events)[1].Why)
	stamp, _ := r.firstOf(wire.TypeData).open(t)
	require.Equal(t, joinedWith, stamp.Session)
}

func TestATrueRosterCallsOffAWaitingRejoin(t *testing.T) {
	r := seated(t, wire.Join)
	r.list(impostor)
	r.admit()
	r.list(impostor)
	r.list(r.own())
	r.forget().waitAlive(time.Minute)
	require.Empty(t, r.times(wire.TypeConnect))
}

func TestOtherRejoinsNeitherCountNorWait(t *testing.T) {
	r := rejoining(t, wire.Join)
	r.admit()
	r.list(impostor)
	r.admit()
	r.wait(8 * second)
	require.Equal(t, []float64{8, 16}, r.times(wire.TypeConnect))
}

func TestANewNameTakesARejoinOnceItHasStoodForASecond(t *testing.T) {
	r := seated(t, wire.Join)
	for _, typed := range []string{"D", "Da", "Dag"} {
		r.Rename(typed)
		r.wait(500 * ms)
	}
	r.wait(500 * ms)
	require.Equal(t, []wire.Type{wire.TypeConnect}, r.types())
	require.Equal(t, []session.Event{session.RejoinBegan{Why: session.Renamed, Name: "Dag"}}, r.events)
	require.Equal(t, "Dag", r.request.Name)
	r.admit()

	r.Rename("Dagny")
	r.wait(500 * ms)
	r.Rename("Dag")
	r.forget().waitAlive(time.Minute)
	require.Empty(t, r.events, "the old name came back in time")
}

func TestANameThatChangesDuringAnAttempt(t *testing.T) {
	r := asking(t, wire.Join)
	first := r.request
	r.Rename("Dag")
	r.wait(250 * ms)
	first.Name = "Dag"
	require.Equal(t, first, r.request)

	r.Rename("Dagny") // too late for this attempt
	r.admit()
	require.Equal(t, "Dag", r.View().Name)
	r.wait(second)
	require.Equal(t, "Dagny", r.request.Name)
}
