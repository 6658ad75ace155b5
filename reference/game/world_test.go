package game_test

import (
	"math/rand/v2"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/relay"
)

const roomSecret = "K7M3PR-BCDFGH-234567"

const (
	chest  message.Hash = 0x10000001
	boss   message.Hash = 0x10000002
	hearts message.Hash = 0x20000002
	diary  message.Hash = 0x07f10aaf // not shared
)

var relayAddress = netip.MustParseAddrPort("192.0.2.1:24680")

// world is a simulated network with a relay on it.
type world struct {
	t       testing.TB
	network *sim.Network
	relay   node.Port
	started byte
}

func newWorld(t testing.TB) *world {
	w := &world{t: t, network: &sim.Network{}}
	w.startRelay()
	return w
}

func (w *world) startRelay() {
	var err error
	w.relay, err = w.network.Attach(relayAddress, relay.New(relay.Config{MaxRooms: 8, RoomsPerNetwork: 8}, w.random()))
	require.NoError(w.t, err)
}

func (w *world) random() *rand.ChaCha8 {
	w.started++
	return rand.NewChaCha8([32]byte{w.started})
}

func (w *world) run(d time.Duration) {
	w.network.RunUntil(w.t.Context(), func() bool { return false }, d)
}

func (w *world) until(limit time.Duration, done func() bool) {
	w.t.Helper()
	require.True(w.t, w.network.RunUntil(w.t.Context(), done, limit), "not within %v", limit)
}

// started is a game with what its driver can see of it.
type started struct {
	*game.Game
	*profile.Memory
	world *world
	log   strings.Builder
	read  int // how much of the log
}

// environment takes settings as key=value, over those of a game that has co-op on and knows the relay and the room.
func environment(pairs ...string) map[string]string {
	variables := map[string]string{}
	for _, pair := range append([]string{"coop=1", "coop_server=" + relayAddress.String(), "coop_room=" + roomSecret}, pairs...) {
		key, value, _ := strings.Cut(pair, "=")
		variables[settings.Key(key).Variable()] = value
	}
	return variables
}

// start starts a game. When the test ends, its whole log must be as spec/driving.md says.
func (w *world) start(config game.Config, pairs ...string) *started {
	if config.Profile == nil {
		config.Profile = profile.NewMemory()
	}
	if config.Random == nil {
		config.Random = w.random()
	}
	s := &started{world: w}
	s.Memory, _ = config.Profile.(*profile.Memory)
	config.Environment, config.Log = environment(pairs...), &s.log
	var err error
	s.Game, err = game.New(config)
	require.NoError(w.t, err)
	require.NoError(w.t, s.Attach(w.network, netip.AddrFrom4([4]byte{10, 0, w.started, 1})))
	w.t.Cleanup(func() {
		s.lines()
		assert.NotRegexp(w.t, `(?i)K7M3PR|BCDFGH|192\.0\.2|relay\.example`, s.log.String())
	})
	return s
}

// lines returns the names that spec/driving.md gives the lines so far.
func (s *started) lines() []string { return game.LineNames(s.world.t, s.log.String()) }

func (w *world) maker(saved profile.Values, pairs ...string) *started {
	s := w.start(game.Config{Profile: &profile.Memory{Saved: saved}}, append(pairs, "coop_name=Mira", "coop_auto=create")...)
	s.logs(`room 2RT… created \(member 1\)`)
	return s
}

func (w *world) joiner(saved profile.Values, pairs ...string) *started {
	s := w.start(game.Config{Profile: &profile.Memory{Saved: saved}}, append([]string{"coop_name=Tomas", "coop_auto=join"}, pairs...)...)
	s.logs(`joined room 2RT… as member \d`)
	return s
}

// logs waits for a line after the last one waited for, and returns the pattern's groups.
func (s *started) logs(pattern string) []string {
	s.world.t.Helper()
	line := regexp.MustCompile(`(?m)^\[host\] (?:coop: )?(?:sync: )?` + pattern + `$`)
	found := s.world.network.RunUntil(s.world.t.Context(), func() bool { return line.MatchString(s.log.String()[s.read:]) }, 70*time.Second)
	require.True(s.world.t, found, "no line %q in:\n%s", pattern, s.log.String()[s.read:])
	rest := s.log.String()[s.read:]
	s.read += line.FindStringIndex(rest)[1]
	return line.FindStringSubmatch(rest)[1:]
}

func (s *started) gets(hash message.Hash, value int32) {
	s.world.t.Helper()
	s.world.until(10*time.Second, func() bool { return s.Value(hash) == value })
}

// offered waits for the next offer that can be accepted, and returns its number.
func (s *started) offered() string {
	s.world.t.Helper()
	return s.logs(`nothing from the room .*: put coop_accept = (\w+) into .*`)[0]
}

// Load is the game's, not the profile's.
func (s *started) Load() error { return s.Game.Load() }
