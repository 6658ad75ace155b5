package session_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// audit holds a client to what is true whatever it hears and is told. It follows the state from events alone.
type audit struct {
	*rig
	told     session.State
	moves    map[string]bool
	next     wire.Sequence
	attempts map[wire.Session]wire.Sequence
	counters map[wire.Session]envelope.Counter
}

func audited(r *rig) *audit {
	a := &audit{rig: r, moves: map[string]bool{}, attempts: map[wire.Session]wire.Sequence{}, counters: map[wire.Session]envelope.Counter{}}
	r.react = a.follow
	return a
}

func (a *audit) follow(e session.Event) {
	move := func(to session.State, from ...session.State) {
		require.Contains(a.t, from, a.told, "before %T", e)
		a.moves[fmt.Sprint(a.told, " to ", to)], a.told = true, to
	}
	switch e := e.(type) {
	case session.Began:
		move(session.Connecting, session.Idle)
	case session.Entered:
		move(session.InRoom, session.Connecting, session.Rejoining)
	case session.RejoinBegan:
		move(session.Rejoining, session.InRoom)
	case session.RoomGone:
		if e.Next != 0 {
			move(session.Connecting, session.Rejoining)
		}
	case session.Ended:
		require.NotEqual(a.t, session.Idle, e.Was)
		move(session.Idle, e.Was)
	case session.Delivered:
		sender, listed := a.View().Roster.Find(e.From)
		require.True(a.t, listed && a.told == session.InRoom && e.From != a.View().Member)
		require.Equal(a.t, sender.Session, e.Session)
	}
}

func (a *audit) check() {
	a.wait(0)
	view := a.View()
	require.Equal(a.t, a.told, view.State)
	require.Equal(a.t, view.State == session.Idle, a.Due() == node.Never, "only an idle client has no timer")
	require.Equal(a.t, view.State.Seated(), view.Member.Valid())
	require.True(a.t, view.Roster.Valid())
	for _, s := range a.sent {
		a.checkSent(s)
	}
	a.forget()
}

func (a *audit) checkSent(s sent) {
	require.Equal(a.t, tagged(s.Datagram), s.Datagram)
	for _, hidden := range [][]byte{[]byte(room.Reveal()[:6]), room.MessageKey().Reveal()[:8], greeting.Body} {
		require.False(a.t, bytes.Contains(s.Payload, hidden), "a %v shows %q", s.Type, hidden)
	}
	switch s.Type {
	case wire.TypeConnect:
		asked := must(wire.ParseConnect(s.Payload)).Session
		if number, again := a.attempts[asked]; again {
			require.Equal(a.t, number, s.Sequence)
			require.Equal(a.t, a.next-1, s.Sequence, "nothing else is sent during an attempt")
			return
		}
		a.attempts[asked] = s.Sequence
	case wire.TypeData:
		stamp, m := s.open(a.t)
		a.counters[stamp.Session]++
		require.Equal(a.t, a.counters[stamp.Session], stamp.Counter, "no nonce is used twice")
		require.Contains(a.t, a.attempts, stamp.Session)
		require.NotEqual(a.t, message.KindPos, m.Kind)
	default:
		require.Contains(a.t, []wire.Type{wire.TypePing, wire.TypeLeave, wire.TypeKick}, s.Type)
	}
	require.GreaterOrEqual(a.t, s.Sequence, a.next)
	a.next = s.Sequence + 1
}

// move is one thing that happens to a client.
type move struct{ What, A, B uint8 }

// command ignores refusals, since most commands come at a wrong moment.
func (r *rig) command(m move) {
	switch m.A % 12 {
	case 0:
		r.Leave()
	case 1:
		r.TurnOff()
	case 2:
		r.SetRelay([]node.Finder{nil, node.At(relayAddress), node.At(relayAddress)}[m.B%3])
	case 3, 4:
		_ = r.Create(room)
	case 5, 6:
		_ = r.Join(room)
	case 7:
		r.Rename(fmt.Sprint("Mira ", m.B%2))
	case 8:
		_ = r.Kick(wire.MemberID(m.B % 4))
	default:
		_ = r.Send([]wire.MemberID{wire.Everyone, 1, 2}[m.B%3], greeting)
	}
}

