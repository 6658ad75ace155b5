package player

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
)

// ErrNoSave is the fault of a change while no save is played.
var ErrNoSave = errors.New("no save is being played: call Load first")

// PlayState says whether a save is being played. Nothing is read or written unless it is.
type PlayState uint8

// The states of play.
const (
	AtTitle PlayState = iota // or loading
	Paused
	Playing
)

func (s PlayState) String() string { return [...]string{"at the title screen", "paused", "playing"}[s] }

type play struct {
	state  PlayState
	loaded bool           // any save, in this start
	unread profile.Values // changed during a pause
}

// Load starts the play of a save. Values that the game has not declared are ignored. Every save after the first is a
// new offer, even the same one again. Rule play.other-save.
func (p *Player) Load(save profile.Values) {
	defer p.reschedule()
	values := make(progress.Save, len(save))
	for hash, value := range save {
		values[hash] = valueOf(value)
	}
	if p.play.loaded {
		p.copies.forget()
	}
	p.play.state, p.play.loaded, p.play.unread = Playing, true, profile.Values{}
	p.engine.Load(p.table, values)
}

func valueOf(value int32) message.Value { return message.Value(max(value, 0)) }

// Pause stops reading and writing until Resume. The room goes on, and what it brings waits. Rule play.paused.
func (p *Player) Pause() {
	if p.play.state == Playing {
		p.play.state = Paused
	}
}

// Resume goes on with the save after a Pause.
func (p *Player) Resume() {
	defer p.reschedule()
	if p.play.state != Paused {
		return
	}
	p.play.state = Playing
	for _, hash := range slices.Sorted(maps.Keys(p.play.unread)) {
		_ = p.Set(hash, p.play.unread[hash]) // it was checked when it was set
	}
	clear(p.play.unread)
	p.engine.JoinPools()
}

// Unload ends the play of the save, until the next Load. Rule play.title.
func (p *Player) Unload() { p.play.state = AtTitle }

// Set says what a flag or a counter now is in the save. Call it for each change that the game makes; calling it for a
// value that has not changed, or that came as a [Write], does no harm. A negative value counts as 0.
func (p *Player) Set(hash message.Hash, value int32) error {
	defer p.reschedule()
	switch _, declared := p.table.Row(hash); {
	case !declared:
		return fmt.Errorf("%s is %w", hash, progress.ErrUndeclared)
	case p.play.state == AtTitle:
		return ErrNoSave
	case p.play.state == Paused:
		p.play.unread[hash] = value
		return nil
	}
	return p.engine.Set(hash, valueOf(value))
}

// SetCapacity says how much of a counter the player can carry, such as the size of a wallet. A pool that holds more
// shows that much, and loses nothing. 0 or less is no capacity, as at first. It outlasts a Load.
func (p *Player) SetCapacity(counter message.Hash, capacity int32) error {
	if row, declared := p.table.Row(counter); !declared || !row.Category.HasCounters() {
		return fmt.Errorf("%s is no counter of this game: only keys, rupees and ammo have a capacity", counter)
	}
	p.engine.SetCapacity(counter, valueOf(capacity))
	return nil
}

// Rule play.applied. Rule copy.first.
func (p *Player) nextWrite() (Event, bool) {
	if p.play.state != Playing || p.copies.state != CopyMade {
		return nil, false
	}
	w, ok := p.engine.NextWrite()
	return Write{w.Category, w.Hash, int32(w.Value)}, ok
}
