package session_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func brokenSeal(d *wire.Datagram) { d.Payload[len(d.Payload)-1] ^= 1 }

func TestARefusedMessageCostsTheTrueOneNothing(t *testing.T) {
	r, good := seated(t, wire.Join), broadcast(tomas, 7)
	for what, d := range map[string]wire.Datagram{
		"another room":          changed(good, inOtherRoom),
		"a stranger":            broadcast(wire.Entry{Member: 4}, 7),
		"the relay's number":    broadcast(wire.Entry{}, 7),
		"no member's number":    broadcast(wire.Entry{Member: 200}, 7),
		"this client":           broadcast(r.own(), 7),
		"for another":           sealed(tomas, ines.Member, 7, greeting),
		"for the relay":         sealed(tomas, wire.Relay, 7, greeting),
		"29 bytes":              changed(good, func(d *wire.Datagram) { d.Payload = d.Payload[:29] }),
		"another envelope":      changed(good, func(d *wire.Datagram) { d.Payload[0] = 2 }),
		"another session":       broadcast(wire.Entry{Member: tomas.Member, Session: ines.Session}, 7),
		"a broken seal":         changed(good, brokenSeal),
		"another's destination": changed(sealed(tomas, ines.Member, 7, greeting), func(d *wire.Datagram) { d.Destination = ownSeat }),
	} {
		r.requireIgnored(d, what)
	}
	require.True(t, r.delivers(good))
	r.requireIgnored(good, "a repeat")
	r.requireIgnored(changed(good, brokenSeal), "a repeat, which is not even opened")
	r.hearFrom(relayAddress, []byte("hello"))
	require.Equal(t, session.Stats{Sent: 1, Accepted: 2, ThrownAway: 15, BadTag: 2, BadSender: 7, Foreign: 1, Replayed: 2}, r.Stats())
}

func TestEveryKindButPosIsHandedOnAndNoneIsAnswered(t *testing.T) {
	r := seated(t, wire.Join)
	for kind := range 256 {
		m := message.Message{Kind: message.Kind(kind), Body: []byte{1, 2}}
		r.forget().hear(sealed(ines, ownSeat, envelope.Counter(kind), m))
		require.Empty(t, r.sent)
		if m.Kind == message.KindPos {
			require.Empty(t, r.events)
		} else {
			require.Equal(t, []session.Event{session.Delivered{From: ines.Member, Session: ines.Session, To: ownSeat, Message: m}}, r.events)
		}
		require.False(t, r.delivers(broadcast(ines, envelope.Counter(kind))), "kind %d uses up its counter", kind)
	}
}

func TestAMessageNeedsNoTagAndItsSenderMayBeAway(t *testing.T) {
	r, away := seated(t, wire.Join), ines
	require.True(t, r.delivers(mistagged(broadcast(ines, 1))))
	require.True(t, r.delivers(sealed(ines, ownSeat, 2, message.Message{Body: make([]byte, 1146)})))
	away.Marks = wire.Away
	r.list(away)
	require.True(t, r.delivers(broadcast(ines, 3)))
	require.False(t, r.delivers(broadcast(tomas, 1)), "he is no longer listed")
}

func TestTheWindowAgreesWithTheVectors(t *testing.T) {
	var vectors struct {
		Windows []struct {
			Name     string
			Messages []struct {
				Counter   envelope.Counter
				Delivered bool
			}
		}
	}
	require.NoError(t, json.Unmarshal(must(os.ReadFile("../../vectors/session.json")), &vectors))
	require.NotEmpty(t, vectors.Windows)
	for _, story := range vectors.Windows {
		t.Run(story.Name, func(t *testing.T) {
			r := seated(t, wire.Join)
			require.NotEmpty(t, story.Messages)
			for i, m := range story.Messages {
				require.Equal(t, m.Delivered, r.delivers(broadcast(tomas, m.Counter)), "message %d, counter %d", i+1, m.Counter)
			}
		})
	}
}

// ledger is the window as spec/session.md words it, with sets and lists where the client has bits and counts.
type ledger struct {
	session   wire.Session
	top       uint32
	delivered map[uint32]bool
	run       []uint32
	restarts  int
}

func isLater(a, b uint32) bool { return a != b && a-b <= math.MaxInt32 }

