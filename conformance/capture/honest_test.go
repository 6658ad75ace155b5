package capture_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/conformance/capture/render"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/secret"
)

// eventful plays a room through mishaps in a random order.
func eventful(t testing.TB, seed uint64, random *rand.Rand) *trio {
	var network impair.Conditions
	if seed%2 == 1 {
		network = impair.Conditions{Loss: 0.2, Delay: 20 * time.Millisecond, Jitter: 200 * time.Millisecond, Repeat: 0.1, Reorder: 0.1}
	}
	r := newTrio(t, seed, network)
	mishaps := []func(){
		func() { r.RestartRelay(time.Duration(random.IntN(12)) * sec) },
		func() { r.cutTomas(random.IntN(2) == 0, random.IntN(2) == 0, time.Duration(random.IntN(70))*sec) },
		func() { r.restartTomas(r.tomas.Profile) },
		func() { r.ines.Add(capturetest.Keys, 1) },
		func() { r.mira.Do(func(p *player.Player) error { _ = p.ResetPools(); return nil }) }, // refused while she is out
		func() {
			r.ines.Leave()
			r.Run(sec)
			r.ines.Do(func(p *player.Player) error { return p.Join(r.Secret) })
		},
		func() { r.mira.Do(func(p *player.Player) error { _, _ = p.Remove(r.tomas.Key()); return nil }) },
		r.ines.Move, r.renameTomas,
	}
	for range 8 {
		mishaps[random.IntN(len(mishaps))]()
		r.Run(time.Duration(random.IntN(25_000)) * time.Millisecond)
	}
	return r
}

// spoil begins late, ends early, and misses single frames and whole stretches.
func spoil(packets []capturetest.Packet, random *rand.Rand) (kept []capturetest.Packet) {
	packets = packets[random.IntN(len(packets)/2) : len(packets)-random.IntN(len(packets)/4)]
	missed := []float64{0, 0.05, 0.5, 0.9}[random.IntN(4)]
	for i := 0; i < len(packets); i++ {
		if random.IntN(200) == 0 {
			i += random.IntN(150)
		} else if random.Float64() >= missed {
			kept = append(kept, packets[i])
		}
	}
	return kept
}

func checkShape(t testing.TB, report *capture.Report) {
	for _, room := range report.Rooms {
		for _, p := range room.Players {
			for _, loss := range []capture.Loss{p.Pings, p.Messages, p.Copies} {
				require.True(t, 0 <= loss.Missing && loss.Missing <= loss.Due, "%+v", p)
			}
		}
		for _, d := range room.Disconnects {
			require.NotEmpty(t, d.Cause)
			require.Contains(t, labels(room), d.Player)
		}
	}
	require.NoError(t, render.Text(io.Discard, report))
	require.NoError(t, render.JSON(io.Discard, report))
}

func TestHonestTrafficIsNeverAccused(t *testing.T) {
	seeds := []uint64{27, 340, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9} // 27: a removal raises a claim after a lost room; 340: a removed player restarts
	if testing.Short() {
		seeds = seeds[:2]
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			r := eventful(t, seed, random)
			for _, place := range []string{"relay", "Mira", "Tomas", "Ines"} {
				for try := range 12 {
					packets, s := r.Seen[place], secret.Secret{}
					if try > 1 {
						packets = spoil(packets, random)
					}
					if try%4 == 0 {
						s = r.Secret
					}
					report, _ := readFile(t, capturetest.Ethernet.File(packets), s) // nothing may be left
					require.Empty(t, broken(report), "at %s, try %d", place, try)
					checkShape(t, report)
				}
			}
		})
	}
}

func TestACaptureOnTwoInterfacesAccusesNobody(t *testing.T) {
	r := eventful(t, 2, rand.New(rand.NewPCG(2, 0)))
	var twice []capturetest.Packet
	for _, p := range r.Seen["relay"] {
		twice = append(twice, p, p)
	}
	report := read(t, twice, r.Secret)
	require.Empty(t, report.Findings)
	require.Equal(t, labels(onlyRoom(t, read(t, r.Seen["relay"], r.Secret))), labels(onlyRoom(t, report)))
}

// FuzzRead changes a real room's traffic: each four bytes of the script pick a packet and damage, move or repeat it.
// Tags are put right again, or no change would get past them.
func FuzzRead(f *testing.F) {
	r := newTrio(f, 1, impair.Conditions{})
	r.removeTomas()
	r.RestartRelay(sec)
	r.Run(25 * sec)
	random := rand.NewChaCha8([32]byte{})
	for range 40 {
		script := make([]byte, 2000)
		_, _ = random.Read(script) // never fails
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		packets := slices.Clone(r.Seen["relay"])
		for step := range slices.Chunk(script[:len(script)/4*4], 4) {
			p := &packets[(int(step[0])<<8|int(step[1]))%len(packets)]
			switch other := packets[int(step[3])%len(packets)]; step[2] % 8 {
			case 0:
				p.Payload = other.Payload
			case 1:
				p.From, p.To = other.From, other.To
			case 2:
				p.Bounced = true
			default:
				p.Payload = slices.Clone(p.Payload)
				p.Payload[int(step[2]/4)%len(p.Payload)] = step[3] % 20
				p.Payload = retag(r.Secret, p.Payload)
			}
		}
		for _, s := range []secret.Secret{{}, r.Secret} {
			report, _ := readFile(t, capturetest.Ethernet.File(packets), s)
			checkShape(t, report)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	r := newTrio(b, 1, impair.Conditions{})
	for range 300 {
		r.tomas.Add(capturetest.Keys, 1)
		r.Run(5 * sec)
		r.ines.Add(capturetest.Keys, -1)
		r.Run(5 * sec)
	}
	file := capturetest.Ethernet.File(r.Seen["relay"])
	for name, s := range map[string]secret.Secret{"without the secret": {}, "with the secret": r.Secret} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				_, err := readFile(b, file, s)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*len(r.Seen["relay"]))/b.Elapsed().Seconds(), "datagrams/s")
		})
	}
}
