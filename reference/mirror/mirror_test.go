package mirror_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/mirror"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
)

func TestItHandsTheRoomToAPlayerWhoComesAfterTheOthersLeft(t *testing.T) {
	onEachNetwork(t, declare(0), profile.Values{chest: 1, keys: 1}, func(t *testing.T, r *rig) {
		m := r.mirror()
		tomas := r.join("Tomas", profile.Values{bottles: 3})
		r.inStep(m, tomas)
		tomas.Add(keys, 3)
		r.until("the keys are pooled", func() bool { return r.mira.Save[keys] == 4 })
		r.mira.Add(keys, -2)
		r.inStep(m, r.mira, tomas)
		maker := r.mira.View().Key
		r.leave(r.mira, tomas)

		view := m.View()
		assert.Empty(t, view.Members)
		assert.Equal(t, schema, view.Schema)
		assert.Equal(t, []progress.Pool{{Category: message.Keys, Hash: keys, Value: 2}}, view.Pools)
		require.Len(t, view.Takings, 1)
		assert.Equal(t, maker, view.Takings[0].Key)

		ines := r.join("Ines", nil)
		r.until("Ines has the flags and the records", func() bool { return ines.Sums() == m.Sums() && len(ines.Save) == 2 })
		assert.Equal(t, profile.Values{chest: 1, bottles: 3}, ines.Save)
		assert.Equal(t, maker, ines.Offer().Signer)
	})
}

func TestAnAdmittedPlayerAloneWithItJoinsThePools(t *testing.T) {
	onEachNetwork(t, declare(0), profile.Values{keys: 1}, func(t *testing.T, r *rig) {
		m := r.mirror()
		tomas := r.join("Tomas", nil)
		r.inStep(m, tomas)
		r.leave(tomas)
		r.mira.Add(keys, 2)
		r.mira.Set(door, 1)
		r.inStep(m, r.mira)
		r.leave(r.mira)

		tomas.Set(chest, 1)
		require.NoError(t, tomas.Join(r.Secret))
		r.inStep(m, tomas)
		assert.Equal(t, profile.Values{chest: 1, door: 1, keys: 3}, tomas.Save)
	})
}

// Nobody admits a key while the maker is away. Strangers then play at random, and accept whoever they meet.
func TestAFlagOfAKeyThatWasNotAdmittedNeverPassesIt(t *testing.T) {
	const spare = 40
	onEachNetwork(t, declare(spare), profile.Values{chest: 1}, func(t *testing.T, r *rig) {
		m, dice := r.mirror(), rand.New(r.random)
		r.leave(r.mira)
		strangers := []*playertest.Game{r.join("Dag", profile.Values{door: 1}), r.join("Mira", profile.Values{bottles: 4, keys: 9})}
		for range 20 {
			if g := strangers[dice.IntN(2)]; dice.IntN(10) == 0 {
				g.Restart()
				require.NoError(t, g.Join(r.Secret))
			} else {
				g.Set(firstSpare+message.Hash(dice.IntN(spare)), 1)
			}
			r.Run(time.Duration(dice.IntN(2000)) * time.Millisecond)
			require.Equal(t, profile.Values{chest: 1}, m.values())
		}
		r.until("they do hear the mirror", func() bool { return strangers[0].Save[chest] == 1 })
		r.leave(strangers...)

		require.NoError(t, r.mira.Join(r.Secret))
		r.inStep(m, r.mira)
		assert.Equal(t, profile.Values{chest: 1}, r.mira.Save)
	})
}

func TestItHoldsNothingAndHindersNobodyUntilTheMakerIsConfirmed(t *testing.T) {
	for given, state := range map[message.KeyID]progress.MirrorState{0: progress.Unconfirmed, 7: progress.OtherMaker} {
		r := quietRig(t, profile.Values{chest: 1, keys: 2})
		m, maker := r.start(given), r.mira.View().Key
		r.Run(time.Second)
		r.mira.Load(r.mira.Save) // so that she has to catch up again, with the mirror alone
		r.Run(3 * time.Second)
		assert.Equal(t, progress.OfferAccepted, r.mira.Offer().State)
		assert.True(t, pooling(r.mira))
		assert.Equal(t, []any{state, maker}, []any{m.View().State, m.View().Signer})
		assert.Contains(t, m.log.String(), "signed by key "+maker.String())
		assert.Empty(t, m.Flags())
		assert.Zero(t, m.Sums())

		require.ErrorIs(t, m.Confirm(0), progress.ErrNoMakerKey)
		if err := m.Confirm(maker); given != 0 {
			require.ErrorIs(t, err, progress.ErrConfirmed)
			continue
		}
		r.inStep(m, r.mira)
		assert.Contains(t, m.log.String(), "mirror: mirroring schema "+schema.String())
		assert.Contains(t, m.log.String(), "mirror: holding 1 flags")
	}
}

