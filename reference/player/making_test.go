package player_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// createUnanswered loses all answers but the challenges, and then has the network at these conditions while a seat expires.
func (r rig) createUnanswered(g *playertest.Game, meanwhile impair.Conditions) {
	events := record[player.Session](g)
	g.Hears = func(datagram []byte) bool {
		d, _ := wire.Parse(datagram)
		return d.Type == wire.TypeChallenge
	}
	r.ok(g.Create(r.Secret))
	r.Run(time.Second)
	r.ok(r.Network.Impair(meanwhile))
	r.Run(20 * time.Second)
	r.ok(r.Network.Impair(impair.Conditions{}))
	g.Hears = nil
	r.RunUntil(func() bool { return g.View().State == session.InRoom }, time.Minute)
	require.Contains(r.t, *events, player.Session{Event: session.OpenAlready{Room: r.Secret.Label()}})
}

func TestACreatorWhoseAnswersWereAllLostStillMakesTheRules(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.Add("Mira", profile.Values{keys: 2}), r.Add("Tomas", nil)
	r.ok(tomas.Join(r.Secret))
	r.createUnanswered(mira, impair.Conditions{Loss: 1})
	r.ok(r.AcceptAll())
	r.show(keys, 2, mira, tomas)
	r.restart(mira)
	assert.True(t, mira.View().IsMaker)
}

func TestSuchACreatorTakesNoRoomThatHasRules(t *testing.T) {
	for _, makerStays := range []bool{true, false} {
		r := quietRig(t)
		mira, _ := r.pair(nil, nil)
		key := mira.View().Key
		if !makerStays {
			r.leave(mira)
		}
		ines := r.Add("Ines", nil)
		r.createUnanswered(ines, impair.Conditions{})
		r.ok(r.AcceptAll())
		assert.Equal(t, key, ines.Offer().Signer)
	}
}

func TestACreatorWhoIsRefusedAtOnceTakesNoEmptyRoom(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	r.leave(tomas)
	r.leave(mira)
	ines := r.Add("Ines", nil)
	r.ok(ines.Create(r.Secret))
	r.Run(time.Minute)
	assert.Equal(t, session.InRoom, ines.View().State)
	assert.False(t, ines.View().IsMaker)
}
