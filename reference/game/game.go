// Package game is a headless game with co-op, which a driver can treat as it treats the real one: see spec/driving.md.
//
// A [Game] is a [node.Node]. Its other methods are a player's hands. They need no clock and make the game due at once:
// unless it was attached by [Game.Attach], call Reschedule on its [node.Port] after each.
package game

import (
	"cmp"
	"fmt"
	"io"
	"net/netip"
	"time"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/settings"
)

// Config is what one start of the game begins with.
type Config struct {
	Environment map[string]string // variables by name, such as NX2NAVI_COOP
	Profile     profile.Profile
	Table       *Table    // [BuiltinTable] unless set
	Log         io.Writer // gets one whole line with each Write; nil for none

	// AtTitle starts the game at its title screen. Otherwise it plays the profile's save at once.
	AtTitle bool
	// Version is the table's unless set. A game of any other enters rooms, but has no progress sync.
	Version message.GameVersion
	// Observe, if set, is told each of the player's events. It must not call the game.
	Observe func(player.Event)

	// Find is the system's lookup, Random is crypto/rand's, and Verify checks every signature, unless set.
	Find   func(settings.Server) node.Lookup
	Random io.Reader
	Verify progress.Verifier

	adapted bool // so the environment holds an adapter's settings, which the menu may change
}

// Game is one start of the game. It is not safe for concurrent use.
type Game struct {
	config   Config
	settings settings.Settings
	log      journal
	port     node.Port // nil unless attached by Attach

	coop
	save     save
	frames   frames
	live     live
	spenders spenders
	tab      *menu.Tab

	now      node.Time
	touched  bool // by a hand, since the last Wake
	stopping bool
}

// New starts a game. It fails on a profile that cannot be read. A setting that makes no sense is only logged.
func New(config Config) (*Game, error) {
	config.Table = cmp.Or(config.Table, BuiltinTable())
	config.Version = cmp.Or(config.Version, config.Table.Version())
	file, err := config.Profile.Settings()
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings: %w", err)
	}
	g := &Game{config: config, save: save{due: node.Never}, live: newLive(config.Environment, file)}
	g.tab = menu.New(g)
	var complaints []settings.Complaint
	g.settings, complaints = settings.Read(config.Environment, file)
	g.log = newJournal(config.Log, g.settings.Trace)
	g.log.start(config.Version, g.settings.Coop, complaints)
	if len(complaints) > 0 {
		g.tab.Warn(complaints[0])
	}

	if err := g.startCoop(); err != nil {
		return nil, err
	}
	if !config.AtTitle {
		if err := g.Load(); err != nil {
			return nil, err
		}
	}
	g.enterUnasked()
	return g, nil
}

// Attach puts the game on a network, at this address and coop_port. The zero address is every one of the machine.
// A game without co-op is not attached, so it has no socket. Rule connect.off.
func (g *Game) Attach(network node.Network, address netip.Addr) (err error) {
	if g.seat != nil {
		g.port, err = network.Attach(netip.AddrPortFrom(address, g.settings.Port), g)
	}
	return err
}

// Receive implements [node.Node].
func (g *Game) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if g.seat == nil || g.stopping || g.dropsForTest() {
		return
	}
	g.advance(now)
	g.seat.Receive(now, from, datagram, out)
	g.follow()
	g.planSave()
}

// Due implements [node.Node]. A frame in which nothing would happen is not run.
func (g *Game) Due() node.Time {
	switch {
	case g.touched:
		return g.now
	case g.stopping:
		return node.Never
	case g.seat == nil:
		return g.save.due
	}
	return min(g.seat.Due(), g.save.due, g.frameDue(), g.live.due, g.log.due())
}

// Wake implements [node.Node].
func (g *Game) Wake(now node.Time, out node.Sender) {
	if g.Exited() {
		return
	}
	g.advance(now)
	g.touched = false
	if g.seat != nil {
		g.runTestSets()
		g.followFile()
		g.seat.Wake(now, out)
		g.follow()
		g.showSpenders()
		g.log.sumUp(g.counters)
	}
	g.planSave()
	g.saveIfDue()
	if g.stopping && g.port != nil {
		g.port.Close()
	}
}

func (g *Game) advance(now node.Time) {
	g.now, g.log.now = now, now
	g.frames.advance(now, g.save.state == player.Playing)
}

// touch has the network wake the game, which then does all that follows from a hand's command.
func (g *Game) touch() {
	if g.Exited() {
		return
	}
	g.touched = true
	if g.port != nil {
		g.port.Reschedule()
	}
}

// Goodbye is the longest that an owner need run the network after [Game.Exit].
const Goodbye = 400 * time.Millisecond

// Exit saves and ends the game. It says goodbye the next time that the network runs. Rule leave.goodbye.
func (g *Game) Exit() error {
	if g.stopping {
		return nil
	}
	err := g.flush()
	g.save.state, g.save.due = player.AtTitle, node.Never
	if g.player != nil {
		g.player.Unload()
	}
	if g.seat != nil {
		g.seat.TurnOff()
		g.touch()
	}
	g.stopping, g.touched = true, g.seat != nil
	return err
}

// Exited reports whether the game has nothing left to do after an Exit.
func (g *Game) Exited() bool { return g.stopping && !g.touched }
