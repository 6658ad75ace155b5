package game

import (
	"cmp"
	"fmt"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
)

// Tab returns the game's Co-op tab.
func (g *Game) Tab() *menu.Tab { return g.tab }

// Facts implements [menu.Game].
func (g *Game) Facts() menu.Facts {
	f := menu.Facts{View: g.View(), Setup: menu.SetupOf(g.settings, g.config.Environment, g.defaultName)}
	if f.SaveFault = g.save.fault; g.config.adapted {
		f.Forced = nil
	}
	if g.player != nil {
		f.Pools, f.Takings = g.player.Pools(), g.player.Takings()
	}
	return f
}

// Kick asks the relay to drop a member who has no key to remove.
func (g *Game) Kick(seat message.Seat) error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	return g.player.Kick(seat)
}

// Change changes the name, the relay or a rule, and keeps it in the settings file. Another relay ends the session.
func (g *Game) Change(key settings.Key, text string) error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	before := g.settings
	if err := menu.Apply(&g.settings, key, text); err != nil {
		return err
	}
	switch {
	case g.settings.Server != before.Server:
		g.player.SetRelay(g.relay())
	case key == settings.KeyName:
		g.player.Rename(cmp.Or(g.settings.Name, g.defaultName))
	case key != settings.KeyServer:
		_ = g.SetRules(g.settings.Rules) // there is a player
	}
	if err := g.config.Profile.KeepSetting(key, text); err != nil {
		return fmt.Errorf("%w: %w", menu.ErrNotKept, err)
	}
	return nil
}
