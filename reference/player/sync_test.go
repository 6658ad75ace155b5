package player_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

func TestEightPlayersAgreeOnEveryFlagAcrossARestartOfTheRelay(t *testing.T) {
	const players, each = 8, 30
	onEachNetwork(t, declare(3*players*each), func(r rig) {
		want, next := profile.Values{}, firstSpare
		flags := func() profile.Values {
			some := profile.Values{}
			for range each {
				some[next], want[next] = 1, 1
				next++
			}
			return some
		}
		play := func() {
			for _, g := range r.Games {
				for _, hash := range slices.Sorted(maps.Keys(flags())) {
					g.Set(hash, 1)
				}
			}
		}
		agree := func() {
			r.ok(r.Settle())
			for _, g := range r.Games {
				require.Equal(r.t, want, g.Save, g.Name)
			}
		}
		for i := range players {
			r.Add(fmt.Sprint("Player ", i+1), flags())
		}
		r.ok(r.Gather())
		agree()
		play()
		agree()
		r.RestartRelay()
		play()
		agree()
	})
}

func TestAJoinerBringsItsFlagsAndKeepsItsHigherCount(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.Add("Mira", profile.Values{bottles: 1}), r.Add("Tomas", profile.Values{bottles: 3})
	tomas.Set(chest, 1)
	r.ok(r.Gather())
	r.show(chest, 1, mira)
	r.show(bottles, 3, mira, tomas)
}

func TestALostRoomLosesNoFlagThatOnlyTheRoomHeld(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	mira.Pause()
	r.change(tomas, chest, 1)
	r.leave(tomas)
	r.RestartRelay()
	r.ok(r.Settle())
	assert.Equal(t, progress.OfferAccepted, mira.Offer().State)
	mira.Resume()
	r.show(chest, 1, mira)
}

func TestLeavingForgetsWhatOnlyTheRoomHeld(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	tomas.Pause()
	r.change(mira, chest, 1)
	r.leave(mira)
	r.leave(tomas)
	tomas.Resume()
	r.join(tomas)
	r.show(chest, 0, tomas)
}

func TestNothingIsWrittenBeforeTheAcceptanceOfTheOfferThatWasShown(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.Add("Mira", profile.Values{chest: 1}), r.Add("Tomas", nil)
	offers := record[player.Offered](tomas)
	r.ok(mira.Create(r.Secret))
	r.ok(tomas.Join(r.Secret))
	r.Run(time.Minute)
	first := (*offers)[len(*offers)-1]
	assert.Equal(t, progress.OfferPending, first.State)

	mira.Rename("Miranda")
	r.Run(time.Minute)
	require.ErrorIs(t, tomas.Accept(first.Number), progress.ErrOfferChanged)
	assert.Empty(t, tomas.Save)
	assert.Empty(t, tomas.Profile.Copies)

	r.ok(r.AcceptAll())
	r.show(chest, 1, tomas)
}

func TestNothingIsReadOrWrittenUnlessASaveIsPlayed(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	tomas.Pause()
	tomas.Set(door, 1)
	r.change(mira, chest, 1)
	r.show(chest, 0, tomas)
	r.show(door, 0, mira)
	tomas.Resume()
	r.show(chest, 1, tomas)
	r.show(door, 1, mira)

	tomas.Unload()
	tomas.Resume()
	require.ErrorIs(t, tomas.Player.Set(bottles, 1), player.ErrNoSave)
	r.change(mira, bottles, 2)
	r.show(bottles, 0, tomas)

	tomas.Load(nil)
	r.Run(time.Minute)
	assert.True(t, tomas.Offer().AnotherSave)
	assert.Empty(t, tomas.Save)
	r.ok(r.AcceptAll())
	r.show(bottles, 2, tomas)
	assert.ErrorIs(t, tomas.Player.Set(0xbad, 1), progress.ErrUndeclared)
}

func TestAWriteIsWorkedOutWhenItIsRead(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(profile.Values{keys: 4}, nil)
	tomas.Pause()
	mira.Set(chest, 1)
	r.change(mira, keys, 2)
	tomas.Resume()
	assert.Empty(t, slices.Collect(tomas.Notices()))
	var writes []player.Event
	for event := range tomas.Events() {
		writes = append(writes, event)
		break
	}
	tomas.Add(keys, -1) // of the four that he still shows
	for event := range tomas.Events() {
		writes = append(writes, event)
	}
	assert.Equal(t, []player.Event{
		player.Write{Category: message.Progress, Hash: chest, Value: 1}, player.Write{Category: message.Keys, Hash: keys, Value: 5},
	}, writes)
}

func TestARestartedMakerIsStillTheMaker(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	key := mira.View().Key
	mira.Restart()
	r.join(mira)
	assert.Equal(t, key, mira.View().Key)
	require.ErrorIs(t, tomas.ResetPools(), progress.ErrNotMaker)

	r.remove(mira, tomas.View().Key)
	r.Run(time.Minute)
	assert.True(t, mira.View().Members[0].Removed, "she did not create the room in this start, so the relay keeps him")
}

// Without the profile's charter, the restarted maker signs its way up to the epoch that the others hold.
func TestARestartedMakerMendsARoomThatHoldsAnotherCharterOfItsEpoch(t *testing.T) {
	for changes := range 4 {
		r := quietRig(t)
		mira, tomas := r.pair(profile.Values{keys: 2}, nil)
		r.ok(mira.ResetPools())
		r.leave(tomas)
		r.RestartRelay()
		mira.Crash()
		mira.Profile.Kept = nil
		r.ok(mira.Create(r.Secret))
		for i := range changes {
			r.ok(r.Settle())
			rules := message.DefaultModes()
			rules[message.Rupees], rules[message.Ammo] = message.Pool, []message.Mode{message.Own, message.Pool}[i%2]
			mira.SetRules(rules)
		}
		r.ok(r.Settle())
		r.join(tomas)
		assert.Equal(t, mira.Offer().Rules, tomas.Offer().Rules, "after %d changes", changes)
		r.change(tomas, keys, 1)
		r.show(keys, 3, mira, tomas)
	}
}

func TestARemovedPlayerIsDroppedByTheRelay(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	events := record[player.Session](tomas)
	member, err := mira.Remove(tomas.View().Key)
	r.ok(err)
	assert.Equal(t, tomas.View().Member, member)
	r.ok(r.Settle())
	assert.Contains(t, *events, player.Session{Event: session.Ended{Was: session.Rejoining, Cause: session.Removed}})
}

// BenchmarkTaking12000Flags is the work of both players and the relay, with every signature checked.
func BenchmarkTaking12000Flags(b *testing.B) {
	const flags = 12000
	game, save := declare(flags), profile.Values{}
	for i := range message.Hash(flags) {
		save[firstSpare+i] = 1
	}
	for name, network := range networks {
		b.Run(name, func(b *testing.B) {
			var simulated time.Duration
			for seed := uint64(0); b.Loop(); seed++ {
				r := newRig(b, game, seed, network)
				r.Configure = func(c *player.Config) { c.AcceptAlways, c.Verify = true, nil }
				mira, tomas := r.Add("Mira", save), r.Add("Tomas", nil)
				r.ok(mira.Create(r.Secret))
				r.RunUntil(func() bool { return mira.View().IsMaker }, playertest.Patience)
				began := r.Network.Now()
				r.ok(tomas.Join(r.Secret))
				require.True(b, r.RunUntil(func() bool { return len(tomas.Save) == flags }, playertest.Patience))
				simulated += r.Network.Now().Sub(began)
			}
			b.ReportMetric(simulated.Seconds()/float64(b.N), "simulated-s/op")
		})
	}
}
