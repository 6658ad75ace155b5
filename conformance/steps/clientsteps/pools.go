package clientsteps

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
)

const (
	rupees message.Hash = 0xa77921d7
	// wallet is the rupees' capacity in refclient's built-in table. The real game's is not known.
	wallet message.Hash = 0x20000010
)

// pools is what the steps remember of "the pool".
type pools struct {
	category message.Category
	counter  message.Hash // 0 until the game's own records have shown one
	records  map[*scripted.Member][]message.Record
}

func (w *world) definePools(sc *godog.ScenarioContext) {
	w.category, w.records = message.Keys, map[*scripted.Member][]message.Record{}

	steps.Define(sc, `the game has `+number+counted+`, and has accepted `+names, func(count int32, list string) error {
		return inTurn(func() error { return w.acceptedRoom(list) }, func() error { return w.giveKeys(count) })
	})
	steps.Define(sc, `the player has `+number+counted+`, and is going to have `+number, w.planKeys)
	steps.Define(sc, `the player has a wallet for `+number+` rupees, in a room that pools them`, w.poolRupees)
	steps.Define(sc, `the player spends `+number+counted, func(count int32) error {
		return w.act(adapter.Command{Do: adapter.Spend, Hash: adapter.Hash(w.counter), Value: count})
	})
	steps.Define(sc, `the player has loaded (a|\d+) saves? with `+number+counted, w.loadSaves)
	steps.Define(sc, `the save shows `+number+counted, func(count int32) error { return w.saveShows(w.counter, count) })

	steps.Define(sc, `Mira admits the game`, w.admitAll)
	steps.Define(sc, `the game (?:joins|has joined) the pool`, w.join)
	steps.Define(sc, `the game signs (a|no) record(?: for (rupees))?`, w.signsRecord)
	steps.Define(sc, `the game has (?:claimed|carried) `+number+`(?:`+counted+` over)?`, w.hasBase)
	steps.Define(sc, `the game's record says that it has found `+number+` and spent `+number, func(found, spent uint32) error {
		return w.ownRecordHas(fmt.Sprintf("gains %d and spends %d", found, spent), func(r message.Record) bool { return r.Gains == found && r.Spends == spent })
	})
	steps.Define(sc, `the pool holds `+number+counted, w.poolHolds)
	steps.Define(sc, `the room's records add up to `+number+counted, w.addUp)

	steps.Define(sc, `Mira resets the pools`, func() error { return inTurn(w.resetWith(nil), w.catchUp) })
	steps.Define(sc, `Mira resets the pools twice in a row`, func() error { return inTurn(w.resetWith(nil), w.resetWith(nil), w.catchUp) })
	steps.Define(sc, `Mira resets the pools without the game`, w.resetWith(func(c *message.Charter) { c.Admitted = w.presentKeys() }))
	steps.Define(sc, `Mira removes `+name+` and resets the pools at once`, func(name string) error {
		return inTurn(w.resetWith(func(c *message.Charter) { remove(c, w.member(name)) }), w.catchUp)
	})
	steps.Define(sc, `the player resets the pools`, func() error {
		return w.playerResets(func() error { return w.Do(adapter.Command{Do: adapter.Reset}) })
	})
	steps.Define(sc, `the player removes `+name+` and resets the pools, in one save of the ini file`, func(name string) error {
		return w.playerResets(func() error { return w.writeRemovalAndReset(name) })
	})

	steps.Define(sc, `the game restarts with `+number+counted+` in its save, and joins the pool`, w.restartWith)
	steps.Define(sc, `the player spends `+number+counted+`, and the game crashes as soon as the room has heard of it`, w.spendAndCrash)
	steps.Define(sc, `the game restarts, and joins the pool`, func() error { return w.restartAndJoin(func() error { return nil }) })
	steps.Define(sc, `the relay loses the room, and the game is the first back`, func() error { return w.whileAlone(w.regainRoom) })
	steps.Define(sc, `the player saves and loads again while the others are away`, func() error {
		return w.whileAlone(func() error {
			return inTurn(func() error { return w.act(acts["saves"]) }, func() error { return w.act(adapter.Command{Do: adapter.Load, Save: adapter.Same}) })
		})
	})
}

// ownRecord returns the game's latest record of a counter in the present pools.
func (w *world) ownRecord(counter message.Hash) (message.Record, bool) {
	r, found := w.Game.Records[scripted.RecordName{Key: w.GameID(), Hash: counter}]
	return r, found && r.PoolsEpoch == w.Carried().PoolsEpoch
}

