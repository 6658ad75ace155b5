package progress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

const keys message.Hash = 1 << 30

// tableOf has the keys, and on/off flags with the hashes from 1.
func tableOf(t testing.TB, flags int) (table *store.Table, allSet Save) {
	rows, allSet := []message.Row{{Hash: keys, Category: message.Keys, IsCount: true, Limit: 15}}, Save{}
	for i := range message.Hash(flags) {
		rows, allSet[i+1] = append(rows, message.Row{Hash: i + 1, Limit: 1}), 1
	}
	table, err := store.NewTable(1, rows)
	require.NoError(t, err)
	return table, allSet
}

// gather has the first game make the room, and all accept it.
func (w *world) gather(t testing.TB) {
	for i, g := range w.games {
		g.enter(firstRoom, i == 0)
	}
	w.acceptAll(t)
}

func (w *world) acceptAll(t testing.TB) {
	w.run(20 * time.Second)
	for _, g := range w.members(firstRoom) {
		require.NoError(t, g.Accept(g.Offer().Number), g.name)
	}
	w.run(40 * time.Second)
}

// section returns a SECTION as the game would sign it next.
func (g *game) section(entries ...message.Entry) (m message.Message) {
	g.sendEntries(func(_ wire.MemberID, sent message.Message) { m = sent }, wire.Everyone, entries)
	return m
}

func TestPropertyTheWindowTakesACounterOnceAndOnlyAmongTheLast64(t *testing.T) {
	f := fuzz.NewWithSeed(1).NilChance(0).NumElements(1, 300)
	for range 200 {
		var (
			counters []uint8
			w        window
			taken    = []message.SectionCounter{}
		)
		f.Fuzz(&counters)
		for _, drawn := range counters {
			c := message.SectionCounter(drawn)
			want := !slices.ContainsFunc(taken, func(earlier message.SectionCounter) bool { return earlier == c || earlier >= c+64 })
			require.Equal(t, want, w.admits(c), "%d after %v", c, taken)
			if want {
				w.take(c)
				taken = append(taken, c)
			}
		}
	}
}

func TestTheCheckBudgetGivesItsWholeRateHoweverOftenItIsAsked(t *testing.T) {
	for _, gap := range []time.Duration{100 * time.Microsecond, time.Millisecond, 7 * time.Millisecond} {
		b, checks := newBudget(checkRate, checkBurst), 0
		require.True(t, b.take(0, checkBurst))
		for now := node.Time(0); now < node.Time(10*time.Second); now = now.Add(gap) {
			if b.take(now, 1) {
				checks++
			}
		}
		assert.InDelta(t, 1280, checks, 2, "asked every %v", gap)
	}
}

func TestAChangeIsPushedThreeTimes(t *testing.T) {
	table, _ := tableOf(t, 1)
	w := newWorld(1, table)
	mira := w.add("Mira", nil, nil)
	w.gather(t)
	mira.set(1, 1)
	var sent []time.Duration
	for now := w.now; now.Sub(w.now) < 5*time.Second; now = mira.Due() {
		mira.Wake(now, func(_ wire.MemberID, m message.Message) {
			if m.Kind == message.KindSection {
				sent = append(sent, now.Sub(w.now))
			}
		})
	}
	assert.Equal(t, []time.Duration{0, 80 * time.Millisecond, 250 * time.Millisecond}, sent)
}

func TestMembersWhoAskForEverythingShareThePace(t *testing.T) {
	table, all := tableOf(t, 6000)
	w := newWorld(1, table)
	mira, askers := w.add("Mira", all, nil), []*game{w.add("Tomas", nil, nil), w.add("Dag", nil, nil)}
	for i, g := range w.games {
		g.enter(firstRoom, i == 0)
	}
	w.run(time.Second) // nobody accepts, so their sums stay apart
	sent := map[wire.MemberID]int{}
	for tick := range 1000 {
		now := w.now.Add(time.Duration(tick) * 10 * time.Millisecond)
		mira.Receive(now, askers[0].seat.Member, askers[0].digest())
		if tick%200 == 0 {
			mira.Receive(now, askers[1].seat.Member, askers[1].digest())
		}
		mira.Wake(now, func(to wire.MemberID, m message.Message) {
			if m.Kind == message.KindSection {
				sent[to] += len(m.Body)
			}
		})
	}
	assert.InEpsilon(t, 10*sendRate, sent[2]+sent[3], 0.02)
	assert.InEpsilon(t, sent[2], sent[3], 0.05)
}

func TestPropertyGamesThatAcceptedEachOtherAgreeAfterAnyPlayOnABadNetwork(t *testing.T) {
	table, _ := tableOf(t, 40)
	for seed := range uint64(12) {
		w, random := newWorld(seed, table), rand.New(rand.NewPCG(seed, 1))
		require.NoError(t, w.path.Set(impair.Conditions{Loss: 0.2, Jitter: 300 * time.Millisecond, Repeat: 0.1}))
		for i := range 4 {
			w.add(fmt.Sprint("Player ", i), nil, nil)
		}
		w.gather(t)
		want := Save{}
		for range 60 {
			switch g, action := w.games[random.IntN(4)], random.IntN(8); {
			case action == 0:
				g.reconnect()
			case action == 1:
				g.playing = false
			case action == 2 || !g.playing:
				g.resume()
			case action == 3 && want[keys] < 15:
				want[keys]++
				g.set(keys, g.save[keys]+1)
			default:
				flag := message.Hash(1 + random.IntN(40))
				want[flag] = 1
				g.set(flag, 1)
			}
			w.run(time.Duration(random.IntN(400)) * time.Millisecond)
		}
		for _, g := range w.games {
			g.resume()
		}
		w.run(time.Minute)
		for _, g := range w.games {
			assert.Equal(t, want, g.save, "seed %d, %s", seed, g.name)
		}
	}
}

