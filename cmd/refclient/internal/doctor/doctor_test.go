package doctor

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/cmd/internal/programtest"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

// These exist only on the simulated network.
var (
	ipv4 = netip.MustParseAddrPort("203.0.113.77:24681")
	ipv6 = netip.MustParseAddrPort("[2001:db8::77]:24681")
)

// path is our relay behind a filter for each direction.
type path struct {
	*relay.Relay
	dropsIn, dropsOut func(datagram []byte) bool
	// answer, if set, takes the relay's place.
	answer func(datagram []byte) []byte
	// through, if set, is where the answers leave.
	through node.Sender
}

type senderFunc func(node.Endpoint, []byte)

func (f senderFunc) Send(to node.Endpoint, datagram []byte) { f(to, datagram) }

func (p *path) filter(out node.Sender) node.Sender {
	if p.through != nil {
		out = p.through
	}
	return senderFunc(func(to node.Endpoint, datagram []byte) {
		if p.dropsOut == nil || !p.dropsOut(datagram) {
			out.Send(to, datagram)
		}
	})
}

func (p *path) Wake(now node.Time, out node.Sender) { p.Relay.Wake(now, p.filter(out)) }

func (p *path) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	if p.answer != nil {
		out.Send(from, p.answer(datagram))
	} else if p.dropsIn == nil || !p.dropsIn(datagram) {
		p.Relay.Receive(now, from, datagram, p.filter(out))
	}
}

type rig struct {
	Config
	*path
	t       *testing.T
	network *sim.Network
	joins   int
	output  strings.Builder
}

func newRig(t *testing.T, seed byte, limits relay.Config, at netip.AddrPort) *rig {
	r := &rig{t: t, network: &sim.Network{Seed: uint64(seed)}}
	r.Network, r.Random, r.Out = r.network, rand.NewChaCha8([32]byte{seed}), &r.output
	limits.MaxRooms, limits.RoomsPerNetwork = cmp.Or(limits.MaxRooms, relay.DefaultMaxRooms), cmp.Or(limits.RoomsPerNetwork, relay.DefaultRoomsPerNetwork)
	limits.Observe = func(e relay.Event) {
		if e.Kind == relay.JoinCharged {
			r.joins++
		}
	}
	r.path = &path{Relay: relay.New(limits, r.Random)}
	_, err := r.network.Attach(at, r.path)
	require.NoError(t, err)
	r.resolveTo(at)
	r.anotherMachine()
	return r
}

func plainRig(t *testing.T) *rig { return newRig(t, 1, relay.Config{}, ipv4) }

func (r *rig) resolveTo(addresses ...netip.AddrPort) {
	r.Resolve = func(context.Context) ([]netip.AddrPort, error) { return slices.Clone(addresses), nil }
}

func (r *rig) anotherMachine() { r.Room, _ = secret.Draw(r.Random) }

func (r *rig) pass(d time.Duration) {
	r.network.RunUntil(r.t.Context(), func() bool { return false }, d)
}

// examine returns what was not fine, and checks what must hold for every run.
func (r *rig) examine() (trouble []Cause) {
	r.output.Reset()
	began := r.Network.Now()
	findings, err := Examine(r.t.Context(), r.Config)
	require.NoError(r.t, err)
	require.Less(r.t, r.Network.Now().Sub(began), 10*time.Second)
	require.NotRegexp(r.t, `203\.0|db8|24681|127\.|example|\{\}|`+r.Room.Reveal()[:6], r.output.String())
	for _, cause := range findings.Causes() {
		if causes[cause].grade != good {
			trouble = append(trouble, cause)
		}
	}
	require.Equal(r.t, findings.CanPlay(), strings.Contains(r.output.String(), "You can play here"))
	return trouble
}

func TestAGoodRelay(t *testing.T) {
	r := plainRig(t)
	require.NoError(t, r.network.Impair(impair.Conditions{Delay: 20 * time.Millisecond}))
	assert.Empty(t, r.examine())
	assert.Equal(t, `ok       Address  Found, for IPv4 only.
ok       IPv4     The relay answers, and speaks protocol 2.
ok       Joining  The relay lets you in. No join limit is in the way.
ok       Delay    A round trip takes 41 ms, with jitter of under 1 ms.
ok       Loss     Lost 0 of 100 round trips (0%).
ok       Size     A datagram of 1200 bytes passes both ways.

You can play here.
`, r.output.String())
}

