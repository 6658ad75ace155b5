package game

import (
	"errors"
	"fmt"
	"maps"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
)

const (
	// SaveDelay is how long a change waits for others, before all are written together.
	SaveDelay = 250 * time.Millisecond
	saveRetry = 3 * time.Second
)

// save is the one that is played, or was played last.
type save struct {
	values     profile.Values
	state      player.PlayState
	neverSaved bool // so it is not the profile's, and only SaveNow writes it
	changed    bool // since it was written
	due        node.Time
	fault      error // of the last write
}

// State returns whether a save is being played.
func (g *Game) State() player.PlayState { return g.save.state }

// Value returns what a flag or a counter is in the save.
func (g *Game) Value(hash message.Hash) int32 { return g.save.values[hash] }

// Values returns all flags and counters of the save that are not 0.
func (g *Game) Values() profile.Values { return maps.Clone(g.save.values) }

// Set changes a flag or a counter, as playing does. No limit applies, and an on/off flag is on for all but 0.
func (g *Game) Set(hash message.Hash, value int32) error {
	defer g.touch()
	row, known := g.config.Table.Row(hash)
	switch {
	case !known:
		return fmt.Errorf("%s is %w", hash, progress.ErrUndeclared)
	case g.save.state == player.AtTitle:
		return player.ErrNoSave
	}
	g.change(row, value)
	return nil
}

func (g *Game) change(row Row, value int32) {
	if !row.IsCount && value != 0 {
		value = 1
	}
	spent := row.Category.HasCounters() && value < g.save.values[row.Hash]
	if g.put(row.Hash, value); spent {
		// Saved before the room hears of it: after a kill, the old count would be claimed again.
		g.save.due = g.now
		g.saveIfDue()
	}
	if g.player != nil && !row.Unshared {
		_ = g.player.Set(row.Hash, value) // the row is declared, and a save is loaded
	}
}

func (g *Game) put(hash message.Hash, value int32) {
	s := &g.save
	s.changed = s.changed || s.values[hash] != value
	if s.values[hash] = value; value == 0 {
		delete(s.values, hash)
	}
	g.tellCapacities(func(holder message.Hash) bool { return holder == hash })
}

func (g *Game) tellCapacities(changed func(holder message.Hash) bool) {
	for _, counter := range g.config.Table.limited {
		if g.player != nil && changed(counter.Capacity) {
			_ = g.player.SetCapacity(counter.Hash, g.save.values[counter.Capacity]) // the table has checked it
		}
	}
}

// SaveNow writes the save into the profile. The game does that by itself soon after each change, once it has saved.
func (g *Game) SaveNow() error {
	if g.save.values == nil {
		return player.ErrNoSave
	}
	err := g.config.Profile.Save(g.save.values)
	if g.save.fault = err; err == nil {
		g.save.neverSaved, g.save.changed, g.save.due = false, false, node.Never
	}
	return err
}

func (g *Game) flush() error {
	if g.save.neverSaved || !g.save.changed {
		return nil
	}
	return g.SaveNow()
}

func (g *Game) saveIfDue() {
	if g.now < g.save.due {
		return
	}
	if err := g.flush(); err != nil {
		g.save.due = g.now.Add(saveRetry)
		g.log.seldom("not saved", "save: %v", err)
	}
}

func (g *Game) planSave() {
	if s := &g.save; s.changed && !s.neverSaved && s.due == node.Never {
		s.due = g.now.Add(SaveDelay)
	}
}

// copySave copies all that was played up to now. Rule play.never-saved.
func (g *Game) copySave(kind profile.CopyKind) (string, error) {
	if g.save.neverSaved {
		return "", profile.ErrNeverSaved
	}
	if err := g.flush(); err != nil {
		return "", err
	}
	return g.config.Profile.Copy(kind)
}

// Pause stops the game until Resume. Rule play.paused.
func (g *Game) Pause() {
	if g.save.state == player.Playing {
		g.gate(player.Paused, (*player.Player).Pause)
	}
}

// Resume goes on after a Pause.
func (g *Game) Resume() {
	if g.save.state == player.Paused {
		g.gate(player.Playing, (*player.Player).Resume)
	}
}

func (g *Game) gate(state player.PlayState, tell func(*player.Player)) {
	defer g.touch()
	if g.save.state = state; g.player != nil {
		tell(g.player)
		g.log.gate(state, g.frames.played)
	}
}

// Title goes back to the title screen, until a save is loaded. Rule play.title.
func (g *Game) Title() { g.unload(titleCameBack) }

// BeginLoad starts a load that lasts until one of the Load methods ends it.
func (g *Game) BeginLoad() { g.unload(saveIsLoading) }

func (g *Game) unload(why interruption) {
	defer g.touch()
	if g.save.state != player.AtTitle && g.player != nil {
		g.player.Unload()
		g.log.notPlaying(why)
	}
	g.save.state = player.AtTitle
}

// Load plays the profile's save, with all that was played so far. If there is none, it plays a new game.
func (g *Game) Load() error {
	if err := g.flush(); err != nil {
		return err
	}
	values, err := g.config.Profile.Load()
	neverSaved := errors.Is(err, profile.ErrNeverSaved)
	if err != nil && !neverSaved {
		return err
	}
	g.play(values, neverSaved)
	return nil
}

// LoadOther plays another save. A profile has room for one, so it replaces the profile's. Rule play.other-save.
func (g *Game) LoadOther(values profile.Values) error {
	if err := g.config.Profile.Save(values); err != nil {
		return err
	}
	g.play(values, false)
	return nil
}

// LoadUnsaved plays a game that has never been saved. The profile's save stays as it is until SaveNow replaces it.
func (g *Game) LoadUnsaved(values profile.Values) error {
	if err := g.flush(); err != nil {
		return err
	}
	g.play(values, true)
	return nil
}

// play keeps values that are not in the table, so that a start with the wrong table loses none.
func (g *Game) play(values profile.Values, neverSaved bool) {
	g.unload(otherSaveLoaded)
	g.save = save{values: make(profile.Values, len(values)), state: player.Playing, neverSaved: neverSaved, due: node.Never}
	for hash, value := range values {
		if value != 0 {
			g.save.values[hash] = value
		}
	}
	g.frames.restart()
	if g.player != nil {
		g.tellCapacities(func(message.Hash) bool { return true })
		g.player.Load(g.save.values)
		g.log.playing(g.config.Table)
	}
}
