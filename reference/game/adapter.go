package game

import (
	"errors"
	"fmt"
	"strconv"
	"testing/iotest"

	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
)

// With returns the configuration with the settings of an adapter's start command.
func (c Config) With(settings adapter.Settings) Config {
	c.adapted = true
	if c.Environment = settings.Variables(); settings.NoRandom {
		c.Random = iotest.ErrReader(errors.New("no random source"))
	}
	return c
}

// Do carries out an adapter's command other than the start.
func (g *Game) Do(c adapter.Command) adapter.Reply {
	reply := adapter.Reply{OK: true}
	if err := g.do(c, &reply); err != nil {
		return adapter.Reply{Error: err.Error()}
	}
	return reply
}

func (g *Game) do(c adapter.Command, reply *adapter.Reply) (err error) {
	hash := message.Hash(c.Hash)
	switch c.Do {
	case adapter.Create:
		return parsed(c.Secret, secret.Parse, g.Create)
	case adapter.Join:
		return parsed(c.Secret, secret.Parse, g.Join)
	case adapter.Leave:
		g.Leave()
	case adapter.Rename:
		return g.Rename(c.Name)
	case adapter.SetRule:
		return parsed(g.View().Settings, c.Rules.Over, g.SetRules)
	case adapter.Offer:
		reply.Offer = g.shown()
	case adapter.Accept:
		return parsed(c.Number, parseOfferNumber, g.Accept)
	case adapter.Remove:
		return parsed(c.Key, message.ParseFingerprint, g.Remove)
	case adapter.Reset:
		return g.Reset()
	case adapter.Report:
		reply.Value = new(g.Value(hash))
	case adapter.Set:
		return g.Set(hash, c.Value)
	case adapter.Spend:
		return g.Set(hash, g.Value(hash)-c.Value)
	case adapter.Pause:
		g.Pause()
	case adapter.Resume:
		g.Resume()
	case adapter.Title:
		g.Title()
	case adapter.Loading:
		g.BeginLoad()
	case adapter.Load:
		return g.loadWhich(c)
	case adapter.Save:
		return g.SaveNow()
	case adapter.Menu:
		reply.Menu, err = g.useMenu(c)
		return err
	case adapter.Exit:
		return g.Exit()
	default:
		return fmt.Errorf("%q is no command of a running game", c.Do)
	}
	return nil
}

func parsed[Text, Value any](text Text, parse func(Text) (Value, error), use func(Value) error) error {
	value, err := parse(text)
	if err != nil {
		return err
	}
	return use(value)
}

func parseOfferNumber(text string) (progress.OfferNumber, error) {
	number, err := strconv.ParseUint(text, 16, 32)
	return progress.OfferNumber(number), err
}

func (g *Game) loadWhich(c adapter.Command) error {
	values := profile.Values{}
	if c.Value != 0 {
		values[message.Hash(c.Hash)] = c.Value
	}
	switch c.Save {
	case adapter.Same:
		return g.Load()
	case adapter.Other:
		return g.LoadOther(values)
	case adapter.Unsaved:
		return g.LoadUnsaved(values)
	}
	return fmt.Errorf("%q is not %q, %q or %q", c.Save, adapter.Same, adapter.Other, adapter.Unsaved)
}

func (g *Game) shown() *adapter.Shown {
	offer := g.View().Offer
	if offer.State == progress.NoOffer || g.player == nil {
		return &adapter.Shown{State: adapter.NoOffer}
	}
	shown := &adapter.Shown{
		State: adapter.OfferState(offer.State), Number: offer.Number.String(), Rules: adapter.RulesOf(offer.Rules),
		Signer: offer.Signer.String(), Took: map[string]int64{},
	}
	for _, m := range offer.Members {
		member := adapter.Member{Name: m.Name}
		if m.Key != 0 {
			member.Key = m.Key.String()
		}
		shown.Members = append(shown.Members, member)
	}
	for _, taking := range g.player.Takings() {
		shown.Took[taking.Key.String()] = int64(taking.Took[message.Keys])
	}
	return shown
}
