package mirror_test

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/playertest"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/mirror"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
)

const (
	chest message.Hash = iota + 1
	door
	bottles
	keys
	firstSpare // of as many on/off flags as a test asks for

	patience = 2 * time.Minute
)

var relayAddress = netip.MustParseAddrPort("192.0.2.1:24680") // playertest's

func declare(spare int) player.Game {
	table := []message.Row{
		player.Flag(message.Progress, chest), player.Flag(message.Progress, door),
		player.Count(message.Items, bottles, 4), player.Count(message.Keys, keys, 15),
	}
	for i := range message.Hash(spare) {
		table = append(table, player.Flag(message.Progress, firstSpare+i))
	}
	return player.Game{Table: table}
}

var schema = message.SchemaOf(0, declare(0).Table)

// rig is a room that Mira has made. Its players accept every offer unless a test says otherwise.
type rig struct {
	*playertest.Room
	t       *testing.T
	mira    *playertest.Game
	random  *rand.ChaCha8
	profile *profile.Memory // the mirror's
	hosts   byte
}

func newRig(t *testing.T, game player.Game, seed uint64, network impair.Conditions, hers profile.Values) *rig {
	room, err := playertest.NewRoom(game, seed)
	require.NoError(t, err)
	require.NoError(t, room.Network.Impair(network))
	r := &rig{Room: room, t: t, random: rand.NewChaCha8([32]byte{byte(seed), 31: 1}), profile: profile.NewMemory()}
	r.mira = r.add("Mira", hers, true)
	require.NoError(t, r.mira.Create(r.Secret))
	r.until("the room is made", func() bool { return r.mira.Offer().State == progress.OfferAccepted })
	return r
}

func quietRig(t *testing.T, hers profile.Values) *rig {
	return newRig(t, declare(0), 1, impair.Conditions{}, hers)
}

// onEachNetwork tells a story with a few seeds, with and without loss.
func onEachNetwork(t *testing.T, game player.Game, hers profile.Values, story func(t *testing.T, r *rig)) {
	for name, network := range map[string]impair.Conditions{
		"perfect":   {},
		"20 % loss": {Loss: 0.2, Delay: 20 * time.Millisecond, Jitter: 20 * time.Millisecond, Repeat: 0.05, Reorder: 0.05},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				story(t, newRig(t, game, seed, network, hers))
			}
		})
	}
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for waited := time.Duration(0); !done(); waited += 50 * time.Millisecond {
		require.Less(r.t, waited, patience, what)
		r.Run(50 * time.Millisecond)
	}
}

// add starts an honest player, and fails the test if that ever holds anything against a member.
func (r *rig) add(name string, save profile.Values, accepts bool) *playertest.Game {
	r.Configure = func(config *player.Config) { config.AcceptAlways = accepts }
	g := r.Add(name, save)
	g.Observe = func(event player.Event) {
		if sync, is := event.(player.Sync); is {
			refused, _ := sync.Event.(progress.Refused)
			assert.Zero(r.t, refused.Strikes, "%s: %+v", name, refused)
		}
	}
	return g
}

func (r *rig) join(name string, save profile.Values) *playertest.Game {
	g := r.add(name, save, true)
	require.NoError(r.t, g.Join(r.Secret))
	return g
}

func (r *rig) leave(games ...*playertest.Game) {
	for _, g := range games {
		g.Leave()
	}
	r.Run(20 * time.Second) // in case the goodbye is lost
}

func (r *rig) address() netip.AddrPort {
	r.hosts++
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 200, r.hosts, 1}), 0)
}

// outsider joins with another table than the room's, and at its title screen for a nil save.
func (r *rig) outsider(game player.Game, save profile.Values) *player.Player {
	p, err := player.New(game, player.Config{
		Name: "Dag", Relay: node.At(relayAddress), Persistent: true, AcceptAlways: true, Trace: true, Profile: profile.NewMemory(), Random: r.random,
	})
	require.NoError(r.t, err)
	_, err = p.Attach(r.Network, r.address())
	require.NoError(r.t, err)
	if save != nil {
		p.Load(save)
	}
	require.NoError(r.t, p.Join(r.Secret))
	return p
}

type started struct {
	*mirror.Mirror
	log *strings.Builder
}

func (r *rig) start(maker message.KeyID) started {
	log := &strings.Builder{}
	m, err := mirror.New(mirror.Config{Relay: node.At(relayAddress), Room: r.Secret, Maker: maker, Profile: r.profile, Log: log, Random: r.random})
	require.NoError(r.t, err)
	_, err = m.Attach(r.Network, r.address())
	require.NoError(r.t, err)
	return started{m, log}
}

// mirror starts one that was given Mira's key, and waits until it holds what she does.
func (r *rig) mirror() started {
	m := r.start(r.mira.View().Key)
	r.inStep(m, r.mira)
	return m
}

func (r *rig) inStep(m started, games ...*playertest.Game) {
	r.t.Helper()
	for _, g := range games {
		r.until("the mirror holds what "+g.Name+" does", func() bool {
			return m.View().State == progress.Mirroring && pooling(g) && m.Sums() == g.Sums()
		})
	}
}

func pooling(g *playertest.Game) bool { return len(g.Pools()) > 0 && g.Pools()[0].Joined }

func (m started) values() profile.Values {
	values := profile.Values{}
	for _, flag := range m.Flags() {
		values[flag.Hash] = int32(flag.Value)
	}
	return values
}

func (m started) dag() progress.MirroredMember {
	for _, member := range m.View().Members {
		if member.Name == "Dag" {
			return member
		}
	}
	return progress.MirroredMember{}
}
