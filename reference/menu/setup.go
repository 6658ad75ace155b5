package menu

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

// ErrNotKept is the fault of a change that counts, but could not be written.
var ErrNotKept = errors.New("the change lasts only until you quit")

// Setup is the settings that have a row.
type Setup struct {
	PlayerName string
	Unnamed    bool           // so the game chose that name
	Relay      string         // empty for none
	Forced     []settings.Key // by the environment
}

// SetupOf returns what the tab shows of a game's settings.
func SetupOf(s settings.Settings, environment map[string]string, defaultName string) Setup {
	setup := Setup{PlayerName: cmp.Or(s.Name, defaultName), Unnamed: s.Name == ""}
	if s.Server != (settings.Server{}) {
		setup.Relay = short(s.Server.String())
	}
	keys := []settings.Key{settings.KeyName, settings.KeyServer}
	for category := range message.Categories {
		keys = append(keys, settings.RuleKey(category))
	}
	for _, key := range keys {
		if _, set := environment[key.Variable()]; set {
			setup.Forced = append(setup.Forced, key)
		}
	}
	return setup
}

// short leaves out the default port.
func short(relay string) string { return strings.TrimSuffix(relay, fmt.Sprint(":", wire.DefaultPort)) }

// Apply puts what [Game.Change] is given into the settings. With an error it changes nothing.
func Apply(s *settings.Settings, key settings.Key, text string) (err error) {
	next := *s
	switch category, isRule := message.CategoryNamed(strings.TrimPrefix(string(key), "coop_")); {
	case isRule:
		next.Rules[category], err = settings.ParseMode(category, text)
	case key == settings.KeyName:
		next.Name, err = settings.ParseName(text)
	case key == settings.KeyServer && text == "":
		next.Server = settings.Server{}
	case key == settings.KeyServer:
		next.Server, err = settings.ParseServer(text)
	default:
		err = fmt.Errorf("the menu has no row for %s", key)
	}
	if err == nil {
		*s = next
	}
	return err
}
