package game

import (
	"errors"
	"path/filepath"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/settings"
)

// interruption says why a save is no longer played.
type interruption string

const (
	titleCameBack   interruption = "the title screen came back"
	saveIsLoading   interruption = "a save is loading"
	otherSaveLoaded interruption = "another save was loaded"
)

func (j *journal) wrongGame(known, this message.GameVersion) {
	j.sync("progress sync knows game %s only; this is %d", dotted(known), this)
}

func (j *journal) playing(table *Table) {
	var n [message.Categories]int
	for _, row := range table.rows {
		if !row.Unshared {
			n[row.Category]++
		}
	}
	j.hasCopy = false
	j.sync("playing a save: %d progress flags, %d items, %d songs, %d quest items, %d key counters, rupees, %d ammunition counters; "+
		"the room's rules say which are shared", n[message.Progress], n[message.Items], n[message.Songs], n[message.Quest], n[message.Keys], n[message.Ammo])
}

func (j *journal) notPlaying(why interruption) {
	j.sync("%s; nothing is read or written until a save is played", why)
}

func (j *journal) gate(state player.PlayState, played settings.Frame) {
	word := "running"
	if state == player.Paused {
		word = "paused"
	}
	j.trace("sync: game %s (play clock at frame %d)", word, played)
}

func (j *journal) testSet(set settings.TestSet, known, isCount bool) {
	switch {
	case !known:
		j.coop("test: no Bool or Int flag %v", set.Hash)
	case isCount:
		j.coop("test: set Int %v = %d at frame %d", set.Hash, set.Value, set.Frame)
	default:
		j.coop("test: set Bool %v = %d at frame %d", set.Hash, set.Value, set.Frame)
	}
}

func (j *journal) copied(e player.Copied) {
	j.hasCopy = true
	if e.Kind == profile.FirstCopy {
		j.sync("the save as it was before this room is in %s (docs/coop.md: going back); it is kept until you delete it", e.Place)
	} else {
		j.sync("the save as it was before this room was accepted again is in %s (docs/coop.md: going back)", e.Place)
	}
}

func (j *journal) copyFailed(err error) {
	if errors.Is(err, profile.ErrNeverSaved) {
		j.sync("the game has not saved yet, so there is nothing to copy; nothing is applied until it has")
	} else {
		j.sync("the save could not be copied; nothing is applied until the next acceptance (%v)", err)
	}
}

func (j *journal) keyKept(e player.KeyKept) {
	j.sync("the key this game signs the room's rules with is kept in %s (with the room's secret it makes anyone the maker: give it to nobody)",
		filepath.Dir(e.Place))
}

func (j *journal) keyFailed(e player.KeyFailed) {
	switch folder, name := filepath.Dir(e.Place), filepath.Base(e.Place); {
	case e.Writing:
		j.sync("the room's key could not be kept in %s; after a restart this game is the maker no more (%v)", folder, e.Err)
	case errors.Is(e.Err, profile.ErrDamaged):
		j.sync("the room's key file in %s is damaged (not 32 bytes); %s is left as it is, and this start uses another key", folder, name)
	default:
		j.sync("the room's key file in %s cannot be read; %s is left as it is, and this start uses another key", folder, name)
	}
}
