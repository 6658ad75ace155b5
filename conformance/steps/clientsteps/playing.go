package clientsteps

import (
	"fmt"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// planned is a change that the player is going to make. A game that takes no commands is told of it at its start.
type planned = adapter.Change

// plannedTime is how long the steps before such a change may take.
func (w *world) plannedTime() time.Duration { return 5*time.Second + 20*w.RoundTrip() }

// plannedFrame comes a second after that, in a game of up to 60 frames a second.
func (w *world) plannedFrame() int { return int(60 * (w.plannedTime() + time.Second).Seconds()) }

var acts = map[string]adapter.Command{
	"has paused":                   {Do: adapter.Pause},
	"resumes":                      {Do: adapter.Resume},
	"saves":                        {Do: adapter.Save},
	"leaves the room":              {Do: adapter.Leave},
	"has gone to the title screen": {Do: adapter.Title},
	"has begun to load a save":     {Do: adapter.Loading},
	"loads another save":           {Do: adapter.Load, Save: adapter.Other},
	"has begun a new game, and has never saved": {Do: adapter.Load, Save: adapter.Unsaved},
}

func (w *world) definePlaying(sc *godog.ScenarioContext) {
	steps.Define(sc, `the player `+oneOf(acts), func(act string) error { return w.act(acts[act]) })
	steps.Define(sc, `the player leaves the room, and joins it again`, func() error {
		leave := func() error { return w.act(adapter.Command{Do: adapter.Leave}) }
		join := func() error { return w.act(adapter.Command{Do: adapter.Join, Secret: w.settings.Secret}) }
		asks := func() error {
			_, err := w.asksForPlace()
			return err
		}
		return inTurn(leave, join, asks, w.Enter, w.AwaitDigest, func() error { return w.Introduce(w.Members...) })
	})
	steps.Define(sc, `the player changes her name to `+quoted, func(name string) error {
		return w.Do(adapter.Command{Do: adapter.Rename, Name: name})
	})
	steps.Define(sc, `the player sets the rules `+quoted, func(rules string) error {
		modes, err := parseRules(rules)
		if err != nil {
			return err
		}
		return w.Do(adapter.Command{Do: adapter.SetRule, Rules: adapter.RulesOf(modes)})
	})
	steps.Define(sc, `the player (?:sets|has set) `+aFlag, w.withFlag(func() error { return w.set(w.flag.Hash, int32(w.flag.Value)) }))

	steps.Define(sc, `the player is going to get `+aFlag, w.withFlag(func() error {
		w.plan(planned{Hash: w.flag.Hash, Value: int32(w.flag.Value), Frame: w.plannedFrame()})
		return nil
	}))
	steps.Define(sc, `the player (?:gets|has got) it`, func() error {
		frame := w.planned[len(w.planned)-1].Frame
		if !w.Driver.Can(adapter.Set) && w.Now().Sub(w.Game.PlayingSince) > seconds(frame)/60-time.Second {
			return catalog.Undecided("the scene took too long to set for a change that the game was told of at its start")
		}
		return w.carryOutPlan(frame, 6*w.plannedTime())
	})
	steps.Define(sc, `the player has got `+aFlag+` before the game is in a room`, w.withFlag(func() error {
		w.plan(planned{Hash: w.flag.Hash, Value: int32(w.flag.Value), Frame: 1})
		defer w.Pass(readTime) // upstream's game counts play as beginning up to a second late
		return inTurn(w.start, func() error { return w.carryOutPlan(1, min(w.StartTime, 2*w.plannedTime())) })
	}))
	steps.Define(sc, `the game sends it to everyone, and again after `+number+` and `+number+` ms`, w.pushes)

	steps.Define(sc, `the save gets it`, func() error { return w.saveShows(w.flag.Hash, int32(w.flag.Value)) })
	steps.Define(sc, `the save gets it, at the latest when `+name+` sends it again`, func(name string) error {
		_, _ = w.poll(actTime, func() (bool, error) { // the last look gives the verdict
			value, err := w.saved(w.flag.Hash)
			if value != int32(w.flag.Value) {
				w.member(name).Push(w.flag)
			}
			return value == int32(w.flag.Value), err
		})
		return w.saveShows(w.flag.Hash, int32(w.flag.Value))
	})
	steps.Define(sc, `the save does not get it`, func() error {
		w.Pass(seconds(1))
		value, err := w.saved(w.flag.Hash)
		if err == nil && value == int32(w.flag.Value) {
			return wrong("the save to lack "+trace.Entry(w.flag), "a report that it has it")
		}
		return err
	})
	steps.Define(sc, `the save keeps `+aFlag, w.withFlag(func() error {
		w.Pass(seconds(1))
		return w.saveShows(w.flag.Hash, int32(w.flag.Value))
	}))
}

// act has the player do something, and lets the game notice.
func (w *world) act(command adapter.Command) error {
	defer w.Pass(frameTime)
	return w.Do(command)
}

func (w *world) set(hash message.Hash, value int32) error {
	return w.act(adapter.Command{Do: adapter.Set, Hash: adapter.Hash(hash), Value: value})
}

func (w *world) plan(changes ...planned) {
	if w.planned = changes; !w.Driver.Can(adapter.Set) {
		w.settings.Scheduled = changes
	}
}

// carryOutPlan makes the change that is planned for a frame, or waits until the game's log tells of it.
func (w *world) carryOutPlan(frame int, limit time.Duration) error {
	for i, change := range w.planned {
		switch {
		case change.Frame != frame:
		case w.Driver.Can(adapter.Set):
			return w.set(change.Hash, change.Value)
		case w.Wait(func() bool { return strings.Count(w.Driver.Log(), "coop: test: set ") > i }, limit):
			w.Pass(frameTime)
			return nil
		}
	}
	return catalog.OutOfReach("needs a game that plays a save at this point, takes NX2NAVI_COOP_TEST_SET and logs that; or use --adapter")
}

func (w *world) pushes(second, third int) error {
	isPush := func(h *scripted.Heard) bool { return h.Destination == wire.Everyone && w.hasFlag(h) }
	w.Pass(seconds(1))
	pushes := w.recent(isPush)
	expected := fmt.Sprintf("SECTIONs to everyone with %s, at 0, %d and %d ms", trace.Entry(w.flag), second, third)
	if len(pushes) < 3 {
		return unsure(expected, "%d of them", len(pushes))
	}
	for i, millis := range []int{second, third} {
		due := time.Duration(millis) * time.Millisecond
		if after := pushes[i+1].At.Sub(pushes[0].At); after < due/2 || after > due+leeway/2 {
			return unsure(expected, "repeat %d after %v", i+1, rounded(after))
		}
	}
	return nil
}

func (w *world) saved(hash message.Hash) (int32, error) {
	reply, err := w.Try(adapter.Command{Do: adapter.Report, Hash: adapter.Hash(hash)})
	if err != nil {
		return 0, err
	}
	if reply.Value == nil {
		return 0, wrong("a report with the value of "+hash.String(), "none: %q", reply.Error)
	}
	return *reply.Value, nil
}

func (w *world) saveShows(hash message.Hash, expected int32) error {
	var value int32
	done, err := w.poll(actTime, func() (_ bool, err error) {
		value, err = w.saved(hash)
		return value == expected, err
	})
	if !done && err == nil {
		return unsure(fmt.Sprintf("%s = %d in the save", hash, expected), "%d", value)
	}
	return err
}
