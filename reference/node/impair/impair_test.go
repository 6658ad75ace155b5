package impair_test

import (
	"math"
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
)

const (
	ms    = time.Millisecond
	count = 5000
)

// arrival is a datagram, which is the time when it was sent, and how long it took.
type arrival struct {
	sent node.Time
	took time.Duration
}

// cross sends a datagram each millisecond, and returns what arrives in the order of arrival.
func cross(t *testing.T, seed uint64, conditions impair.Conditions) (arrivals []arrival) {
	t.Helper()
	path := impair.NewPath[node.Time](seed)
	require.NoError(t, path.Set(conditions))
	for i := range time.Duration(count) {
		path.Send(node.Time(i*ms), node.Time(i*ms))
	}
	for now := path.Due(); now != node.Never; now = path.Due() {
		_, early := path.Take(now - 1)
		sent, ok := path.Take(now)
		require.True(t, ok && !early)
		arrivals = append(arrivals, arrival{sent, now.Sub(sent)})
	}
	return arrivals
}

func inOrder(arrivals []arrival) bool {
	return slices.IsSortedFunc(arrivals, func(a, b arrival) int { return int(a.sent.Sub(b.sent) / ms) })
}

func TestAPerfectPathKeepsTheOrderOfOneInstant(t *testing.T) {
	path := impair.NewPath[int](1)
	for i := range 100 {
		path.Send(5, i)
	}
	for i := range 100 {
		got, ok := path.Take(5)
		require.True(t, ok)
		require.Equal(t, i, got)
	}
	_, ok := path.Take(node.Never)
	require.False(t, ok)
}

func TestEachChanceHitsItsShare(t *testing.T) {
	require.Empty(t, cross(t, 1, impair.Conditions{Loss: 1, Repeat: 1}))
	require.Len(t, cross(t, 1, impair.Conditions{Repeat: 1}), 2*count)
	require.InEpsilon(t, 0.7*count, len(cross(t, 1, impair.Conditions{Loss: 0.3})), 0.03)
	require.InEpsilon(t, 0.7*1.2*count, len(cross(t, 1, impair.Conditions{Loss: 0.3, Repeat: 0.2})), 0.03)

	arrivals := cross(t, 1, impair.Conditions{Reorder: 0.25})
	require.False(t, inOrder(arrivals))
	onTime := slices.DeleteFunc(arrivals, func(a arrival) bool { return a.took == impair.HoldBack })
	require.InEpsilon(t, 0.75*count, len(onTime), 0.03)
	require.True(t, inOrder(onTime))
}

func TestJitterIsSpreadEvenly(t *testing.T) {
	var quarters [4]int
	for _, a := range cross(t, 1, impair.Conditions{Delay: 10 * ms, Jitter: 40*ms - 1}) {
		quarters[(a.took-10*ms)/(10*ms)]++
	}
	for _, n := range quarters {
		require.InEpsilon(t, count/4, n, 0.1)
	}
}

func TestAnyConditionsGiveBoundedDelaysThatTheSeedRepeats(t *testing.T) {
	fuzzer := fuzz.NewWithSeed(1).Funcs(func(d *time.Duration, c fuzz.Continue) { *d = time.Duration(c.Intn(100)) * ms })
	for seed := range uint64(5) {
		var c impair.Conditions
		fuzzer.Fuzz(&c)
		arrivals, copies := cross(t, seed, c), map[node.Time]int{}
		for _, a := range arrivals {
			copies[a.sent]++
			require.True(t, a.took >= c.Delay && a.took <= c.Delay+c.Jitter+impair.HoldBack && copies[a.sent] <= 2, "%+v under %+v", a, c)
		}
		require.Equal(t, arrivals, cross(t, seed, c))
		require.NotEqual(t, arrivals, cross(t, seed+1, c))
	}
}

func TestBadConditionsAreNamedAndChangeNothing(t *testing.T) {
	for want, c := range map[string]impair.Conditions{
		"the delay is -1ms":            {Delay: -ms},
		"the jitter is 1h0m0.001s":     {Jitter: impair.MaxDelay + ms},
		"the chance of loss is 30":     {Loss: 30},
		"the chance of a repeat is -1": {Repeat: -1},
		"chance of reordering is NaN":  {Reorder: impair.Chance(math.NaN())},
	} {
		path := impair.NewPath[int](1)
		require.NoError(t, path.Set(impair.Conditions{Delay: impair.MaxDelay}))
		require.ErrorContains(t, path.Set(c), want)
		path.Send(0, 1)
		require.Equal(t, node.Time(impair.MaxDelay), path.Due())
	}
}

func TestAFullPathLosesTheNewest(t *testing.T) {
	path, last := impair.NewPath[int](1), 0
	for i := range impair.Capacity + 10 {
		path.Send(0, i+1)
	}
	for path.Due() == 0 {
		last, _ = path.Take(0)
	}
	require.Equal(t, impair.Capacity, last)
}
