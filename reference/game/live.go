package game

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
)

const readingGap = time.Second

// live follows the settings file while the game has a place in a room.
type live struct {
	keys *settings.Live
	due  node.Time // of the next reading
}

func newLive(environment map[string]string, file string) live {
	return live{settings.NewLive(environment, file), node.Never}
}

func (g *Game) watchFile(event session.Event) {
	switch event.(type) {
	case session.Entered:
		g.live.due = min(g.live.due, g.now)
		g.followFile()
	case session.Ended, session.RoomGone:
		g.live.due = node.Never
	}
}

// followFile does what the file's live keys ask for. Rule offer.number. Rule ini.live.
func (g *Game) followFile() {
	if g.now < g.live.due || g.stopping {
		return
	}
	g.live.due = g.now.Add(readingGap)
	file, err := g.config.Profile.Settings()
	if err != nil {
		g.log.seldom("not read", "settings: %v; the file is skipped until it can be read", err)
		return
	}
	orders, complaints := g.live.keys.Read(file)
	g.log.complain(complaints)
	g.log.explain(complaints)

	if number := progress.OfferNumber(orders.Accept); number != 0 && g.player.Offer().State == progress.OfferPending {
		_ = g.accept(number, inTheFile) // another offer's number may stand there for long
	}
	if orders.Remove != 0 {
		_ = g.Remove(orders.Remove) // a refusal is in the log
	}
	if orders.ResetPools {
		_ = g.Reset()
	}
}
