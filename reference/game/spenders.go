package game

import (
	"fmt"
	"slices"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
)

const spendersGap = 10 * time.Second

// spenders is what the maker was last told of those who drain the pools.
type spenders struct {
	told []progress.Taking
	next node.Time
}

// showSpenders needs no timer of its own: a game in a room is woken every second. Rule pool.took.
func (g *Game) showSpenders() {
	if g.player == nil || g.now < g.spenders.next {
		return
	}
	takings := g.player.Takings()
	for _, taking := range takings {
		if slices.Contains(g.spenders.told, taking) {
			continue
		}
		if view := g.player.View(); view.IsMaker && taking.Key != view.Key {
			g.log.spender(taking, view.Offer.Members)
		}
	}
	g.spenders = spenders{takings, g.now.Add(spendersGap)}
}

func (j *journal) spender(t progress.Taking, members []progress.Member) {
	who := "not in the room"
	if i := slices.IndexFunc(members, func(m progress.Member) bool { return m.ID == t.Member }); i >= 0 {
		who = fmt.Sprintf("member %d, %s", t.Member, members[i].Name)
	}
	j.sync("key %v (%s) took %d keys, %d rupees and %d ammunition from the pools beyond what it brought; coop_remove = %[1]v removes it",
		t.Key, who, t.Took[message.Keys], t.Took[message.Rupees], t.Took[message.Ammo])
}
