package player_test

import (
	"fmt"
	"math/rand/v2"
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

// fourKeys has Mira bring one key and Tomas find three.
func (r rig) fourKeys() (mira, tomas *playertest.Game) {
	mira, tomas = r.pair(profile.Values{keys: 1}, nil)
	r.change(tomas, keys, 3)
	return mira, tomas
}

func (r rig) restart(g *playertest.Game) {
	r.t.Helper()
	g.Restart()
	r.join(g)
}

func TestNoRestartOrReturnMakesAKey(t *testing.T) {
	stories := map[string]func(r rig){
		"Tomas restarts": func(r rig) {
			_, tomas := r.fourKeys()
			r.restart(tomas)
		},
		"Tomas restarts, and then Mira": func(r rig) {
			mira, tomas := r.fourKeys()
			r.restart(tomas)
			r.restart(mira)
		},
		"Tomas restarts, and Ines joins before his return": func(r rig) {
			_, tomas := r.fourKeys()
			tomas.Restart()
			r.join(r.Add("Ines", nil))
			r.join(tomas)
		},
		"Tomas restarts, and Ines joins with four keys before his return": func(r rig) {
			_, tomas := r.fourKeys()
			tomas.Restart()
			r.join(r.Add("Ines", profile.Values{keys: 4}))
			r.join(tomas)
		},
		"Tomas restarts, and Ines joins after his return": func(r rig) {
			_, tomas := r.fourKeys()
			r.restart(tomas)
			r.join(r.Add("Ines", nil))
		},
		"Dag finds them and leaves, and Tomas restarts": func(r rig) {
			_, tomas := r.pair(profile.Values{keys: 1}, nil)
			dag := r.Add("Dag", nil)
			r.join(dag)
			r.change(dag, keys, 3)
			r.leave(dag)
			r.restart(tomas)
		},
		"the relay restarts": func(r rig) {
			r.fourKeys()
			r.RestartRelay()
		},
		"the relay restarts together with Mira": func(r rig) {
			mira, tomas := r.fourKeys()
			r.RestartRelay()
			mira.Crash()
			r.ok(mira.Create(r.Secret))
			r.RunUntil(func() bool { return mira.Offer().State == progress.OfferPending }, time.Minute)
			assert.Empty(r.t, mira.View().Members, "she is back before %s", tomas.Name)
			r.ok(mira.Accept(mira.Offer().Number))
			r.ok(r.AcceptAll())
		},
		"Tomas leaves, Mira loads her save again, and he returns": func(r rig) {
			mira, tomas := r.fourKeys()
			r.leave(tomas)
			mira.Load(mira.Save)
			r.ok(r.AcceptAll())
			r.join(tomas)
		},
		"Tomas crashes three times": func(r rig) {
			_, tomas := r.fourKeys()
			for range 3 {
				tomas.Crash()
				r.join(tomas)
			}
		},
		"Ines is away while Tomas restarts twice and leaves": func(r rig) {
			_, tomas := r.pair(profile.Values{keys: 1}, nil)
			ines := r.Add("Ines", nil)
			r.join(ines)
			r.change(tomas, keys, 3)
			r.leave(ines)
			r.restart(tomas)
			r.restart(tomas)
			r.leave(tomas)
			r.join(ines)
		},
		"Tomas restarts, and Mira removes his old key": func(r rig) {
			mira, tomas := r.fourKeys()
			old := tomas.View().Key
			r.restart(tomas)
			r.remove(mira, old)
		},
		"Tomas restarts, and Mira resets before his return": func(r rig) {
			mira, tomas := r.fourKeys()
			tomas.Restart()
			r.ok(r.Settle())
			r.ok(mira.ResetPools())
			r.join(tomas)
		},
	}
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			onEachNetwork(t, declare(0), func(r rig) {
				story(r)
				r.show(keys, 4, r.inRoom()...)
				r.change(r.Games[0], keys, -1)
				r.show(keys, 3, r.inRoom()...)
			})
		})
	}
}

func (r rig) inRoom() (games []*playertest.Game) {
	r.ok(r.Settle())
	for _, g := range r.Games {
		if g.View().State == session.InRoom {
			games = append(games, g)
		}
	}
	require.GreaterOrEqual(r.t, len(games), 2)
	return games
}

func TestARestartWithoutAProfileCountsFoundKeysTwice(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.fourKeys()
	tomas.Restart()
	tomas.Profile.Kept = nil
	r.join(tomas)
	r.show(keys, 7, mira)
}

func TestRemovalGivesBackWhatARestartedDrainerTook(t *testing.T) {
	onEachNetwork(t, declare(0), func(r rig) {
		mira, dag := r.pair(profile.Values{keys: 4}, nil)
		r.change(dag, keys, -3)
		ines := r.Add("Ines", profile.Values{keys: 3}) // her claim counts his spends
		r.join(ines)
		r.restart(dag)
		r.restart(ines)
		r.show(keys, 3, mira, dag, ines)

		takings := mira.Takings()
		require.Len(r.t, takings, 1)
		assert.Equal(r.t, dag.View().Key, takings[0].Key)
		assert.EqualValues(r.t, 3, takings[0].Took[message.Keys])
		r.remove(mira, takings[0].Key)
		r.show(keys, 4, mira, ines)
	})
}

func TestARemovedDrainerWhoRestartsBringsNoOldSpends(t *testing.T) {
	r := quietRig(t)
	mira, dag := r.pair(profile.Values{keys: 4}, nil)
	r.change(dag, keys, -3)
	r.remove(mira, dag.View().Key)
	r.ok(r.Settle())
	r.restart(dag)
	r.show(keys, 4, mira, dag)
	assert.Empty(t, mira.Takings())
}

