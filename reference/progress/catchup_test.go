package progress

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/store"
)

// catchUp has a joiner with an empty save meet one other player, 24 ms away. It returns the simulated time from the
// roster to the last flag, and the bytes sent to the joiner.
func catchUp(t testing.TB, seed uint64, table *store.Table, all Save, loss impair.Chance) (time.Duration, int) {
	w := newWorld(seed, table)
	require.NoError(t, w.path.Set(impair.Conditions{Delay: 24 * time.Millisecond, Loss: loss}))
	mira, tomas := w.add("Mira", all, nil), w.add("Tomas", nil, nil)
	mira.config.AcceptAlways, tomas.config.AcceptAlways = true, true
	mira.enter(firstRoom, true)
	w.run(5 * time.Second)
	began, before := w.now, mira.sent
	tomas.enter(firstRoom, false)
	for len(tomas.save) < len(all) {
		require.Less(t, w.now.Sub(began), time.Minute)
		w.run(8 * time.Millisecond)
	}
	return w.now.Sub(began), mira.sent - before
}

// catchUps returns the results of 21 runs, each in rising order.
func catchUps(t testing.TB, flags int, loss impair.Chance) (times []time.Duration, sizes []int) {
	table, all := tableOf(t, flags)
	for seed := range uint64(21) {
		took, sent := catchUp(t, seed, table, all, loss)
		times, sizes = append(times, took), append(sizes, sent)
	}
	slices.Sort(times)
	slices.Sort(sizes)
	return times, sizes
}

// BenchmarkCatchUp reports simulated time, which is the same on every machine.
func BenchmarkCatchUp(b *testing.B) {
	for _, c := range []struct {
		name  string
		flags int
		loss  impair.Chance
	}{{"2000", 2000, 0}, {"2000-lossy", 2000, 0.3}, {"12000", 12000, 0}, {"12000-lossy", 12000, 0.3}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				times, sizes := catchUps(b, c.flags, c.loss)
				b.ReportMetric(times[0].Seconds(), "least-s")
				b.ReportMetric(times[10].Seconds(), "median-s")
				b.ReportMetric(times[20].Seconds(), "most-s")
				b.ReportMetric(float64(sizes[10])/1000, "median-KB")
			}
		})
	}
}

func TestAJoinerCatchesUpOn12000FlagsUnderLoss(t *testing.T) {
	if testing.Short() {
		t.Skip("signs 5000 messages")
	}
	times, _ := catchUps(t, 12000, 0.3)
	assert.Less(t, times[10], 8*time.Second)
}

func TestOnlyALostMessageOfASectionIsSentAgain(t *testing.T) {
	var entries []message.Entry
	for hash := range message.Hash(250) {
		entries = append(entries, message.Flag{Hash: hash, Value: 1})
	}
	first, second, third := entries[:106], entries[106:212], entries[212:]
	assert.Equal(t, second, lacking(entries, sumOf(first)+sumOf(third)))
	assert.Equal(t, third, lacking(entries, sumOf(first)+sumOf(second)))
	assert.Equal(t, entries, lacking(entries, sumOf(first)))
	assert.Equal(t, entries, lacking(entries, sumOf(entries[1:])))
	assert.Equal(t, entries, lacking(entries, 0))
}
