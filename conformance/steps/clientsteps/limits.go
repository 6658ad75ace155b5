package clientsteps

import (
	"fmt"
	"slices"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
)

// ammunition are two counters that every game of version 1.1.1 has.
var ammunition = []message.Hash{0xdf7c517a, 0xb003124d}

// allowedBurst is how much of a stated rate a game may spend at once.
const allowedBurst = 5 * time.Second

func (w *world) defineLimits(sc *godog.ScenarioContext) {
	steps.Define(sc, name+` sends `+number+` flags that do not exist`, func(name string, count int) {
		var unknown []message.Entry
		for i := range count {
			unknown = append(unknown, message.Flag{Category: message.Progress, Hash: message.Hash(i + 1), Value: 1})
		}
		w.member(name).Push(unknown...)
	})
	steps.Define(sc, number+` `+oneOf(forgeries)+` come in `+name+`'s name`, func(count int, forgery, name string) {
		for range count {
			forgeries[forgery](w, w.member(name))
			w.Pass(scripted.BeatTime)
		}
	})
	steps.Define(sc, `Mira has pooled the ammunition, and admitted `+name, func(name string) error { return w.poolAmmunition(w.member(name).ID()) })
	steps.Define(sc, name+` sends `+number+` records (with a broken signature|of a key that is not admitted)`, w.sendBadRecords)

	steps.Define(sc, name+` sends digests at `+number+` KB a second for `+number+` s`, func(name string, rate, wait int) error {
		m := w.member(name)
		return w.stream(m, rate<<10/len(m.Digest().Append(nil)), seconds(wait), func() { m.Ask() })
	})
	steps.Define(sc, name+` sends `+number+` forged sections a second for `+number+` s`, func(name string, rate, wait int) error {
		m := w.member(name)
		return w.stream(m, rate, seconds(wait), func() { m.SendSection(w.forgedSection(m)) })
	})
	steps.Define(sc, name+` sends `+number+` copies of one forged section a second for `+number+` s`, func(name string, rate, wait int) error {
		m := w.member(name)
		section := w.forgedSection(m)
		return w.stream(m, rate, seconds(wait), func() { m.SendSection(section) })
	})
	steps.Define(sc, `the game hears `+name+` all the while`, func(name string) error {
		if slices.Contains(w.probes, false) {
			return unsure("the game to take each of "+name+"'s probing digests", "these fates: %v", w.probes)
		}
		return nil
	})
	steps.Define(sc, `the game misses some of what `+name+` says`, func(name string) error {
		if !slices.Contains(w.probes, false) {
			return unsure("the game to drop some of "+name+"'s probing digests", "all %d of them taken", len(w.probes))
		}
		return nil
	})

	steps.Define(sc, `the game holds 8 KB of pool records`, w.holdManyRecords)
	steps.Define(sc, `six members ask for everything for `+number+` s`, func(wait int) {
		w.Insist(func() {
			for _, m := range w.Members[1:] {
				m.Ask(scripted.AllSections()...)
			}
		}, time.Second/4, func() bool { return false }, seconds(wait))
	})
	steps.Define(sc, `the game has sent them at most `+number+` KB a second, beyond a first burst`, func(rate int) error {
		sent, took := w.sectionBytes(func(*scripted.Heard) bool { return true }), w.Now().Sub(w.before.at)
		if most := float64(rate<<10) * (took + allowedBurst).Seconds(); sent == 0 || float64(sent) > most {
			return unsure(fmt.Sprintf("up to %.0f bytes of sections in %v", most, rounded(took)), "%d bytes", sent)
		}
		return nil
	})
	steps.Define(sc, `each of them has got at least half of an even share`, func() error {
		askers, all := w.Members[1:], w.sectionBytes(func(*scripted.Heard) bool { return true })
		for _, m := range askers {
			if got := w.sectionBytes(func(h *scripted.Heard) bool { return h.For(m) }); got <= all/len(askers)/2 {
				return unsure(fmt.Sprintf("over %d bytes for each of the %d", all/len(askers)/2, len(askers)), "%d for %s", got, m.Name)
			}
		}
		return nil
	})
}

