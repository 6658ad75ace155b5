package game

import (
	"cmp"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
)

// Why a game has no room, or no progress sync.
var (
	ErrOff    = errors.New("co-op is off: start the game with " + settings.KeyCoop.Variable() + "=1")
	ErrNoSync = errors.New("this version of the game has no progress sync")
)

// seat is what a [player.Player] and a bare [session.Client] have in common.
type seat interface {
	node.Node
	Create(secret.Secret) error
	Join(secret.Secret) error
	Leave()
	TurnOff()
	Rename(string)
	Stats() session.Stats
}

type coop struct {
	seat    seat           // nil without co-op
	player  *player.Player // nil without progress sync
	without error          // why either is

	defaultName string
	dice        *rand.Rand
	dropped     uint64
}

// startCoop makes nothing that could send or look up a name unless co-op is on and the random source works.
// Rule connect.off. Rule connect.random.
func (g *Game) startCoop() error {
	if !g.settings.Coop {
		g.without = ErrOff
		return nil
	}
	random := cmp.Or(g.config.Random, cryptorand.Reader)
	err := g.drawDice(random)
	if err == nil {
		err = g.sit(random)
	}
	if errors.Is(err, player.ErrNoRandom) {
		g.without = player.ErrNoRandom
		g.log.ended(session.Ended{Was: session.Connecting, Cause: session.NoRandom})
		return nil
	}
	return err
}

// Rule connect.default-name.
func (g *Game) drawDice(random io.Reader) error {
	var seed [32]byte
	if _, err := io.ReadFull(random, seed[:]); err != nil {
		return player.ErrNoRandom
	}
	g.dice = rand.New(rand.NewChaCha8(seed))
	g.defaultName = fmt.Sprintf("Player-%04x", g.dice.Uint32N(1<<16))
	return nil
}

func (g *Game) sit(random io.Reader) error {
	name, persistent := cmp.Or(g.settings.Name, g.defaultName), g.settings.Auto != settings.AutoOff
	if table := g.config.Table; g.config.Version != table.Version() {
		g.log.wrongGame(table.Version(), g.config.Version)
		g.without, g.seat = ErrNoSync, session.New(session.Config{
			Name: name, Relay: g.relay(), Persistent: persistent, Random: random,
			Observe: func(_ node.Time, event session.Event) { g.log.session(event) },
		})
		return nil
	}
	p, err := player.New(g.config.Table.Declaration(), player.Config{
		Name: name, Relay: g.relay(), Persistent: persistent, AcceptAlways: g.settings.AcceptAlways,
		Profile: g.config.Profile, CopySave: g.copySave, Trace: g.settings.Trace, Random: random, Verify: g.config.Verify,
	})
	if err != nil {
		return err
	}
	g.seat, g.player = p, p
	return g.SetRules(g.settings.Rules)
}

func (g *Game) relay() node.Finder {
	server, find := g.settings.Server, g.config.Find
	switch {
	case server == settings.Server{}:
		return nil
	case find == nil:
		return server.Find
	}
	return func() node.Lookup { return find(server) }
}

func (g *Game) enterUnasked() {
	switch g.settings.Auto { // a refusal is in the log
	case settings.AutoCreate:
		_ = g.Create(g.settings.Room)
	case settings.AutoJoin:
		_ = g.Join(g.settings.Room)
	}
}

func (g *Game) dropsForTest() bool {
	drops := g.dice.IntN(100) < g.settings.DropPercent
	if drops {
		g.dropped++
	}
	return drops
}

func (g *Game) counters() (session.Stats, uint64) { return g.seat.Stats(), g.dropped }

// follow logs what has happened, and puts into the save as many values as this frame still takes. Rule play.applied.
func (g *Game) follow() {
	if g.player == nil {
		return
	}
	if g.frames.writesLeft == 0 {
		for event := range g.player.Notices() {
			g.notice(event)
		}
		return
	}
	for event := range g.player.Events() {
		if g.notice(event); g.frames.writesLeft == 0 {
			break
		}
	}
}

func (g *Game) notice(event player.Event) {
	switch event := event.(type) {
	case player.Write:
		g.frames.writesLeft--
		g.put(event.Hash, event.Value)
	case player.Session:
		g.watchFile(event.Event) // before the line, after which a driver may edit the file
	}
	g.log.event(event)
	if g.tab.Notice(g.now, event); g.config.Observe != nil {
		g.config.Observe(event)
	}
}
