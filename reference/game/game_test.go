package game_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/profile"
)

const always = "coop_accept=always"

func TestTwoGamesMergeTheirSavesAndCopyThemFirst(t *testing.T) {
	w := newWorld(t)
	mira := w.maker(profile.Values{chest: 1, hearts: 3, diary: 7}, always)
	tomas := w.joiner(profile.Values{boss: 1, hearts: 5}, always)
	tomas.logs(`room accepted \(coop_accept = always\); the save is copied first`)
	tomas.logs(`the save as it was before this room is in coop-backup/first-1 .*`)
	tomas.logs(`took 1 values from the room \(progress 1\)`)
	mira.gets(hearts, 5)
	w.run(game.SaveDelay)

	assert.Equal(t, profile.Values{chest: 1, boss: 1, hearts: 5, diary: 7}, mira.Saved)
	assert.Equal(t, profile.Values{chest: 1, boss: 1, hearts: 5}, tomas.Saved)
	assert.Equal(t, []profile.Copy{{Kind: profile.FirstCopy, Values: profile.Values{boss: 1, hearts: 5}}}, tomas.Copies)

	require.NoError(t, tomas.Set(hearts, 6))
	require.NoError(t, tomas.Exit())
	assert.EqualValues(t, 6, tomas.Saved[hearts])
	w.until(game.Goodbye, tomas.Exited)
	tomas.logs(`left room \(co-op turned off\)`)
	left := w.network.Now()
	mira.logs(`Tomas \(member 2\) left the room`)
	assert.Less(t, w.network.Now().Sub(left), game.Goodbye)
}
