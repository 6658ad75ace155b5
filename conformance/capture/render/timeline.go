package render

import (
	"fmt"
	"math"
	"strings"

	"example.com/coopspec/conformance/capture"
)

// percent is a place on the time axis.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f", float64(p)) }

// timeline is a room's players and pools over the time in which it had any.
type timeline struct {
	Ticks []tick
	Lanes []lane
	Plots []plot

	from, until capture.Seconds
}

type tick struct {
	At    percent
	Label string
}

type lane struct {
	Label       string
	Stays, Away []bar
	Ends        []end
}

type bar struct{ At, Width percent }

type end struct {
	At percent
	capture.Disconnect
}

// plot is a pool's value, as an SVG path in a box of 100 by 100.
type plot struct {
	*capture.Pool
	Low, High int64
	Path      string
	Twice     []percent
}

func timelineOf(room *capture.Room, captureEnd capture.Seconds) timeline {
	t := timeline{from: captureEnd}
	until := func(s *capture.Stay) capture.Seconds {
		if s.Until.Seen() {
			return s.Until.Seconds
		}
		return captureEnd
	}
	for _, p := range room.Players {
		t.from, t.until = min(t.from, p.Stays[0].From.Seconds), max(t.until, until(p.Stays[len(p.Stays)-1]))
	}
	t.until = max(t.until, t.from+1)
	t.addTicks()

	ends := map[string][]end{}
	for _, d := range room.Disconnects {
		ends[d.Player] = append(ends[d.Player], end{t.place(d.Seconds), d})
	}
	for _, p := range room.Players {
		l := lane{Label: p.Label, Ends: ends[p.Label]}
		for _, s := range p.Stays {
			l.Stays = append(l.Stays, t.bar(s.From.Seconds, until(s)))
			for _, away := range s.Away {
				l.Away = append(l.Away, t.bar(away.From, away.Until))
			}
		}
		t.Lanes = append(t.Lanes, l)
	}
	if room.Sealed != nil {
		for _, p := range usedPools(room.Sealed) {
			t.Plots = append(t.Plots, t.plot(p))
		}
	}
	return t
}

func (t timeline) place(s capture.Seconds) percent {
	return percent(100 * min(1, (s-t.from)/(t.until-t.from)))
}

func (t timeline) bar(from, until capture.Seconds) bar {
	return bar{t.place(from), t.place(until) - t.place(from)}
}

// addTicks marks round times: at most eight, so that their labels fit a phone.
func (t *timeline) addTicks() {
	rough := float64(t.until-t.from) / 7
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	for n := math.Ceil(float64(t.from)/step - 0.01); n*step < float64(t.until)-step/4; n++ {
		t.Ticks = append(t.Ticks, tick{max(0, t.place(capture.Seconds(n*step))), fmt.Sprintf("%.7g s", math.Abs(n*step))})
	}
}

func (t timeline) plot(pool *capture.Pool) plot {
	p := plot{Pool: pool, High: 1}
	for _, step := range pool.Steps {
		p.Low, p.High = min(p.Low, step.Value), max(p.High, step.Value)
	}
	var path strings.Builder
	for i, step := range pool.Steps {
		x, y := t.place(step.Seconds), percent(100*float64(p.High-step.Value)/float64(p.High-p.Low))
		if i == 0 {
			fmt.Fprintf(&path, "M%v %v", x, y)
		} else {
			fmt.Fprintf(&path, "H%vV%v", x, y)
		}
		if step.Twice > 0 {
			p.Twice = append(p.Twice, x)
		}
	}
	p.Path = path.String() + "H100"
	return p
}