func (r *rig) play(m move) {
	switch m.What % 12 {
	case 0, 1:
		r.command(m)
	case 2, 3:
		r.wait(time.Duration(m.A) * 50 * ms)
	case 4:
		r.hear(r.challenge())
	case 5:
		r.hear(r.refusal([]wire.Reason{1, 1, 1, 4, 7, 9, 2}[m.A%7]))
	case 6, 7:
		r.admit()
	case 8:
		r.list([]wire.Entry{tomas, impostor, ines}[:m.A%4]...)
	case 9:
		r.hear([]wire.Datagram{pong(wire.Ping{}), versionError(), r.joined(wire.MemberID(m.B%10), tomas)}[m.A%3])
	default:
		r.hear(broadcast([]wire.Entry{tomas, r.own(), ines}[m.A%3], envelope.Counter(m.B)))
	}
}

func TestAnyStoryKeepsTheInvariants(t *testing.T) {
	moves := map[string]bool{}
	for seed := range 40 {
		var story [400]move
		fuzz.NewWithSeed(int64(seed)).Fuzz(&story)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			a, random := audited(idle(t, func(c *session.Config) { c.Persistent = seed%4 != 0 })), rand.New(rand.NewPCG(uint64(seed), 0))
			a.moves = moves
			a.react = func(e session.Event) {
				a.follow(e)
				if random.IntN(12) == 0 {
					a.command(story[random.IntN(len(story))])
				}
			}
			for _, m := range story {
				a.play(m)
				if m.B%4 != 0 { // or else commands pile up
					a.check()
				}
			}
		})
	}
	require.Len(t, moves, 8, "the stories must make every change of state")
}

// FuzzReceive gives any bytes to a client in each state, with a right tag too, which a fuzzer would never find.
func FuzzReceive(f *testing.F) {
	model := asking(f, wire.Create)
	for _, d := range []wire.Datagram{
		model.challenge(), model.refusal(wire.NoSuchRoom), model.joined(ownSeat, tomas), rejoining(f, wire.Create).refusal(wire.NoSuchRoom),
		numbered(joinedNumber+1, tomas, impostor), pong(wire.Ping{}), broadcast(tomas, 1), versionError(),
	} {
		f.Add(d.Append(nil))
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		inputs := [][]byte{datagram}
		if d, err := wire.Parse(datagram); err == nil {
			inputs = append(inputs, tagged(d).Append(nil))
		}
		for stage := range 4 {
			a := audited(idle(t, persistent))
			for _, step := range []func(){func() { _ = a.Create(room); a.wait(0) }, a.admit, func() { a.wait(8 * second) }}[:stage] {
				step()
			}
			for _, input := range inputs {
				lent, before := bytes.Clone(input), a.Stats()
				a.hearFrom(relayAddress, lent)
				require.True(t, bytes.Equal(input, lent))
				require.Equal(t, before.Accepted+before.ThrownAway+1, a.Stats().Accepted+a.Stats().ThrownAway)
				require.LessOrEqual(t, a.Stats().Sent, before.Sent+1)
				a.check()
			}
			a.wait(10 * second)
			a.check()
		}
	})
}

type nowhere struct{}

func (nowhere) Send(node.Endpoint, []byte) {}

func bySize(b *testing.B, run func(b *testing.B, r *rig, m message.Message)) {
	for _, size := range []int{100, message.MaxBody} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			run(b, seated(b, wire.Join, func(c *session.Config) { c.Observe = nil }), message.Message{Kind: message.KindSection, Body: make([]byte, size)})
		})
	}
}

func BenchmarkReceive(b *testing.B) {
	bySize(b, func(b *testing.B, r *rig, m message.Message) {
		var circle [256][]byte // of counters, so that each is ahead of the last for ever
		for i := range circle {
			circle[i] = sealed(tomas, wire.Everyone, envelope.Counter(i)<<24, m).Append(nil)
		}
		for i := uint8(0); b.Loop(); i++ {
			r.Receive(r.now, node.Endpoint{Remote: relayAddress}, circle[i], nowhere{})
		}
		require.Zero(b, r.Stats().ThrownAway)
	})
}

func BenchmarkSend(b *testing.B) {
	bySize(b, func(b *testing.B, r *rig, m message.Message) {
		for b.Loop() {
			if err := r.Send(wire.Everyone, m); err != nil {
				b.Fatal(err)
			}
			r.Wake(r.now, nowhere{})
		}
	})
}