// ownRecords returns those of a whole category, by hash.
func (w *world) ownRecords(category message.Category) (own []message.Record) {
	for name := range w.Game.Records {
		if r, found := w.ownRecord(name.Hash); found && name.Key == w.GameID() && r.Category == category {
			own = append(own, r)
		}
	}
	slices.SortFunc(own, func(a, b message.Record) int { return int(int64(a.Hash) - int64(b.Hash)) })
	return own
}

func (w *world) ownRecordHas(expected string, holds func(message.Record) bool) error {
	w.Pass(2 * frameTime) // for a later record, which would count instead
	w.Wait(func() bool { r, found := w.ownRecord(w.counter); return found && holds(r) }, scripted.DigestTime)
	r, found := w.ownRecord(w.counter)
	switch {
	case !found:
		return w.Missing("the game's own record, with " + expected)
	case !holds(r):
		return unsure("the game's own record, with "+expected, "%s", trace.Entry(r))
	}
	return nil
}

func (w *world) hasBase(base int32) error {
	return w.ownRecordHas(fmt.Sprint("base ", base), func(r message.Record) bool { return r.Base == base })
}

func (w *world) signsRecord(expected, category string) error {
	signed := func() []message.Record {
		if category == "rupees" {
			return w.ownRecords(message.Rupees)
		}
		return w.ownRecords(message.Keys)
	}
	if expected == "a" {
		return w.catchUpUntil("a record of the game's own", func() bool { return len(signed()) > 0 })
	}
	err := inTurn(w.catchUp, w.catchUp, w.Refresh)
	if own := signed(); len(own) > 0 {
		return unsure("no record of the game's own", "%s", trace.Entry(own[0]))
	}
	return err
}

// poolHolds reads the pool's value as the game sees it: at a reset that admits the same keys, that becomes its base.
// So this is a scenario's last step.
func (w *world) poolHolds(count int32) error {
	w.Pass(frameTime)
	reset := func() error { return w.Decree(func(c *message.Charter) { c.PoolsEpoch++ }) }
	return inTurn(reset, w.catchUp, func() error {
		return w.ownRecordHas(fmt.Sprint("the pool's value as its base after a reset, ", count), func(r message.Record) bool { return r.Base == count })
	})
}

// addUp is for stories in which nobody overspends.
func (w *world) addUp(expected int64) error {
	if err := w.catchUp(); err != nil {
		return err
	}
	var (
		highest, rest int64
		words         []string
	)
	for _, r := range w.roomRecords() {
		highest, rest = max(highest, int64(r.Base)), rest+int64(r.Gains)-int64(r.Spends)
		words = append(words, trace.Entry(r))
	}
	if highest+rest != expected {
		return unsure(fmt.Sprint("records that add up to ", expected), "%d, from %s", highest+rest, strings.Join(words, "; "))
	}
	return nil
}

func (w *world) poolRupees(capacity int32) error {
	reply, err := w.Try(adapter.Command{Do: adapter.Set, Hash: adapter.Hash(wallet), Value: capacity})
	if err == nil && !reply.OK {
		err = catalog.OutOfReach("needs the wallet of refclient's built-in table, " + wallet.String())
	}
	if err != nil {
		return err
	}
	w.category, w.counter = message.Rupees, rupees
	return inTurn(func() error { return w.Decree(func(c *message.Charter) { c.Modes[message.Rupees] = message.Pool }) }, w.join)
}

func (w *world) loadSaves(saves string, count int32) (err error) {
	times := 1
	if saves != "a" {
		_, err = fmt.Sscan(saves, &times)
	}
	for ; times > 0 && err == nil; times-- {
		load := func() error {
			return w.act(adapter.Command{Do: adapter.Load, Save: adapter.Other, Hash: adapter.Hash(w.counter), Value: count})
		}
		err = inTurn(load, w.catchUp)
	}
	return err
}

func (w *world) playerResets(decide func() error) error {
	w.afterFirstReading()
	old := w.Carried().PoolsEpoch
	reset := func() error {
		return w.signs("starts new pools", func(c message.Charter) bool { return c.PoolsEpoch != old })
	}
	return inTurn(decide, reset, w.catchUp)
}

// whileAlone has the members stay away while something happens, and for long enough that the game can join the pool.
func (w *world) whileAlone(happen func() error) error {
	w.Pass(frameTime)
	members := w.Members
	w.Members = nil
	w.SendRoster()
	if err := happen(); err != nil {
		return err
	}
	w.Pass(2 * time.Second)
	for _, m := range members {
		m.NewSession()
	}
	return w.come(members...)
}
