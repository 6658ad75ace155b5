package subject

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/profile"
)

// GameSimulation says how the built-in game is simulated.
type GameSimulation struct {
	// Shared lets scenarios share a start, as those of a real game do.
	Shared bool
	// Safe keeps every scenario from changing the save.
	Safe bool
	// Path is what the network does to each datagram, by Seed.
	Path impair.Conditions
	Seed uint64
	// Wrap, if set, stands between the game and its network, to make it faulty.
	Wrap func(node.Node) node.Node
}

// SimulatedGame returns the built-in game on simulated networks.
func SimulatedGame(s GameSimulation) *Client {
	c := builtInGame(s.Wrap)
	c.Name, c.simulated, c.alwaysFresh, c.mayChangeSave = "the built-in reference, simulated", true, !s.Shared, !s.Safe
	var networks atomic.Uint64
	c.newNetwork = func() (node.Network, func()) { return simulate(s.Path, s.Seed+networks.Add(1)<<32), func() {} }
	return c
}

// BuiltInGame returns the built-in game on real loopback sockets.
func BuiltInGame() *Client { return builtInGame(nil) }

func builtInGame(wrap func(node.Node) node.Node) *Client {
	return &Client{
		Name: "the built-in reference, over UDP", newNetwork: overLoopback, address: netip.AddrPortFrom(loopback, 0), can: canAll,
		hands: true, mayChangeSave: true, seededSecrets: true, startTime: 10 * time.Second,
		newDriver: func(network node.Network, s *catalog.Scenario, random *rand.ChaCha8) (scripted.Driver, func() error, error) {
			g := &inProcessGame{network: network, random: seeded(random.Uint64()), wrap: wrap, memory: profile.NewMemory()}
			if !s.Needs(catalog.Profile) {
				return g, func() error { return nil }, nil
			}
			var err error
			g.files, err = newFiles(ClientOptions{}, true)
			return g, g.free, err
		},
	}
}

func canAll(c adapter.Capability) bool { return slices.Contains(adapter.Capabilities, c) }

// inProcessGame is the reference game on the stage's own network. Its profile is in memory, unless it has files.
type inProcessGame struct {
	files
	*output
	network node.Network
	random  *rand.ChaCha8
	wrap    func(node.Node) node.Node
	memory  *profile.Memory

	game   *game.Game
	port   node.Port
	folder *profile.Folder
}

func (g *inProcessGame) Ended() error                  { return nil }
func (g *inProcessGame) Can(c adapter.Capability) bool { return canAll(c) }
func (g *inProcessGame) Tell(string)                   {}

func (g *inProcessGame) Start(_ context.Context, settings adapter.Settings) (err error) {
	g.output = &output{}
	config := game.Config{Profile: g.memory, Log: g.output, Random: g.random}.With(settings)
	if g.dir != "" {
		if g.folder, err = profile.Open(g.dir); err != nil {
			return err
		}
		config.Profile = g.folder
	}
	if g.game, err = game.New(config); err != nil {
		return err
	}
	var n node.Node = g.game
	if g.wrap != nil {
		n = g.wrap(n)
	}
	g.port, err = g.network.Attach(netip.AddrPortFrom(loopback, 0), n)
	return err
}

func (g *inProcessGame) Stop() {
	if g.port != nil {
		_, _ = g.Do(adapter.Command{Do: adapter.Exit}) // the profile is thrown away
		g.network.RunUntil(context.Background(), g.game.Exited, game.Goodbye)
	}
	g.Kill()
}

func (g *inProcessGame) Kill() {
	if g.port != nil {
		g.port.Close()
	}
	if g.folder != nil {
		g.folder.Close()
	}
	g.port, g.folder = nil, nil
}

func (g *inProcessGame) Do(c adapter.Command) (adapter.Reply, error) {
	defer g.port.Reschedule()
	return g.game.Do(c), nil
}

func (g *inProcessGame) WriteIni(lines string) error {
	if g.dir != "" {
		return g.files.WriteIni(lines)
	}
	g.memory.INI = lines
	return nil
}