func TestAGameAtItsTitleScreenKnowsItInTimeAndGetsNoValue(t *testing.T) {
	r := quietRig(t, profile.Values{chest: 1})
	m := r.mirror()
	r.leave(r.mira)
	dag := r.outsider(declare(0), nil)
	r.Run(time.Second)
	assert.Equal(t, progress.OfferAccepted, dag.Offer().State)
	assert.Equal(t, identity.Identified, m.dag().Status)
	r.Run(10 * time.Second)
	assert.NotContains(t, delivered(dag), message.KindSection)

	dag.Load(nil)
	r.until("it gets the flags once it plays", func() bool { return dag.Sums() == m.Sums() })
}

func delivered(p *player.Player) (kinds []message.Kind) {
	for event := range p.Notices() {
		s, _ := event.(player.Session)
		if d, is := s.Event.(session.Delivered); is {
			kinds = append(kinds, d.Kind)
		}
	}
	return kinds
}

func TestAStrangerDoesNotChooseTheSchema(t *testing.T) {
	r := quietRig(t, profile.Values{chest: 1})
	maker := r.mira.View().Key
	dag := r.outsider(declare(1), profile.Values{door: 1})
	r.Run(time.Second)
	r.leave(r.mira)
	m := r.start(maker)
	r.Run(10 * time.Second)
	assert.Zero(t, m.View().Schema)

	require.NoError(t, r.mira.Join(r.Secret))
	r.until("the maker's flags are held", func() bool { return len(m.Flags()) > 0 })
	r.Run(5 * time.Second)
	assert.Equal(t, profile.Values{chest: 1}, m.values())
	assert.Equal(t, message.SchemaOf(0, declare(1).Table), m.dag().OtherSchema)
	assert.Equal(t, schema, dag.Offer().OtherSchema)
}

func TestAPlayerWithAnotherTableCanTellAndSendsNoValue(t *testing.T) {
	r := quietRig(t, nil)
	r.mira.Leave()
	r.Run(time.Second)
	dag, maker := r.outsider(declare(1), nil), r.outsider(declare(0), nil)
	require.NoError(t, maker.Create(r.Secret))
	r.until("both have the rules at their title screens", func() bool { return dag.Offer().State == progress.OfferAccepted })
	r.start(maker.View().Key)
	assert.Zero(t, dag.Offer().OtherSchema)
	maker.Load(nil)
	dag.Load(nil)
	r.Run(3 * time.Second)
	for range 50 {
		require.Equal(t, schema, dag.Offer().OtherSchema)
		require.Zero(t, maker.Offer().OtherSchema, "the mirror plays the maker's game")
		r.Run(100 * time.Millisecond)
	}
	delivered(dag) // it may have signed a record before the first digest told it
	require.NoError(t, dag.Set(chest, 1))
	r.Run(3 * time.Second)
	for event := range dag.Notices() {
		sync, _ := event.(player.Sync)
		assert.IsNotType(t, progress.EntrySent{}, sync.Event)
	}
}

func TestItHoldsAnAdmittedKeyToEachCategorysLimit(t *testing.T) {
	r := quietRig(t, nil)
	m := r.mirror()
	lax, within, above := player.Game{Schema: schema}, profile.Values{}, profile.Values{}
	for category, limit := range []int32{1, 999, 1, 999} {
		hash := message.Hash(100 + 2*category)
		lax.Table = append(lax.Table, player.Count(message.Category(category), hash, 5000), player.Count(message.Category(category), hash+1, 5000))
		within[hash], above[hash+1] = limit, limit+1
	}
	dag := r.outsider(lax, profile.Values{})
	r.until("Dag is admitted", func() bool { return m.dag().Admitted })
	r.leave(r.mira)
	for _, values := range []profile.Values{above, within} {
		for hash, value := range values {
			require.NoError(t, dag.Set(hash, value))
		}
	}
	r.until("Dag is ignored", func() bool { return m.dag().Ignored })
	assert.Equal(t, within, m.values())
}

