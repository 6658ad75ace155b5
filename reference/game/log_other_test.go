package game_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/profile"
)

func TestARoomOfAnotherGameIsLoggedWithTheWayOut(t *testing.T) {
	table, err := game.ReadTable("testdata/captures.table")
	require.NoError(t, err)
	w := newWorld(t)
	w.maker(profile.Values{})
	tomas := w.start(game.Config{Table: table}, "coop_auto=join")
	tomas.logs(`the room plays another game \(schema ` + game.BuiltinTable().Schema().String() + `\), .* refclient --mirror`)
	assert.Equal(t, game.BuiltinTable().Schema(), tomas.View().Offer.OtherSchema)
}