func TestItCostsTwoJoinsAndNeverASecondRoom(t *testing.T) {
	r := plainRig(t)
	require.NoError(t, r.network.Impair(impair.Conditions{Delay: 200 * time.Millisecond, Repeat: 0.5}))
	for run := range 10 {
		require.Equal(t, []Cause{Slow}, r.examine())
		r.pass(time.Second)
		assert.Equal(t, 2+3*run, r.joins)
		assert.Equal(t, 1, r.Stats().Rooms)
		assert.Zero(t, r.Stats().Members)
	}
}

func TestAClosedPortAndASilentOneOnLoopback(t *testing.T) {
	t.Parallel()
	socket, err := udp.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	require.NoError(t, err)
	network, r := udp.NewNetwork(), plainRig(t)
	defer network.Close()
	r.Network, r.Bounce = network, BounceUDP
	r.resolveTo(socket.Address())
	assert.Equal(t, []Cause{Silent}, r.examine())
	socket.Close()
	programtest.NeedRejections(t, socket.Address())
	assert.Equal(t, []Cause{ClosedPort}, r.examine())
}

func TestWhatIsNoUsableRelay(t *testing.T) {
	refusal := func(v wire.Version) func([]byte) []byte {
		payload := wire.Refusal{Reason: wire.OtherVersion, Text: "go to relay.example.org"}.Append(nil)
		return func([]byte) []byte {
			return wire.Datagram{Header: wire.Header{Version: v, Type: wire.TypeError}, Payload: payload}.Append(nil)
		}
	}
	failure := func(err error) func(*rig) {
		return func(r *rig) { r.Resolve = func(context.Context) ([]netip.AddrPort, error) { return nil, err } }
	}
	for _, c := range []struct {
		want  Cause
		words string
		set   func(*rig)
	}{
		{UnknownName, "no such host", failure(&net.DNSError{Name: "relay.example.org", IsNotFound: true})},
		{LookupFailed, "took too long", failure(&net.DNSError{Name: "relay.example.org", Server: "203.0.113.1", IsTimeout: true})},
		{NoMachine, "one machine", func(r *rig) { r.resolveTo(netip.AddrPortFrom(netip.IPv4Unspecified(), 1)) }},
		{Silent, "silently", func(r *rig) { r.dropsIn = func([]byte) bool { return true } }},
		{SilentPrivate, "private", func(r *rig) { r.resolveTo(netip.MustParseAddrPort("192.168.1.2:1")) }},
		{OtherVersion, "speaks protocol 3", func(r *rig) { r.answer = refusal(3) }},
		{OtherVersion, "speaks another protocol version", func(r *rig) { r.answer = refusal(2) }},
		{NotARelay, "not as a co-op relay", func(r *rig) { r.answer = func(echo []byte) []byte { return echo } }},
		{OtherSender, "another address", func(r *rig) {
			r.through, _ = r.network.Attach(netip.AddrPortFrom(ipv4.Addr().Next(), 1), relay.New(relay.Config{}, r.Random))
		}},
	} {
		r := plainRig(t)
		c.set(r)
		assert.Equal(t, []Cause{c.want}, r.examine())
		assert.Contains(t, r.output.String(), c.words)
		assert.Zero(t, r.joins, c.want)
	}
}

func TestANameWithBothFamilies(t *testing.T) {
	for at, want := range map[netip.AddrPort][]Cause{ipv4: {SpareAddress}, ipv6: {Silent, OnlyIPv6}} {
		r := newRig(t, 1, relay.Config{}, at)
		r.resolveTo(ipv4, ipv6)
		assert.Equal(t, want, r.examine())
		assert.Equal(t, 2, r.joins)
	}
}

func TestThirtyPercentLossIsNamedAndNotTakenForAnythingElse(t *testing.T) {
	for seed := range byte(200) {
		r := newRig(t, seed, relay.Config{}, ipv4)
		if seed%2 == 0 {
			require.NoError(t, r.network.Impair(impair.Conditions{Loss: 0.3, Delay: 40 * time.Millisecond}))
		} else {
			r.dropsOut = func([]byte) bool { return r.Random.Uint64()%10 < 3 }
		}
		require.Equal(t, []Cause{HeavyLoss}, r.examine(), "seed %d\n%s", seed, &r.output)
		require.Equal(t, 2, r.joins)
	}
}

func TestAPoorPathIsAWarning(t *testing.T) {
	for want, conditions := range map[Cause]impair.Conditions{
		Slow: {Delay: 350 * time.Millisecond}, Uneven: {Jitter: 200 * time.Millisecond}, SomeLoss: {Loss: 0.03},
	} {
		r := plainRig(t)
		require.NoError(t, r.network.Impair(conditions))
		assert.Equal(t, []Cause{want}, r.examine())
		assert.Contains(t, r.output.String(), "You can play here, but")
	}
}

