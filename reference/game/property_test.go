package game_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
)

// Whatever the players do on a bad network, no save loses a flag or changes while it is not played, and all end equal.
func TestAnyPlayEndsInEqualSaves(t *testing.T) {
	room, _ := secret.Parse(roomSecret)
	for seed := range uint64(12) {
		w, random, want := newWorld(t), rand.New(rand.NewPCG(seed, 0)), profile.Values{}
		games := []*started{w.maker(profile.Values{}, always), w.joiner(profile.Values{}, always), w.joiner(profile.Values{}, always)}
		w.network.Seed = seed
		require.NoError(t, w.network.Impair(impair.Conditions{Loss: 0.15, Repeat: 0.05, Reorder: 0.05}))
		for range 60 {
			g, hash := games[random.IntN(len(games))], chest+message.Hash(random.IntN(200))
			set := func() {
				if g.Set(hash, 1) == nil {
					want[hash] = 1
				}
			}
			[]func(){
				set, set, set, g.Pause, g.Resume, g.Title, g.BeginLoad,
				func() { require.NoError(t, g.Load()) },
				func() { require.NoError(t, g.Rename(fmt.Sprint(random.IntN(3)))) },
				func() { require.NoError(t, g.Create(room)) },
			}[random.IntN(10)]()

			before := g.Values()
			w.run(time.Duration(random.IntN(2000)) * time.Millisecond)
			require.Subset(t, g.Values(), before, "seed %d", seed)
			if g.State() != player.Playing {
				require.Equal(t, before, g.Values(), "seed %d", seed)
			}
		}
		for _, g := range games {
			if g.Resume(); g.State() == player.AtTitle {
				require.NoError(t, g.Load())
			}
		}
		for _, g := range games {
			w.network.RunUntil(t.Context(), func() bool { return maps.Equal(want, g.Saved) }, 3*time.Minute)
			require.Equal(t, want, g.Saved, "seed %d\n%s", seed, g.log.String())
		}
	}
}