func TestItFollowsARemovalAndAResetAndSignsNothing(t *testing.T) {
	onEachNetwork(t, declare(0), profile.Values{chest: 1, keys: 4}, func(t *testing.T, r *rig) {
		m := r.mirror()
		dag := r.join("Dag", nil)
		r.inStep(m, dag)
		r.leave(r.mira)
		dag.Set(door, 1)
		dag.Set(keys, 0)
		r.inStep(m, dag)
		assert.Zero(t, m.View().Pools[0].Value)
		key := dag.View().Key
		r.leave(dag)

		require.NoError(t, r.mira.Join(r.Secret))
		r.until("Mira is back", func() bool { return r.mira.View().IsMaker })
		_, err := r.mira.Remove(key)
		require.NoError(t, err)
		require.NoError(t, r.mira.ResetPools())
		r.inStep(m, r.mira)
		assert.EqualValues(t, 4, m.View().Pools[0].Value)
		assert.Equal(t, r.mira.Save[door], m.values()[door], "Dag's flag stays only if the maker had taken it")

		listener := r.outsider(declare(0), profile.Values{})
		r.leave(r.mira)
		records := 0
		for event := range listener.Notices() {
			sync, _ := event.(player.Sync)
			received, _ := sync.Event.(progress.EntryReceived)
			if record, is := received.Entry.(message.Record); is {
				records++
				assert.NotEqual(t, m.View().Key, message.IDOf(record.Key))
			}
		}
		assert.Positive(t, records)
	})
}

func TestARemovalTakesAMadeUpFlagOutOfIt(t *testing.T) {
	r := quietRig(t, profile.Values{chest: 1})
	r.mira.Observe = nil // she does hold the flag against Dag
	m := r.mirror()
	lax := declare(1)
	lax.Schema = schema
	dag := r.outsider(lax, profile.Values{firstSpare: 1})
	r.until("the mirror cannot tell", func() bool { return m.values()[firstSpare] == 1 })
	_, err := r.mira.Remove(dag.View().Key)
	require.NoError(t, err)
	r.inStep(m, r.mira)
	assert.Equal(t, profile.Values{chest: 1}, m.values())
}

func TestAnotherStartIsNoNewOffer(t *testing.T) {
	r := quietRig(t, profile.Values{chest: 1})
	first := r.mirror()
	tomas := r.add("Tomas", nil, false)
	require.NoError(t, tomas.Join(r.Secret))
	r.Run(3 * time.Second)
	require.NoError(t, tomas.Accept(tomas.Offer().Number))
	first.Exit()
	assert.False(t, first.Exited())
	r.Run(time.Second)
	assert.True(t, first.Exited())
	require.Len(t, tomas.Offer().Members, 1)

	second := r.mirror()
	r.Run(time.Second)
	assert.Equal(t, first.View().Key, second.View().Key)
	assert.Len(t, tomas.Offer().Members, 2)
	assert.Equal(t, progress.OfferAccepted, tomas.Offer().State)
	assert.Empty(t, r.profile.Saved)
}

func TestInTheMakersProfileItIsNotTheMaker(t *testing.T) {
	r := quietRig(t, nil)
	r.profile = r.mira.Profile
	assert.NotEqual(t, r.mira.View().Key, r.mirror().View().Key)
}

func TestItKeepsAllWhileTheRelayRestarts(t *testing.T) {
	r := quietRig(t, profile.Values{chest: 1})
	m := r.mirror()
	r.leave(r.mira)
	r.RestartRelay()
	r.Run(time.Minute)
	assert.Equal(t, session.Connecting, m.View().Session.State, "it makes no room")

	r.mira.Load(nil)
	require.NoError(t, r.mira.Create(r.Secret))
	r.until("a new save gets the room's flag", func() bool { return r.mira.Save[chest] == 1 })
}

func TestItEndsWhenTheMakerRemovesIt(t *testing.T) {
	r := quietRig(t, nil)
	m := r.mirror()
	_, err := r.mira.Remove(m.View().Key)
	require.NoError(t, err)
	r.until("it has ended", m.Exited)
	assert.Equal(t, session.Removed, m.View().Ended)
}

func TestItCarriesARealGamesWorthOfFlags(t *testing.T) {
	const spare = 12000
	save := profile.Values{}
	for i := range message.Hash(spare) {
		save[firstSpare+i] = 1
	}
	r := newRig(t, declare(spare), 1, impair.Conditions{}, save)
	m := r.mirror()
	r.leave(r.mira)
	ines := r.join("Ines", nil)
	r.until("Ines has them all", func() bool { return len(ines.Save) == spare })
	assert.Equal(t, spare, m.View().Held)
}

func TestItDoesNotStartWithoutWhatItNeeds(t *testing.T) {
	room, _ := secret.Parse("K7M3PR-BCDFGH-234567")
	relay := node.At(relayAddress)
	for want, config := range map[error]mirror.Config{
		mirror.ErrNoProfile: {Relay: relay, Room: room},
		session.ErrNoRelay:  {Room: room, Profile: profile.NewMemory()},
		session.ErrNoSecret: {Relay: relay, Profile: profile.NewMemory()},
	} {
		_, err := mirror.New(config)
		require.ErrorIs(t, err, want)
	}
}
