package game_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/profile"
)

func TestASpendIsSavedBeforeTheRoomHearsOfIt(t *testing.T) {
	const smallKeys message.Hash = 0x40000001
	w := newWorld(t)
	w.maker(profile.Values{smallKeys: 4}, always)
	tomas := w.joiner(profile.Values{}, always)
	tomas.gets(smallKeys, 4)
	w.run(time.Second)
	require.NoError(t, tomas.Set(smallKeys, 1))
	assert.EqualValues(t, 1, tomas.Saved[smallKeys], "after a kill he would bring the three keys back")
}