func TestARemovalActsBeforeAResetInTheSameMoment(t *testing.T) {
	onEachNetwork(t, declare(0), func(r rig) {
		mira, tomas := r.pair(profile.Values{keys: 1}, nil)
		dag := r.Add("Dag", nil)
		r.join(dag)
		r.change(dag, keys, 5)
		r.remove(mira, dag.View().Key)
		r.ok(mira.ResetPools())
		r.show(keys, 1, mira, tomas)
	})
}

func TestANewPoolWaitsForThePlayersAcceptance(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(profile.Values{rupees: 10}, profile.Values{rupees: 80})
	rules := message.DefaultModes()
	rules[message.Rupees] = message.Pool
	mira.SetRules(rules)
	r.ok(r.Settle())
	r.ok(mira.Accept(mira.Offer().Number))
	r.show(rupees, 10, mira)
	r.change(mira, rupees, -10)
	r.ok(r.AcceptAll())
	r.show(rupees, 80, mira, tomas)
}

func TestGainsAndSpendsCountWhileTheRelayIsGone(t *testing.T) {
	onEachNetwork(t, declare(0), func(r rig) {
		mira, tomas := r.fourKeys()
		r.RestartRelay()
		mira.Add(keys, -1)
		r.Run(9 * time.Second) // he has noticed, and she may not have made the room again
		tomas.Add(keys, -2)
		r.show(keys, 1, mira, tomas)
	})
}

func TestAPlayerWhoMissedAResetCarriesNoneOfTheOthersKeys(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(profile.Values{keys: 4}, nil)
	r.leave(tomas)
	r.change(mira, keys, -4)
	r.ok(mira.ResetPools())
	tomas.Load(nil)
	r.join(tomas)
	r.show(keys, 0, mira, tomas)
}

func TestAPoolAboveACapacityLosesNothing(t *testing.T) {
	game := declare(0)
	game.Rules = map[message.Category]message.Mode{message.Rupees: message.Pool}
	r := newRig(t, game, 1, networks["perfect"])
	mira, tomas := r.Add("Mira", profile.Values{rupees: 150}), r.Add("Tomas", nil)
	r.ok(tomas.SetCapacity(rupees, 99))
	r.ok(r.Gather())
	r.change(tomas, rupees, -30)
	r.show(rupees, 99, tomas)
	assert.Contains(t, tomas.Pools(), progress.Pool{Category: message.Rupees, Hash: rupees, Value: 120, Joined: true})
	r.ok(tomas.SetCapacity(rupees, 200))
	r.show(rupees, 120, mira, tomas)
	assert.ErrorContains(t, tomas.SetCapacity(bottles, 1), "no counter")
}

// Everyone has met everyone, and the count that a game comes back with is the pool's, so no join may change it.
func TestPropertyThePoolHoldsWhatWasBroughtAndFoundLessWhatWasSpent(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			r := newRig(t, declare(0), seed, networks[[]string{"perfect", "30 % loss"}[seed%2]])
			held := int32(0)
			for _, name := range []string{"Mira", "Tomas", "Ines", "Dag"} {
				brought := random.Int32N(6)
				held = max(held, brought)
				r.Add(name, profile.Values{keys: brought})
			}
			r.ok(r.Gather())
			for step := 0; step < 16 && !t.Failed(); step++ {
				g := r.Games[random.IntN(len(r.Games))]
				held += r.actAtRandom(random, g, held)
				r.show(keys, held, r.Games...)
			}
		})
	}
}

// actAtRandom returns by how much the pool must change.
func (r rig) actAtRandom(random *rand.Rand, g *playertest.Game, held int32) (change int32) {
	action := []string{"plays", "plays", "plays", "restarts", "crashes", "loads", "returns", "loses the relay", "sees a reset"}[random.IntN(9)]
	r.t.Log(g.Name, action)
	switch action {
	case "plays":
		change = random.Int32N(9) - held
		g.Add(keys, change)
	case "restarts":
		g.Restart()
		r.join(g)
	case "crashes":
		g.Crash()
		r.join(g)
	case "loads":
		g.Load(g.Save)
		r.ok(r.AcceptAll())
	case "returns":
		r.leave(g)
		r.join(g)
	case "loses the relay":
		r.RestartRelay()
		if mira := r.Games[0]; !mira.View().Creator {
			r.ok(mira.Create(r.Secret))
		}
	default:
		r.ok(r.Games[0].ResetPools())
	}
	return change
}

func TestPropertyARoomThatIsNeverLeftToSettleEndsWithOnePool(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			r := newRig(t, declare(0), seed, networks[[]string{"perfect", "30 % loss"}[seed%2]])
			r.Configure = func(c *player.Config) { c.AcceptAlways = true }
			for _, name := range []string{"Mira", "Tomas", "Ines"} {
				r.Add(name, profile.Values{keys: random.Int32N(6)})
			}
			r.ok(r.Gather())
			for range 20 {
				switch g, action := r.Games[random.IntN(len(r.Games))], random.IntN(10); action {
				case 0:
					g.Crash()
					r.ok(g.Join(r.Secret))
				case 1:
					g.Load(g.Save)
				case 2:
					r.ok(g.Join(r.Secret))
				case 3:
					_ = g.ResetPools() // refused for all but the maker in the room
				default:
					g.Set(keys, random.Int32N(9))
				}
				r.Run(time.Duration(random.IntN(3000)) * time.Millisecond)
			}
			r.ok(r.Settle())
			r.show(keys, r.Games[0].Save[keys], r.Games...)
		})
	}
}
