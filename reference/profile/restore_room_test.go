package profile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
)

func TestARestoredSaveThatReturnsToItsRoomMakesNoKey(t *testing.T) {
	const keys message.Hash = 1
	room, err := playertest.NewRoom(player.Game{Table: []message.Row{player.Count(message.Keys, keys, 15)}}, 1)
	require.NoError(t, err)
	mira, path := room.Add("Mira", profile.Values{keys: 1}), t.TempDir()
	folder, err := profile.Open(path)
	require.NoError(t, err)
	room.Configure = func(config *player.Config) { config.Profile = folder }
	tomas := room.Add("Tomas", nil)
	require.NoError(t, room.Gather())
	tomas.Add(keys, 3)
	require.NoError(t, room.Settle())
	require.NoError(t, folder.Save(tomas.Save))
	_, err = folder.Copy(profile.LaterCopy) // it holds the keys that he found
	require.NoError(t, err)
	folder.Close()

	backups, err := profile.Backups(path)
	require.NoError(t, err)
	require.Len(t, backups, 2)
	for _, backup := range backups {
		_, err = profile.Restore(path, backup.Name)
		require.NoError(t, err)
		tomas.Save, err = folder.Load()
		require.NoError(t, err)
		tomas.Restart()
		require.NoError(t, tomas.Join(room.Secret))
		require.NoError(t, room.AcceptAll())
		assert.Equal(t, []int32{4, 4}, []int32{mira.Save[keys], tomas.Save[keys]}, backup.Name)
	}
}