// strangersRoom has Mira's two keys, and Rafi, whom she admits but Tomas does not accept.
func strangersRoom(t testing.TB) (w *world, tomas, rafi *game) {
	table, _ := tableOf(t, 8)
	w = newWorld(1, table)
	mira := w.add("Mira", Save{keys: 2}, nil)
	tomas = w.add("Tomas", nil, nil)
	w.gather(t)
	rafi = w.add("Rafi", nil, nil)
	rafi.enter(firstRoom, false)
	w.run(time.Second)
	require.NoError(t, mira.Accept(mira.Offer().Number))
	w.run(5 * time.Second)
	return w, tomas, rafi
}

func TestPropertyNothingThatAStrangerSignsReachesASave(t *testing.T) {
	f := fuzz.NewWithSeed(1)
	for range 20 {
		w, tomas, rafi := strangersRoom(t)
		for i := range message.RecordSequence(30) {
			var drawn struct{ Flag, Value, Base, Gains, Spends, Closes uint8 }
			f.Fuzz(&drawn)
			record := message.Record{Category: message.Keys, Hash: keys, Sequence: i, Base: int32(drawn.Base), Gains: uint32(drawn.Gains), Spends: uint32(drawn.Spends)}
			if drawn.Closes < 20 {
				record = message.Record{Category: message.Keys, Hash: keys, Sequence: pool.ClosingSequence(w.games[drawn.Closes%2].Key())}
			}
			flag := message.Flag{Hash: message.Hash(drawn.Flag % 10), Value: message.Value(drawn.Value % 3)}
			tomas.Receive(w.now, rafi.seat.Member, rafi.section(flag, record.Sign(firstRoom.Context(), rafi.room.self.Key)))
		}
		_, stored := tomas.store.Record(keys, rafi.Key())
		require.True(t, stored)
		rafi.leave()
		tomas.play()
		require.Equal(t, OfferAccepted, tomas.Offer().State)
		assert.Equal(t, Save{keys: 2}, tomas.save)
	}
}

func FuzzReceive(f *testing.F) {
	w, tomas, rafi := strangersRoom(f)
	f.Add(true, rafi.digest().Body)
	f.Add(false, rafi.section(message.Flag{Hash: 1, Value: 1}).Body)
	f.Fuzz(func(t *testing.T, isDigest bool, body []byte) {
		m := message.Message{Kind: message.KindSection, Body: body}
		if isDigest {
			m.Kind = message.KindDigest
		}
		w.now = w.now.Add(time.Second)
		tomas.config.Verify = eddsa.Verify
		tomas.Receive(w.now, rafi.seat.Member, m)
		tomas.Wake(w.now, discard)
		assert.Zero(t, tomas.store.Flag(1).Value)
		assert.Equal(t, w.games[0].Key(), tomas.Offer().Signer)
	})
}

func TestWhatWasKeptIsRecalledOnlyUnderItsOwnSigner(t *testing.T) {
	table, _ := tableOf(t, 1)
	w, kept := newWorld(1, table), pool.Kept{}
	mira, tomas := w.add("Mira", Save{keys: 1}, nil), w.add("Tomas", nil, nil)
	keeping := func() {
		tomas.config.Keep = func(_ secret.Secret, k pool.Kept) { kept = k }
		tomas.config.Recall = func(secret.Secret) (pool.Kept, bool) { return kept, kept.Schema != 0 }
	}
	keeping()
	w.gather(t)
	tomas.set(keys, 4)
	w.run(5 * time.Second)
	mira.leave()
	tomas.leave()
	before := kept

	tomas.start(message.DefaultModes())
	keeping()
	tomas.load(maps.Clone(tomas.save))
	forger := w.add("Mira", nil, nil)
	forger.enter(firstRoom, true)
	tomas.enter(firstRoom, false)
	w.run(10 * time.Second)
	assert.Equal(t, forger.Key(), tomas.Offer().Signer)
	assert.Zero(t, tomas.Pools()[0].Value)
	assert.Equal(t, before, kept, "rules that he has not accepted replace nothing")

	forger.leave()
	mira.enter(firstRoom, true)
	w.acceptAll(t)
	assert.Equal(t, []Save{{keys: 4}, {keys: 4}}, []Save{mira.save, tomas.save})
}

// BenchmarkTaking12000Flags is the receiver's work alone: checking the SECTIONs, merging, and handing out the writes.
func BenchmarkTaking12000Flags(b *testing.B) {
	table, all := tableOf(b, 12000)
	w := newWorld(1, table)
	mira, tomas := w.add("Mira", nil, nil), w.add("Tomas", nil, nil)
	w.gather(b)
	tomas.config.Verify = eddsa.Verify
	mira.load(all)
	var sections []message.Message
	for section := range message.SectionIndex(message.Sections) {
		mira.sendEntries(func(_ wire.MemberID, m message.Message) { sections = append(sections, m) }, 2, mira.store.Entries(section, message.DefaultModes()))
	}
	for b.Loop() {
		tomas.store.Load(nil)
		tomas.member(1).window = window{}
		writes := 0
		for _, m := range sections {
			w.now = w.now.Add(30 * time.Millisecond)
			tomas.Receive(w.now, 1, m)
			for _, ok := tomas.NextWrite(); ok; _, ok = tomas.NextWrite() {
				writes++
			}
		}
		require.Equal(b, len(all), writes)
	}
}
