// Package playertest runs a whole room of players and their relay in memory, for the tests of a game that uses
// package player. There is no socket and no sleep, and the same seed gives the same run.
package playertest

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/relay"
)

var relayAddress = netip.MustParseAddrPort("192.0.2.1:24680")

// Room is a relay and some games on a simulated network. It is not safe for concurrent use.
type Room struct {
	// Network's Impair adds loss, delay, repeats and reordering. Run it only through the room.
	Network *sim.Network
	Secret  secret.Secret
	Games   []*Game
	// Configure, if set, may change the config of each game that starts from now on.
	Configure func(*player.Config)

	declared player.Game
	random   *rand.ChaCha8
	relay    node.Port
	checked  signatures
}

// NewRoom returns a relay with no games yet, or what is wrong with the declaration.
func NewRoom(game player.Game, seed uint64) (*Room, error) {
	if err := game.Check(); err != nil {
		return nil, err
	}
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	r := &Room{Network: &sim.Network{Seed: seed}, declared: game, random: rand.NewChaCha8(key), checked: signatures{}}
	r.Secret, _ = secret.Draw(r.random) // this source cannot fail
	r.RestartRelay()
	return r, nil
}

// Add starts a game that plays a save, on a network of its own. It is in no room yet.
func (r *Room) Add(name string, save profile.Values) *Game {
	n := len(r.Games)
	g := &Game{Name: name, Profile: profile.NewMemory(), room: r, host: netip.AddrFrom4([4]byte{10, byte(n >> 8), byte(n), 1})}
	r.Games = append(r.Games, g)
	g.start()
	g.Load(save)
	return g
}

// RestartRelay loses every room. The games notice after some seconds of silence, and come back by themselves.
func (r *Room) RestartRelay() {
	if r.relay != nil {
		r.relay.Close()
	}
	config := relay.Config{MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork}
	r.relay = must(r.Network.Attach(relayAddress, relay.New(config, r.fork())))
	for _, g := range r.Games {
		g.cutOff = true
	}
}

func (r *Room) fork() *rand.ChaCha8 {
	var key [32]byte
	_, _ = r.random.Read(key[:]) // never fails
	return rand.NewChaCha8(key)
}

// Run lets simulated time pass.
func (r *Room) Run(d time.Duration) { r.RunUntil(func() bool { return false }, d) }

// RunUntil runs until done returns true or limit has passed, and reports whether it was the first.
func (r *Room) RunUntil(done func() bool, limit time.Duration) bool {
	for _, g := range r.Games {
		g.frame()
		g.port.Reschedule()
	}
	return r.Network.RunUntil(context.Background(), done, limit)
}

// must is for what can fail only by a fault in the test itself.
func must[T any](value T, err error) T {
	if err != nil {
		panic("playertest: " + err.Error())
	}
	return value
}
