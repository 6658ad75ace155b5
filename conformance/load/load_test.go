package load

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
)

var relayAddress = netip.MustParseAddrPort("127.0.0.1:24680")

// lab joins a crowd and a relay in memory, under a virtual clock.
type lab struct {
	crowd *crowd
	relay *relay.Relay
	now   node.Time
	queue []func()
	lose  func(datagram []byte) bool
}

type sender func(to node.Endpoint, datagram []byte)

func (s sender) Send(to node.Endpoint, datagram []byte) { s(to, append([]byte(nil), datagram...)) }

func (l *lab) toRelay(to node.Endpoint, datagram []byte) {
	from := node.Endpoint{Remote: netip.AddrPortFrom(to.Local, 1)}
	l.queue = append(l.queue, func() { l.relay.Receive(l.now, from, datagram, sender(l.toCrowd)) })
}

func (l *lab) toCrowd(to node.Endpoint, datagram []byte) {
	if from := (node.Endpoint{Remote: relayAddress, Local: to.Remote.Addr()}); l.lose == nil || !l.lose(datagram) {
		l.queue = append(l.queue, func() { l.crowd.Receive(l.now, from, datagram, sender(l.toRelay)) })
	}
}

func (l *lab) pass(d time.Duration) {
	for end := l.now.Add(d); l.now < end; {
		l.now = l.now.Add(5 * time.Millisecond)
		l.crowd.Wake(l.now, sender(l.toRelay))
		l.relay.Wake(l.now, sender(l.toCrowd))
		for ; len(l.queue) > 0; l.queue = l.queue[1:] {
			l.queue[0]()
		}
	}
}

func newLab(t *testing.T, plan Plan) *lab {
	require.NoError(t, plan.Validate())
	config := relay.Config{MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork}
	l := &lab{crowd: newCrowd(plan, relayAddress), relay: relay.New(config, rand.NewChaCha8([32]byte{}))}
	l.pass(time.Second)
	require.True(t, l.crowd.settled())
	l.crowd.play(l.now)
	return l
}

func small() Plan {
	return Plan{Rooms: 20, Members: 4, Bytes: 100, Rate: 200, Length: time.Second, Flood: NoFlood, FloodRate: 50_000}
}

func TestRoomsPlayOnAndMembersRejoinUnderEachFlood(t *testing.T) {
	for flood, drop := range map[Flood]relay.Drop{
		Garbage: relay.DropBadTag, Connects: relay.DropChallengeLimit, Token: relay.DropRejoinLimit, Repeats: relay.DropRepeatLimit,
	} {
		plan := small()
		plan.Flood = flood
		l := newLab(t, plan)
		l.pass(2 * time.Second)
		tally := l.crowd.tally
		assert.Equal(t, Tally{Sent: 400, Expected: 1200, Delivered: 1200, Received: tally.Received, Flooded: 100_000, Rejoins: 2, Rejoined: 2, HeldUp: tally.HeldUp}, tally, flood)
		assert.Greater(t, l.relay.Stats().Dropped[drop], uint64(20_000), "%s must meet the guard that it is for", flood)
	}
}

func TestLostCopiesShow(t *testing.T) {
	l, copies := newLab(t, small()), 0
	l.lose = func(datagram []byte) bool {
		if d, _ := wire.Parse(datagram); d.Type != wire.TypeData {
			return false
		}
		copies++
		return copies%4 == 0
	}
	l.pass(time.Second)
	var text strings.Builder
	Result{Plan: small(), Tally: l.crowd.tally, Took: time.Second}.Write(&text)
	assert.Contains(t, text.String(), "75.000 % (450 of 600 copies)")
}

func TestChurnLosesNothingAndQuietMembersStay(t *testing.T) {
	plan := small()
	plan.Churn, plan.Rate = 2, 2
	l := newLab(t, plan)
	l.pass(time.Minute)
	l.crowd.churn = pace{}
	l.pass(20 * time.Second)

	require.NoError(t, l.crowd.failure)
	tally, stats := l.crowd.tally, l.relay.Stats()
	assert.Equal(t, 120, tally.Changes)
	assert.Equal(t, tally.Expected, tally.Delivered)
	assert.Equal(t, 30, tally.Rejoined)
	assert.Equal(t, 20+60, stats.Rooms)
	assert.Equal(t, 20*4, stats.Members)
	assert.EqualValues(t, 30*4, stats.TimedOut, "only the rooms that were to fall silent")
}

func TestARelayUnderChurnStopsGrowing(t *testing.T) {
	plan := small()
	plan.Churn, plan.Rate = 2, 1
	l := newLab(t, plan)
	heapAfter := func(d time.Duration) int64 {
		l.pass(d)
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	l.crowd.delays.sample = make([]time.Duration, 0, keptDelays)
	full := heapAfter(12 * time.Minute) // the first rooms have closed
	// Each minute 60 rooms begin. If they left 100 bytes each, this would show.
	assert.Less(t, heapAfter(20*time.Minute)-full, int64(100<<10))
	require.NoError(t, l.crowd.failure)
	assert.Equal(t, 32*120, l.crowd.tally.Changes)
}

func TestPercentilesHoldPastTheSample(t *testing.T) {
	var d delays
	random := rand.New(rand.NewPCG(1, 1))
	for i := range time.Duration(1_000_000) {
		d.add(i, random)
	}
	assert.Len(t, d.sample, keptDelays)
	l := d.latency()
	assert.InEpsilon(t, 500_000, int64(l.P50), 0.01)
	assert.InEpsilon(t, 990_000, int64(l.P99), 0.01)
	assert.EqualValues(t, 999_999, l.Longest)
}

func TestAPlanPastItsLimitsNamesTheFlag(t *testing.T) {
	for flag, spoil := range map[string]func(*Plan){
		"--rooms": func(p *Plan) { p.Rooms = MaxRooms + 1 }, "--members": func(p *Plan) { p.Members = 1 },
		"--bytes": func(p *Plan) { p.Bytes = wire.MaxPayload + 1 }, "--rate": func(p *Plan) { p.Rate = 0 },
		"--for": func(p *Plan) { p.Length = 0 }, "--churn": func(p *Plan) { p.Churn = math.NaN() },
	} {
		plan := small()
		spoil(&plan)
		assert.ErrorContains(t, plan.Validate(), flag)
	}
}

type inProcess struct {
	*server.Server
	ended error
}

func (inProcess) PID() int       { return os.Getpid() }
func (p inProcess) Ended() error { return p.ended }

func TestARunOverLoopback(t *testing.T) {
	if err := Supported(); err != nil {
		t.Skip(err)
	}
	s, err := server.Listen(server.Config{Address: netip.MustParseAddrPort("127.0.0.1:0"), MaxRooms: 20, RoomsPerNetwork: 1, Log: io.Discard})
	require.NoError(t, err)
	go s.Serve(t.Context())

	result, err := Run(t.Context(), inProcess{Server: s}, small(), func(string) {})
	require.NoError(t, err)
	assert.Positive(t, result.Delivered)
	assert.LessOrEqual(t, result.Delivered, result.Expected)
	assert.Positive(t, result.CPU)
	assert.Positive(t, result.Peak)
	assert.Len(t, result.Resident, stretches)

	_, err = Run(t.Context(), inProcess{Server: s}, small(), func(string) {})
	require.ErrorContains(t, err, "the relay refused a player")
	_, err = Run(t.Context(), inProcess{s, errors.New("exit status 1")}, small(), func(string) {})
	require.ErrorContains(t, err, "the relay ended under the load: exit status 1")
}
