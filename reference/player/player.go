// Package player adds co-op to a Go game. It joins a session and progress sync into one [node.Node].
//
// Declare the game once as a [Game], and give it to [New]. Then, in each frame:
//
//  1. run the network;
//  2. tell the player what has changed in the save, with [Player.Set];
//  3. read [Player.Events], and put each [Write] into the save.
//
// Package playertest runs a whole room of such games with no socket and no sleep.
package player

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

// Why [New] fails, besides a contradictory [Game].
var (
	ErrNoCopy   = errors.New("a room changes the save for good, so it must be copied first: set Profile or CopySave")
	ErrNoRandom = errors.New(string(session.NoRandom))
)

// Config is what one start of a game begins with.
type Config struct {
	Name  string
	Relay node.Finder // such as [node.At]; nil for none yet
	// Persistent makes the player wait for a missing room, and make a lost one again.
	Persistent bool
	// AcceptAlways accepts every room without asking. Whoever has the secret can then change the save.
	AcceptAlways bool

	// Profile keeps what must outlast a restart. Without one, a maker who restarts is the maker no more, and
	// what a player who restarts had found or spent may count twice in the pools.
	Profile profile.Profile
	// CopySave copies the save before a room may change it, and says where to. It is the Profile's Copy unless set.
	// After [profile.ErrNeverSaved] it is called again every few seconds. It must not call the player.
	CopySave func(profile.CopyKind) (place string, err error)

	// Trace also reports each message that is delivered, and each entry that is sent or received.
	Trace bool
	// Random is crypto/rand's and Verify is [eddsa.Verify], unless set. Set them only in a simulation.
	Random io.Reader
	Verify progress.Verifier
}

// Player is one start of a game. It is not safe for concurrent use.
type Player struct {
	config Config
	seed   eddsa.Seed
	table  *store.Table
	kinds  []message.Kind
	client *session.Client
	engine *progress.Engine
	port   node.Port // nil unless attached by Attach

	now    node.Time
	events queue
	play   play
	copies copies
	making making
	heard  [wire.MaxMembers + 1]hearing

	poolsFailing bool // the profile's last answer was an error, which has been reported
}

// New returns a player that is in no room and plays no save. It sends nothing before a Create or Join.
func New(game Game, config Config) (*Player, error) {
	table, err := game.table()
	if err != nil {
		return nil, err
	}
	if config.CopySave == nil && config.Profile == nil {
		return nil, ErrNoCopy
	}
	if config.CopySave == nil {
		config.CopySave = config.Profile.Copy
	}
	if config.Random == nil {
		config.Random = rand.Reader
	}
	seed, err := DrawSeed(config.Random)
	if err != nil {
		return nil, err
	}
	p := &Player{config: config, seed: seed, table: table, kinds: slices.Clone(game.Kinds), copies: newCopies()}
	p.client = session.New(session.Config{
		Name: config.Name, Relay: config.Relay, Persistent: config.Persistent, Random: config.Random, Observe: p.onSession,
	})
	p.engine = progress.New(progress.Config{
		StartSeed: seed, RoomSeed: p.roomSeed, Recall: p.recallPools, Keep: p.keepPools,
		Settings: game.modes(), AcceptAlways: config.AcceptAlways, Verify: config.Verify, Report: p.onSync, Trace: config.Trace,
	})
	return p, nil
}

// DrawSeed returns the seed of a new key, or [ErrNoRandom]. Rule connect.random.
func DrawSeed(random io.Reader) (seed eddsa.Seed, err error) {
	if _, err := io.ReadFull(random, seed[:]); err != nil {
		return seed, fmt.Errorf("%w (%w)", ErrNoRandom, err)
	}
	if seed == (eddsa.Seed{}) {
		return seed, ErrNoRandom
	}
	return seed, nil
}

// Attach puts the player on a network, and has every later command reschedule it there. An owner that attaches the
// player otherwise, or wraps it in a node of its own, must ask [Player.Due] again after each command.
func (p *Player) Attach(network node.Network, address netip.AddrPort) (node.Port, error) {
	port, err := network.Attach(address, p)
	if err == nil {
		p.port = port
	}
	return port, err
}

// Receive implements [node.Node].
func (p *Player) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	p.now = now
	p.client.Receive(now, from, datagram, out)
	p.followUp()
}

// Due implements [node.Node]. It is Never while the player is in no room and wants none.
func (p *Player) Due() node.Time { return min(p.client.Due(), p.engine.Due(), p.copyDue()) }

// Wake implements [node.Node].
func (p *Player) Wake(now node.Time, out node.Sender) {
	p.now = now
	p.client.Wake(now, out)
	p.engine.Wake(now, p.sendSync)
	p.followUp()
	p.client.Wake(now, out) // sends what the engine has just posted
}

// sendSync takes a refusal, as during a rejoin, for a loss: the digests repair it.
func (p *Player) sendSync(to wire.MemberID, m message.Message) { _ = p.client.Send(to, m) }

// followUp does what the engine's events call for, which cannot be done from inside the engine.
func (p *Player) followUp() {
	p.copyIfDue()
	if p.play.state == Playing {
		p.engine.JoinPools()
	}
}

func (p *Player) reschedule() {
	if p.port != nil {
		p.port.Reschedule()
	}
}
