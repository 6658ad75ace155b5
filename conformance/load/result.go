package load

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const longHoldUp = 100 * time.Millisecond

// Tally counts what the players sent and got while they were measured.
type Tally struct {
	Sent                int // DATAs
	Expected, Delivered int // their copies
	Received            int // datagrams of any type
	Flooded, Changes    int
	Rejoins, Rejoined   int // asked for, and admitted under the same number
	SlowestRejoin       time.Duration
	HeldUp              time.Duration // the longest that a turn of theirs was late
}

// Result is what a run measured. Memory is in bytes.
type Result struct {
	Plan Plan
	Tally
	Took     time.Duration
	Latency  Latency
	CPU      time.Duration // of the relay
	Peak     uint64
	Resident []uint64 // after each tenth of the run
	OwnDrops uint64   // by the tester's socket
}

// Write prints the result, one figure or group of them a line.
func (r Result) Write(w io.Writer) {
	line := func(name, format string, values ...any) {
		fmt.Fprintf(w, "%-11s %s\n", name, fmt.Sprintf(format, values...))
	}
	perSecond := func(count int) float64 { return float64(count) / r.Took.Seconds() }

	line("load", "%d rooms of %d, %d bytes, %v", r.Plan.Rooms, r.Plan.Members, r.Plan.Bytes, r.Plan.Length)
	line("throughput", "%.0f datagrams a second in, %.0f copies a second out", perSecond(r.Sent), perSecond(r.Delivered))
	if r.Expected > 0 {
		// Rounded down, so that 100 means all.
		line("delivered", "%.3f %% (%d of %d copies)", float64(int64(r.Delivered)*100_000/int64(r.Expected))/1000, r.Delivered, r.Expected)
	}
	if l := r.Latency; r.Delivered > 0 {
		line("latency", "p50 %s, p90 %s, p99 %s, p99.9 %s, longest %s", ms(l.P50), ms(l.P90), ms(l.P99), ms(l.P999), ms(l.Longest))
	}
	if micros := r.CPU.Seconds() * 1e6; r.Delivered > 0 && r.CPU > 0 {
		line("relay CPU", "%.2f µs a copy, %.2f µs a datagram sent, %.1f %% of a core",
			micros/float64(r.Delivered), micros/float64(r.Received), 100*r.CPU.Seconds()/r.Took.Seconds())
	}
	if r.Peak > 0 {
		var sizes []string
		for _, size := range r.Resident {
			sizes = append(sizes, mb(size))
		}
		line("memory", "peak %s MB; after each tenth %s", mb(r.Peak), strings.Join(sizes, " "))
	}
	if r.Plan.Flood != NoFlood {
		line("flood", "%s, %.0f datagrams a second", r.Plan.Flood, perSecond(r.Flooded))
	}
	if r.Plan.Churn > 0 {
		line("churn", "%d changes", r.Changes)
	}
	if r.Rejoins > 0 {
		line("rejoins", "%d of %d, the slowest in %s", r.Rejoined, r.Rejoins, ms(r.SlowestRejoin))
	}
	if r.HeldUp > longHoldUp {
		line("warning", "conform itself was held up for %s, so the figures tell of a busy machine too", ms(r.HeldUp))
	}
	if r.OwnDrops > 0 {
		line("warning", "conform's own socket dropped %d datagrams, which count as lost; lower --rate, or raise net.core.rmem_max", r.OwnDrops)
	}
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
func mb(bytes uint64) string    { return fmt.Sprintf("%.1f", float64(bytes)/1e6) }
