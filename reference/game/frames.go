package game

import (
	"slices"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/settings"
)

const (
	frameTime      = time.Second / 60
	writesPerFrame = 16
)

// frames counts frames from the clock, so that those in which nothing happens cost nothing.
type frames struct {
	began      node.Time // the present frame
	playing    bool      // when the clock was last read
	played     settings.Frame
	writesLeft int
}

func (f *frames) advance(now node.Time, playing bool) {
	passed := now.Sub(f.began) / frameTime
	if f.playing {
		f.played += settings.Frame(passed)
	}
	if passed > 0 {
		f.began, f.writesLeft = f.began.Add(passed*frameTime), writesPerFrame
	}
	f.playing = playing
}

func (f *frames) restart() { f.played, f.playing = 0, false }

// frameDue returns the next frame with work in it: values that are held back, or an item of coop_test_set.
func (g *Game) frameDue() node.Time {
	due := node.Never
	if g.save.state != player.Playing || g.player == nil {
		return due
	}
	if g.frames.writesLeft == 0 {
		return g.frames.began.Add(frameTime)
	}
	for _, set := range g.settings.TestSets {
		due = min(due, g.frames.began.Add((time.Duration(set.Frame)-time.Duration(g.frames.played))*frameTime))
	}
	return due
}

// runTestSets makes each change of coop_test_set once, as if the player had.
func (g *Game) runTestSets() {
	if g.save.state != player.Playing || g.player == nil {
		return
	}
	g.settings.TestSets = slices.DeleteFunc(g.settings.TestSets, func(set settings.TestSet) bool {
		if set.Frame > g.frames.played {
			return false
		}
		row, known := g.config.Table.Row(set.Hash)
		if known {
			g.change(row, set.Value)
		}
		g.log.testSet(set, known, row.IsCount)
		return true
	})
}
