package player_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
)

const (
	chest message.Hash = iota + 1
	door
	bottles
	keys
	rupees
	firstSpare // of as many on/off flags as a test asks for

	chat message.Kind = 240
)

func declare(spare int) player.Game {
	table := []message.Row{
		player.Flag(message.Progress, chest), player.Flag(message.Progress, door), player.Count(message.Items, bottles, 4),
		player.Count(message.Keys, keys, 15), player.Count(message.Rupees, rupees, 999),
	}
	for i := range message.Hash(spare) {
		table = append(table, player.Flag(message.Progress, firstSpare+i))
	}
	return player.Game{Table: table, Kinds: []message.Kind{chat}}
}

// networks are those that a story is told on. A datagram crosses the network twice on its way through the relay.
var networks = map[string]impair.Conditions{
	"perfect":   {},
	"30 % loss": {Loss: 0.3, Delay: 20 * time.Millisecond, Jitter: 20 * time.Millisecond, Repeat: 0.05, Reorder: 0.05},
}

type rig struct {
	*playertest.Room
	t testing.TB
}

func newRig(t testing.TB, game player.Game, seed uint64, network impair.Conditions) rig {
	room, err := playertest.NewRoom(game, seed)
	require.NoError(t, err)
	require.NoError(t, room.Network.Impair(network))
	return rig{room, t}
}

func quietRig(t testing.TB) rig { return newRig(t, declare(0), 1, impair.Conditions{}) }

// onEachNetwork tells a story with a few seeds on each network.
func onEachNetwork(t *testing.T, game player.Game, story func(r rig)) {
	for name, network := range networks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				story(newRig(t, game, seed, network))
			}
		})
	}
}

func (r rig) ok(err error) {
	r.t.Helper()
	require.NoError(r.t, err)
}

// pair has Mira and Tomas in an accepted room.
func (r rig) pair(hers, his profile.Values) (mira, tomas *playertest.Game) {
	r.t.Helper()
	mira, tomas = r.Add("Mira", hers), r.Add("Tomas", his)
	r.ok(r.Gather())
	return mira, tomas
}

func (r rig) join(games ...*playertest.Game) {
	r.t.Helper()
	for _, g := range games {
		r.ok(g.Join(r.Secret))
	}
	r.ok(r.AcceptAll())
}

func (r rig) change(g *playertest.Game, hash message.Hash, by int32) {
	r.t.Helper()
	g.Add(hash, by)
	r.ok(r.Settle())
}

func (r rig) leave(g *playertest.Game) {
	r.t.Helper()
	g.Leave()
	r.ok(r.Settle())
}

func (r rig) remove(maker *playertest.Game, key message.KeyID) {
	r.t.Helper()
	_, err := maker.Remove(key)
	r.ok(err)
}

// show lets the room settle first.
func (r rig) show(hash message.Hash, want int32, games ...*playertest.Game) {
	r.t.Helper()
	r.ok(r.Settle())
	for _, g := range games {
		assert.Equal(r.t, want, g.Save[hash], "%s of %s", hash, g.Name)
	}
}

// record collects a game's events of one type from now on.
func record[E player.Event](g *playertest.Game) *[]E {
	events, before := new([]E), g.Observe
	g.Observe = func(event player.Event) {
		if event, ok := event.(E); ok {
			*events = append(*events, event)
		}
		if before != nil {
			before(event)
		}
	}
	return events
}
