package session_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

// party is a simulated network with our relay and some persistent clients, of which the first makes the room.
type party struct {
	sim.Network
	t      *testing.T
	random *rand.ChaCha8
	relay  node.Port
	guests []*guest
}

type guest struct {
	*session.Client
	port   node.Port
	events []session.Event
}

func newParty(t *testing.T, seed uint64, size int, path impair.Conditions) *party {
	p := &party{Network: sim.Network{Seed: seed}, t: t, random: rand.NewChaCha8([32]byte{byte(seed)})}
	require.NoError(t, p.Impair(path))
	p.startRelay()
	require.NoError(t, p.invite().Create(room))
	for range size - 1 {
		require.NoError(t, p.invite().Join(room))
	}
	p.settle(p.guests)
	return p
}

func (p *party) startRelay() {
	config := relay.Config{MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork}
	p.relay = must(p.Attach(relayAddress, relay.New(config, p.random)))
}

func (p *party) invite() *guest {
	g, number := &guest{}, byte(len(p.guests)+1)
	g.Client = session.New(session.Config{
		Name: fmt.Sprint("Guest ", number), Relay: node.At(relayAddress), Persistent: true, Random: p.random,
		Observe: func(_ node.Time, e session.Event) { g.events = append(g.events, e) },
	})
	g.port = must(p.Attach(netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, number, 1}), 0), g.Client))
	p.guests = append(p.guests, g)
	return g
}

func (p *party) runUntil(done func() bool, limit time.Duration) bool {
	for _, g := range p.guests {
		g.port.Reschedule()
	}
	return p.RunUntil(p.t.Context(), done, limit)
}

func (p *party) run(d time.Duration) { p.runUntil(func() bool { return false }, d) }

// settle waits until these guests, and no others, have each other's present sessions in their rosters.
func (p *party) settle(guests []*guest) {
	p.t.Helper()
	require.True(p.t, p.runUntil(func() bool {
		for _, g := range guests {
			view := g.View()
			if view.State != session.InRoom || len(view.Roster) != len(guests) || slices.ContainsFunc(guests, func(other *guest) bool {
				entry, _ := view.Roster.Find(other.View().Member)
				return entry.Session != other.View().Session
			}) {
				return false
			}
		}
		return true
	}, 5*time.Minute), "the room does not settle")
}

// talk has each guest broadcast ten times a second, and returns the share of the copies that were delivered.
func (p *party) talk(rounds int) float64 {
	for _, g := range p.guests {
		g.events = nil
	}
	for round := range rounds {
		for i, g := range p.guests {
			if g.View().State == session.InRoom {
				require.NoError(p.t, g.Send(wire.Everyone, message.Message{Kind: message.FirstTestKind, Body: fmt.Append(nil, i, round)}))
			}
		}
		p.run(100 * ms)
	}
	p.run(second)
	copies := 0
	for _, g := range p.guests {
		heard := map[string]bool{}
		for _, m := range only[session.Delivered](g.events) {
			require.False(p.t, heard[string(m.Body)], "%s came twice", m.Body)
			heard[string(m.Body)] = true
		}
		copies += len(heard)
	}
	return float64(copies) / float64(rounds*len(p.guests)*(len(p.guests)-1))
}

func TestEightPlayersHearEachOtherThroughTheRelay(t *testing.T) {
	p := newParty(t, 1, 8, impair.Conditions{Delay: 20 * ms})
	require.InDelta(t, 1, p.talk(100), 0)
	p.run(10 * time.Minute)
	for _, g := range p.guests {
		require.Empty(t, only[session.RejoinBegan](g.events))
		require.Equal(t, 2*(20*ms+sim.Latency), g.Link().RoundTrip)
		require.Zero(t, g.Link().Lost)
	}

	ninth := p.invite()
	require.NoError(t, ninth.Join(room))
	p.run(second)
	require.Contains(t, ninth.events, session.Ended{Was: session.Connecting, Cause: session.RoomFull})
}

func TestABadPathLosesMessagesButRepeatsNone(t *testing.T) {
	for seed := range uint64(5) {
		p := newParty(t, seed, 8, impair.Conditions{Delay: 20 * ms, Jitter: 30 * ms, Loss: 0.3, Repeat: 0.1, Reorder: 0.1})
		require.InDelta(t, 0.7*0.72, p.talk(100), 0.05, "seed %d", seed)
		require.NotZero(t, p.guests[0].Stats().Replayed)
	}
}

func TestTheRoomComesBackAfterTheRelayRestarts(t *testing.T) {
	for seed := range uint64(10) {
		p := newParty(t, seed, 8, impair.Conditions{Delay: 20 * ms, Loss: impair.Chance(seed%2) * 0.3})
		before := p.guests[0].View().Room
		p.relay.Close()
		p.run(time.Duration(seed) * 3 * second)
		p.startRelay()
		p.run(9 * second)
		p.settle(p.guests)
		require.NotEqual(t, before, p.guests[0].View().Room)
		require.True(t, p.guests[0].View().Creator)
		require.Greater(t, p.talk(10), 0.3)
	}
}

func TestAPlayerKeepsItsNumberAtANewAddressAndUnderANewName(t *testing.T) {
	p := newParty(t, 1, 3, impair.Conditions{})
	g := p.guests[1]
	before := g.View().Seat
	g.port.Close()
	g.port = must(p.Attach(netip.MustParseAddrPort("127.0.99.1:0"), g.Client))
	p.run(9 * second)
	g.Rename("Dag")
	p.run(2 * second)
	p.settle(p.guests)
	require.Len(t, only[session.RejoinBegan](g.events), 2)
	entry, _ := p.guests[0].View().Roster.Find(before.Member)
	require.Equal(t, wire.Entry{Member: before.Member, Session: g.View().Session, Name: "Dag"}, entry)
	require.InDelta(t, 1, p.talk(10), 0)
}

func TestLeavingAndRemovalEmptyTheRoom(t *testing.T) {
	p := newParty(t, 1, 3, impair.Conditions{})
	maker, removed, leaver := p.guests[0], p.guests[1], p.guests[2]
	leaver.Leave()
	require.NoError(t, maker.Kick(removed.View().Member))
	p.run(second)
	require.Len(t, maker.View().Roster, 1)
	p.run(8 * second)
	require.Contains(t, removed.events, session.Ended{Was: session.Rejoining, Cause: session.Removed})
}