func TestAPathThatDropsLargeDatagramsEitherWay(t *testing.T) {
	over := func(limit int) func([]byte) bool { return func(d []byte) bool { return len(d) > limit } }
	r := plainRig(t)
	r.dropsIn = over(1199)
	assert.Equal(t, []Cause{LargeDropped}, r.examine())
	assert.Contains(t, r.output.String(), "1000 bytes pass")

	r.dropsIn, r.dropsOut = nil, over(548)
	assert.Equal(t, []Cause{LargeDropped}, r.examine())
	assert.Contains(t, r.output.String(), "500 bytes pass")

	require.NoError(t, r.network.Impair(impair.Conditions{Loss: 0.3}))
	assert.Equal(t, []Cause{HeavyLoss, LargeDropped}, r.examine())

	r = plainRig(t)
	r.dropsOut = func(d []byte) bool { return wire.Type(d[3]) == wire.TypeData }
	assert.Equal(t, []Cause{NotForwarded}, r.examine())
}

func TestEachLimitIsToldFromTheOthers(t *testing.T) {
	for want, limits := range map[Cause]relay.Config{
		JoinsSpent: {Budgets: relay.Budgets{JoinsPerNetwork: 2}}, RoomLimit: {RoomsPerNetwork: 1}, RelayFull: {MaxRooms: 1},
	} {
		r := newRig(t, 1, limits, ipv4)
		require.Empty(t, r.examine())
		r.anotherMachine()
		assert.Subset(t, r.examine(), []Cause{want, SizeUntested})
		assert.Equal(t, 1, r.Stats().Rooms)
	}
}

// Whenever the budget regains a join, the refusal before it must not pass for the limit of rooms.
func TestSpentJoins(t *testing.T) {
	for rest := time.Duration(0); rest < 3*time.Second; rest += 50 * time.Millisecond {
		r := plainRig(t)
		e := &exam{Config: r.Config, ctx: t.Context(), deadline: node.Never, tagger: wire.NewTagger(r.Room.Locator())}
		neighbour, err := e.newVisitor(ipv4)
		require.NoError(t, err)
		for neighbour.ask(wire.Join) != wire.NetworkLimit {
			require.LessOrEqual(t, r.joins, 21)
		}
		r.pass(rest)
		require.NoError(t, r.network.Impair(impair.Conditions{Delay: 50 * time.Millisecond}))
		require.Equal(t, []Cause{JoinsSpent, SizeUntested}, r.examine(), rest)
	}
}

func TestItNeverAccusesWhatItHadNoTimeFor(t *testing.T) {
	r := plainRig(t)
	require.NoError(t, r.network.Impair(impair.Conditions{Delay: time.Second}))
	assert.Equal(t, []Cause{Slow, OutOfTime}, r.examine())
}

func TestAnInterruptionLeavesTheRoom(t *testing.T) {
	r := plainRig(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.dropsIn = func(d []byte) bool {
		if wire.Type(d[3]) == wire.TypePing {
			interrupt()
		}
		return false
	}
	findings, err := Examine(ctx, r.Config)
	require.ErrorIs(t, err, ErrInterrupted)
	assert.Equal(t, []Cause{Found, Answers, Admitted}, findings.Causes())
	r.pass(time.Second)
	assert.Zero(t, r.Stats().Rooms)
}

func TestEveryBadFindingHasANextStep(t *testing.T) {
	for cause, w := range causes {
		assert.Equal(t, w.grade != good && w.grade != note, w.next != "", cause)
	}
}

func examineAgainst(t *testing.T, kind uint8, payload []byte) {
	r := plainRig(t)
	r.answer = func([]byte) []byte {
		d := wire.Datagram{Header: wire.Header{Version: wire.ProtocolVersion, Type: wire.Type(kind)}, Payload: payload}
		d.Tag = wire.NewTagger(r.Room.Locator()).Tag(d)
		return d.Append(nil)
	}
	require.NotEmpty(t, r.examine())
}

func TestNoAnswerOfABrokenRelayPassesForAGoodOne(t *testing.T) {
	for seed := range int64(200) {
		var payload []byte
		fuzz.NewWithSeed(seed).NumElements(0, 40).Fuzz(&payload)
		examineAgainst(t, uint8(seed%17), payload)
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(uint8(wire.TypeChallenge), wire.Challenge{}.Append(nil))
	f.Fuzz(examineAgainst)
}