func (l *ledger) delivers(s wire.Session, c uint32) bool {
	switch {
	case l.delivered == nil || s != l.session:
		l.session, l.top, l.delivered, l.run = s, c, map[uint32]bool{}, nil
	case isLater(c, l.top):
		l.top, l.run = c, nil
		for old := range l.delivered {
			if l.top-old > 63 {
				delete(l.delivered, old)
			}
		}
	case l.top-c <= 63:
		if l.delivered[c] {
			return false
		}
	default:
		if len(l.run) > 0 && !isLater(c, l.run[len(l.run)-1]) {
			l.run = nil
		}
		if l.run = append(l.run, c); len(l.run) < 4 {
			return false
		}
		l.top, l.delivered, l.run = c, map[uint32]bool{}, nil
		l.restarts++
	}
	l.delivered[c] = true
	return true
}

// someCounter picks mostly from where the rule has its edges.
func (l *ledger) someCounter(random *rand.Rand) uint32 {
	near := func(c uint32) uint32 { return c + random.Uint32N(7) - 3 }
	if len(l.run) > 0 && random.IntN(2) == 0 {
		return near(l.run[len(l.run)-1] + 2)
	}
	return []uint32{
		near(l.top), near(l.top - 64), near(l.top + 64), near(l.top + 1<<31), near(0),
		l.top - random.Uint32N(64), l.top - random.Uint32N(500), random.Uint32(),
	}[random.IntN(8)]
}

func TestTheWindowAgreesWithALedger(t *testing.T) {
	restarts := 0
	for seed := range uint64(20) {
		random, r := rand.New(rand.NewPCG(seed, 0)), seated(t, wire.Join)
		senders, ledgers := wire.Roster{tomas, ines}, [2]ledger{}
		for step := range 1000 {
			i := random.IntN(2)
			counter := ledgers[i].someCounter(random)
			d := broadcast(senders[i], envelope.Counter(counter))
			switch n := random.IntN(100); {
			case n == 0:
				senders[i].Session = wire.Session(random.IntN(3))
				r.list(senders...)
			case n < 8:
				require.False(t, r.delivers(changed(d, brokenSeal)))
			case n < 12:
				require.False(t, r.delivers(sealed(senders[i], 8, envelope.Counter(counter), greeting)))
			default:
				require.Equal(t, ledgers[i].delivers(senders[i].Session, counter), r.forget().delivers(d), "seed %d, step %d, counter %d", seed, step, counter)
			}
		}
		restarts += ledgers[0].restarts + ledgers[1].restarts
	}
	require.Greater(t, restarts, 100, "the counters must reach the fourth older message")
}

func TestWhatAWindowOutlasts(t *testing.T) {
	enter := func(r *rig) {
		require.NoError(t, r.Join(room))
		r.wait(0)
		r.admit()
	}
	again := tomas
	again.Session++
	for name, c := range map[string]struct {
		event func(*rig)
		kept  bool
	}{
		"a time off the roster":        {func(r *rig) { r.list(ines); r.list(tomas) }, true},
		"another session, unheard":     {func(r *rig) { r.list(again); r.list(tomas) }, true},
		"a rejoin":                     {func(r *rig) { r.wait(8 * second); r.admit() }, true},
		"a lost room":                  {func(r *rig) { r.wait(8 * second); r.hear(r.refusal(wire.NoSuchRoom)); r.admit() }, true},
		"another join":                 {enter, true},
		"co-op turned off and on":      {func(r *rig) { r.TurnOff(); r.wait(0); enter(r) }, true},
		"a message of another session": {func(r *rig) { r.list(again); r.hear(broadcast(again, 1)); r.list(tomas) }, false},
		"leaving":                      {func(r *rig) { r.Leave(); r.wait(0); enter(r) }, false},
	} {
		r := seated(t, wire.Join, persistent)
		require.True(t, r.delivers(broadcast(tomas, 1)))
		c.event(r)
		require.Equal(t, !c.kept, r.delivers(broadcast(tomas, 1)), name)
		require.True(t, r.delivers(broadcast(tomas, 2)), name)
	}
}

func TestEachNumberHasItsOwnWindow(t *testing.T) {
	r, moved := seated(t, wire.Join), tomas
	require.True(t, r.delivers(broadcast(tomas, 1)))
	moved.Member = 8
	r.list(moved)
	require.True(t, r.delivers(broadcast(moved, 1)))
}

func TestAMessageDuringARejoinKeepsItsCounter(t *testing.T) {
	r := rejoining(t, wire.Join)
	r.requireIgnored(broadcast(tomas, 1), "a message")
	r.admit()
	require.True(t, r.delivers(broadcast(tomas, 1)))
}
