package playertest_test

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

const chest, keys message.Hash = 1, 2

var game = player.Game{Table: []message.Row{player.Flag(message.Progress, chest), player.Count(message.Keys, keys, 15)}}

func TestTheSameSeedGivesTheSameRun(t *testing.T) {
	run := func(seed uint64) (events []player.Event) {
		room, err := playertest.NewRoom(game, seed)
		require.NoError(t, err)
		require.NoError(t, room.Network.Impair(impair.Conditions{Loss: 0.2, Jitter: 50 * time.Millisecond, Repeat: 0.1, Reorder: 0.1}))
		room.Configure = func(c *player.Config) { c.Trace = true }
		mira, tomas := room.Add("Mira", profile.Values{chest: 1, keys: 2}), room.Add("Tomas", nil)
		mira.Observe = func(event player.Event) { events = append(events, event) }
		require.NoError(t, room.Gather())
		tomas.Crash()
		room.RestartRelay()
		require.NoError(t, tomas.Join(room.Secret))
		require.NoError(t, room.AcceptAll())
		return events
	}
	first := run(1)
	assert.Equal(t, first, run(1))
	assert.NotEqual(t, first, run(2))
}

func TestARoomThatCannotSettleSaysWhoLacksWhat(t *testing.T) {
	room, err := playertest.NewRoom(game, 1)
	require.NoError(t, err)
	require.ErrorContains(t, room.Gather(), "no games")
	require.NoError(t, room.Add("Mira", profile.Values{chest: 1}).Create(room.Secret))
	require.NoError(t, room.Add("Tomas", nil).Join(room.Secret))
	require.ErrorContains(t, room.Settle(), "Tomas holds other progress than Mira")
	assert.NoError(t, room.AcceptAll())
}
