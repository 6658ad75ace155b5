// Package capturetest makes captures for tests: real players and a real relay on the simulated network, written out
// as a capture program would have.
package capturetest

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/relay"
)

// The game that all players play.
const (
	Chest message.Hash = iota + 1
	Door
	Keys
)

var game = player.Game{Table: []message.Row{
	player.Flag(message.Progress, Chest), player.Flag(message.Progress, Door), player.Count(message.Keys, Keys, 15),
}}

// Relay is the relay's address in every scene.
var Relay = netip.MustParseAddrPort("192.0.2.1:31000")

// Scene is a relay and some games. The same seed gives the same traffic.
type Scene struct {
	Network *sim.Network
	Secret  secret.Secret // of the games that start from now on
	// Tap gets each packet as it passes a machine's network card. Unless it is replaced, it fills Seen.
	Tap  func(machine string, p Packet)
	Seen map[string][]Packet // by a game's name, or "relay"

	random *rand.ChaCha8
	relay  *machine
	games  int
}

// NewScene returns a scene with a running relay.
func NewScene(seed uint64) *Scene {
	s := &Scene{Network: &sim.Network{Seed: seed}, Seen: map[string][]Packet{}, random: rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})}
	s.Tap = func(machine string, p Packet) {
		p.Payload = bytes.Clone(p.Payload)
		s.Seen[machine] = append(s.Seen[machine], p)
	}
	s.Secret = must(secret.Draw(s.random))
	s.StartRelay()
	return s
}

func (s *Scene) fork() *rand.ChaCha8 {
	var key [32]byte
	must(s.random.Read(key[:]))
	return rand.NewChaCha8(key)
}

// StartRelay starts a relay that has no rooms.
func (s *Scene) StartRelay() {
	config := relay.Config{MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork}
	s.relay = &machine{Node: relay.New(config, s.fork()), scene: s, name: "relay", after: func() {}}
	s.relay.attach(Relay)
}

// StopRelay kills the relay. Its machine goes on capturing.
func (s *Scene) StopRelay() {
	s.relay.port.Close()
	s.relay = &machine{Node: deaf{}, scene: s, name: "relay", after: func() {}}
	s.relay.attach(Relay)
}

// RestartRelay kills the relay, and starts it again after a while.
func (s *Scene) RestartRelay(after time.Duration) {
	s.StopRelay()
	s.Run(after)
	s.relay.port.Close()
	s.StartRelay()
}

// Run lets simulated time pass.
func (s *Scene) Run(d time.Duration) {
	s.Network.RunUntil(context.Background(), func() bool { return false }, d)
}

// Game is a game that accepts every room, on a machine of its own.
type Game struct {
	*machine
	Save    profile.Values
	Profile *profile.Memory
	player  *player.Player
}

// Start starts a game, which makes the scene's room or joins it. A nil profile is a new one.
func (s *Scene) Start(name string, creates bool, save profile.Values, kept *profile.Memory) *Game {
	if kept == nil {
		kept = profile.NewMemory()
	}
	p := must(player.New(game, player.Config{Name: name, Relay: node.At(Relay), Persistent: true, AcceptAlways: true, Profile: kept, Random: s.fork()}))
	g := &Game{machine: &machine{Node: p, scene: s, name: name}, Save: save, Profile: kept, player: p}
	g.after = func() {
		for event := range p.Events() {
			if write, isWrite := event.(player.Write); isWrite {
				save[write.Hash] = write.Value
			}
		}
	}
	s.games++
	g.attach(netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(s.games >> 8), byte(s.games), 1}), 50000))
	p.Load(save)
	enter := p.Join
	if creates {
		enter = p.Create
	}
	g.Do(func(*player.Player) error { return enter(s.Secret) })
	return g
}

// Do gives the game a command.
func (g *Game) Do(command func(*player.Player) error) {
	must(0, command(g.player))
	g.after()
	g.port.Reschedule()
}

// Add changes the save as play does.
func (g *Game) Add(hash message.Hash, change int32) {
	g.Save[hash] += change
	g.Do(func(p *player.Player) error { return p.Set(hash, g.Save[hash]) })
}

// Leave says goodbye.
func (g *Game) Leave() { g.Do(func(p *player.Player) error { p.Leave(); return nil }) }

// Key returns the id of the game's key.
func (g *Game) Key() message.KeyID { return g.player.View().Key }

// Kill ends the game without a goodbye.
func (g *Game) Kill() { g.port.Close() }

// Move gives the game another port, and does not tell it.
func (g *Game) Move() {
	g.port.Close()
	g.attach(netip.AddrPortFrom(g.Address().Addr(), g.Address().Port()+1))
}

// must is for what can fail only by a fault in the test itself.
func must[T any](value T, err error) T {
	if err != nil {
		panic("capturetest: " + err.Error())
	}
	return value
}