func (w *world) forgedSection(m *scripted.Member) message.Section {
	section := m.Section()
	section.Signature = scripted.Draw[eddsa.Signature](w.Stage)
	return section
}

var forgeries = map[string]func(*world, *scripted.Member){
	"sections with a broken signature": func(w *world, m *scripted.Member) { m.SendSection(w.forgedSection(m)) },
	"digests with a forged charter": func(w *world, m *scripted.Member) {
		d := m.Digest()
		d.Charter = forgedCharters["changed after the signing"](w, m)
		m.SendDigest(d)
	},
	"digests with a forged identity": func(w *world, m *scripted.Member) {
		d := m.Digest()
		oddIdentities["whose key was changed"](w, m, &d.Identity)
		m.SendDigest(d)
	},
}

// poolAmmunition starts pools that the game is not admitted to, so that no record in them changes its save.
func (w *world) poolAmmunition(admitted ...message.KeyID) error {
	return w.Decree(func(c *message.Charter) {
		c.Modes[message.Ammo], c.Admitted = message.Pool, admitted
		c.PoolsEpoch++
	})
}

func (w *world) ammunitionRecord(key eddsa.PrivateKey, hash message.Hash, sequence int) message.Record {
	r := message.Record{Category: message.Ammo, Hash: hash, PoolsEpoch: w.Charter.PoolsEpoch, Sequence: message.RecordSequence(sequence)}
	return r.Sign(w.Secret.Context(), key)
}

// pushAll keeps to the 128 checks a second, since no burst is promised.
func (w *world) pushAll(m *scripted.Member, records []message.Entry) {
	for some := range slices.Chunk(records, message.MaxEntryBytes/message.RecordSize) {
		m.Push(some...)
		w.Pass(time.Duration(1+len(some)) * time.Second / 120)
	}
}

func (w *world) sendBadRecords(name string, count int, flaw string) {
	m, stranger := w.member(name), w.NewKey()
	var records []message.Entry
	for i := range count {
		r := w.ammunitionRecord(stranger, ammunition[0], i+1)
		if flaw == "with a broken signature" {
			r.Key = m.Key.Public()
		}
		records = append(records, r)
	}
	w.pushAll(m, records)
}

// stream sends at a rate for some time, and then goes on while the member slips probes in, each behind one beat's worth.
func (w *world) stream(m *scripted.Member, perSecond int, length time.Duration, send func()) error {
	const probes = 5
	m.Carries = w.Charter // so that the stream does not overtake a probe with the charter that is meant to follow it
	began, sent := w.Now(), 0
	w.Beat = func() {
		for ; float64(sent) < float64(perSecond)*w.Now().Sub(began).Seconds(); sent++ {
			send()
		}
	}
	defer func() { w.Beat = nil }()
	w.Pass(length)
	for range probes {
		w.Pass(5 * scripted.BeatTime)
		taken, err := w.Probe(m, func(d message.Digest) {
			for range perSecond / int(time.Second/scripted.BeatTime) {
				send()
			}
			m.SendDigest(d)
		})
		if err != nil {
			return err
		}
		w.probes = append(w.probes, taken)
	}
	return nil
}

func (w *world) holdManyRecords() error {
	if err := w.room("Mira, Tomas, Ines, Dag, Bea, Olle and Priya"); err != nil {
		return err
	}
	var (
		keys     []eddsa.PrivateKey
		admitted []message.KeyID
		records  []message.Entry
	)
	for range message.MaxAdmitted {
		key := w.NewKey()
		keys, admitted = append(keys, key), append(admitted, message.IDOf(key.Public()))
	}
	if err := w.poolAmmunition(admitted...); err != nil {
		return err
	}
	for _, key := range keys {
		for _, hash := range ammunition {
			records = append(records, w.ammunitionRecord(key, hash, 1))
		}
	}
	err := w.offerEntry(records[len(records)-1], func() { w.pushAll(w.Mira, records) })
	if err != nil {
		return err
	}
	return w.isStored(true, "")
}

func (w *world) sectionBytes(match func(*scripted.Heard) bool) (total int) {
	for _, h := range w.recent(func(h *scripted.Heard) bool { return h.Section != nil && match(h) }) {
		total += len(h.Message.Body)
	}
	return total
}
