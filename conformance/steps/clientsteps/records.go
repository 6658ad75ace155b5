package clientsteps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/message"
)

// counted is what a pool's steps count.
const counted = ` (?:keys?|rupees)`

var deeds = map[string]func(*message.Record, int){
	"brings":      func(r *message.Record, count int) { r.Base = int32(count) },
	"has brought": func(r *message.Record, count int) { r.Base = int32(count) },
	"finds":       func(r *message.Record, count int) { r.Gains += uint32(count) },
	"has found":   func(r *message.Record, count int) { r.Gains += uint32(count) },
	"spends":      func(r *message.Record, count int) { r.Spends += uint32(count) },
	"has spent":   func(r *message.Record, count int) { r.Spends += uint32(count) },
}

func (w *world) defineRecords(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` `+oneOf(deeds)+` `+number+counted, func(name, deed string, count int) error {
		m := w.member(name)
		return w.record(m, m, func(r *message.Record) { deeds[deed](r, count) })
	})
	steps.Define(sc, `Mira admits `+name+`, and hands on `+name+`'s record with `+number+` found`, func(name, _ string, found int) error {
		m := w.member(name)
		admit := func() error { return w.Decree(func(c *message.Charter) { c.Admitted = append(c.Admitted, m.ID()) }) }
		return inTurn(admit, func() error { return w.record(m, w.Mira, func(r *message.Record) { r.Gains = uint32(found) }) })
	})
	steps.Define(sc, `Mira sends `+name+`'s first record again`, func(name string) { w.Mira.Push(w.records[w.member(name)][0]) })
	steps.Define(sc, name+` sends a record with `+number+` (found|spent)`, func(name string, count int, deed string) error {
		return w.offerRecord(w.member(name), func(r *message.Record) { deeds["has "+deed](r, count) }, nil)
	})
	steps.Define(sc, name+` sends a record with a base of (minus )?`+number, func(name, minus string, base int32) error {
		if minus != "" {
			base = -base
		}
		return w.offerRecord(w.member(name), func(r *message.Record) { r.Base = base }, nil)
	})
	steps.Define(sc, name+` sends a record from before the last reset`, func(name string) error {
		return w.offerRecord(w.member(name), func(r *message.Record) { r.PoolsEpoch-- }, nil)
	})
	steps.Define(sc, name+` sends a record for rupees, which are own`, func(name string) error {
		return w.offerRecord(w.member(name), func(r *message.Record) { r.Category, r.Hash = message.Rupees, rupees }, nil)
	})
	steps.Define(sc, name+` sends a record in Mira's name`, func(name string) error {
		return w.offerRecord(w.member(name), nil, func(r *message.Record) { r.Key = w.Mira.Key.Public() })
	})
	steps.Define(sc, name+` sends a record of a key that is not admitted`, func(name string) error {
		return w.offerRecord(w.member(name), nil, func(r *message.Record) { *r = r.Sign(w.Secret.Context(), w.NewKey()) })
	})
	steps.Define(sc, name+` restarts, and moves (?:his|her) record to (?:his|her) new key`, w.moveRecord)
	steps.Define(sc, `the game hands on `+name+`'s record with `+number+` found`, w.handsOn)
}

// nextRecord returns the member's latest record in the present pools with the next sequence, not yet signed.
func (w *world) nextRecord(m *scripted.Member) message.Record {
	r := message.Record{Category: w.category, Hash: w.counter, PoolsEpoch: w.Carried().PoolsEpoch}
	if own := w.records[m]; len(own) > 0 && own[len(own)-1].PoolsEpoch == r.PoolsEpoch {
		r = own[len(own)-1]
	}
	r.Sequence++
	return r
}

// record has a member sign a change of its record, which sender sends. It returns when the game can have shown it.
func (w *world) record(m, sender *scripted.Member, change func(*message.Record)) error {
	r := w.nextRecord(m)
	change(&r)
	r = r.Sign(w.Secret.Context(), m.Key)
	w.records[m] = append(w.records[m], r)
	sender.Push(r)
	defer w.Pass(frameTime)
	return w.Refresh()
}

// moveRecord signs the two sequences that spec/pools.md gives for a move.
func (w *world) moveRecord(name string) error {
	m := w.member(name)
	old, moved := *m, w.nextRecord(m)
	m.Key, m.Seat.Session = w.NewKey(), 0
	heir := uint64(m.ID())
	closing := func(r *message.Record) { r.Sequence = message.RecordSequence(1<<31 + heir%(1<<31)) }
	opening := func(r *message.Record) {
		*r = moved
		r.Sequence = message.RecordSequence(1 << 16 * (1 + message.Mix(uint64(old.ID())^heir)%(1<<14)))
	}
	return inTurn(func() error { return w.rejoin(m) }, func() error { return w.takesFlagsFrom(m) }, w.admitAll,
		func() error { return w.record(&old, m, closing) }, func() error { return w.record(m, m, opening) })
}

// offerRecord has a member send a first record, which may be changed before its signing or after.
func (w *world) offerRecord(m *scripted.Member, before, after func(*message.Record)) error {
	r := w.nextRecord(m)
	if before != nil {
		before(&r)
	}
	if r = r.Sign(w.Secret.Context(), m.Key); after != nil {
		after(&r)
	}
	// A new charter makes a game drop the records that it should not have stored, so the sums are read before one too.
	var (
		looked error
		moved  bool
	)
	err := w.offerEntry(r, func() {
		before := w.Game.Digest.Sums[r.Section()]
		m.Push(r)
		looked = w.Look()
		moved = looked == nil && w.Game.Digest.Sums[r.Section()] != before
	})
	w.taken = w.taken || moved
	return cmp.Or(looked, err)
}

func (w *world) handsOn(name string, found uint32) error {
	own := w.records[w.member(name)]
	signed := own[len(own)-1]
	if signed.Gains != found {
		return fmt.Errorf("the scenario has %s find %d", name, signed.Gains)
	}
	entries, err := w.ReadOut(w.Members[0], signed.Section())
	if err == nil && !slices.Contains(entries, message.Entry(signed)) {
		return unsure("the game to hand on "+trace.Entry(signed), "an answer of %d entries without it", len(entries))
	}
	return err
}

// roomRecords returns the latest record of each admitted key in the pool, as a member who has heard all would hold them.
func (w *world) roomRecords() (records []message.Record) {
	charter := w.Carried()
	for _, id := range charter.Admitted {
		r := w.Game.Records[scripted.RecordName{Key: id, Hash: w.counter}]
		for m, own := range w.records {
			if m.ID() == id {
				r = own[len(own)-1]
			}
		}
		if r.Sequence != 0 && r.PoolsEpoch == charter.PoolsEpoch && !slices.Contains(charter.Removed, id) {
			records = append(records, r)
		}
	}
	return records
}
