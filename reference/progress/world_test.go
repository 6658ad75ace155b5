package progress

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

var checked sync.Map

// verifyOnce spares each game the checks that another has made.
func verifyOnce(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) bool {
	whole := string(slices.Concat(key[:], signature[:], signed))
	passes, known := checked.Load(whole)
	if !known {
		passes = eddsa.Verify(key, signed, signature)
		checked.Store(whole, passes)
	}
	return passes.(bool)
}

// world joins engines with no relay and no session between them: a roster reaches everyone at once.
type world struct {
	now    node.Time
	random *rand.ChaCha8
	table  *store.Table
	path   *impair.Path[letter]
	games  []*game
	// frame, if set, stands in for a playing game's joining of the pools.
	frame func(*Engine)
}

type letter struct {
	from message.Seat
	to   *game
	room secret.Secret
	message.Message
}

type game struct {
	*Engine
	world      *world
	name       string
	save       Save
	capacities Save
	playing    bool
	sent       int // bytes
	makerSeeds map[secret.Secret]eddsa.Seed

	in      secret.Secret
	seat    message.Seat
	created bool
}

func newWorld(seed uint64, table *store.Table) *world {
	w := &world{random: rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}), table: table, path: impair.NewPath[letter](seed)}
	_ = w.path.Set(impair.Conditions{Delay: 10 * time.Millisecond})
	return w
}

func (w *world) add(name string, save, capacities Save) *game {
	g := &game{world: w, name: name, capacities: Save{}, makerSeeds: map[secret.Secret]eddsa.Seed{}}
	maps.Copy(g.capacities, capacities)
	w.games = append(w.games, g)
	g.start(message.DefaultModes())
	g.load(save)
	return g
}

func (w *world) seed() (seed eddsa.Seed) {
	_, _ = w.random.Read(seed[:])
	return seed
}

func (g *game) start(settings message.Modes) {
	seed := g.world.seed()
	roomSeed := func(room secret.Secret, created bool) eddsa.Seed {
		if _, kept := g.makerSeeds[room]; created && !kept {
			g.makerSeeds[room] = g.world.seed()
		}
		if kept, ok := g.makerSeeds[room]; ok {
			return kept
		}
		return seed
	}
	g.Engine, g.playing = New(Config{StartSeed: seed, RoomSeed: roomSeed, Settings: settings, Verify: verifyOnce}), false
	for hash, capacity := range g.capacities {
		g.SetCapacity(hash, capacity)
	}
}

func (g *game) load(save Save) {
	g.save, g.playing = Save{}, true
	maps.Copy(g.save, save)
	g.Load(g.world.table, save)
}

func (g *game) set(hash message.Hash, value message.Value) {
	if g.save[hash] = value; g.playing {
		_ = g.Set(hash, value)
	}
}

func (g *game) resume() {
	g.playing = true
	for _, hash := range slices.Sorted(maps.Keys(g.save)) {
		g.set(hash, g.save[hash])
	}
}

func (g *game) enter(room secret.Secret, created bool) {
	member := wire.MemberID(1)
	for slices.ContainsFunc(g.world.members(room), func(other *game) bool { return other.seat.Member == member }) {
		member++
	}
	g.in, g.created, g.seat.Member = room, created, member
	g.reconnect()
}

func (g *game) reconnect() {
	g.seat.Session = wire.Session(g.world.random.Uint64())
	g.world.announce(g.in)
}

func (g *game) leave() {
	room := g.in
	g.in = secret.Secret{}
	g.Leave()
	g.world.announce(room)
}

func (w *world) members(room secret.Secret) []*game {
	return slices.DeleteFunc(slices.Clone(w.games), func(g *game) bool { return g.in != room || room.IsZero() })
}

func (w *world) announce(room secret.Secret) {
	members := w.members(room)
	for _, g := range members {
		roster := Roster{Secret: room, Self: g.seat, Name: g.name, Created: g.created}
		for _, other := range members {
			if other != g {
				roster.Others = append(roster.Others, other.seat)
			}
			if other.created {
				roster.Marked = other.seat.Member
			}
		}
		g.SetRoster(w.now, roster)
	}
}

func (g *game) send(to wire.MemberID, m message.Message) {
	m.Body, g.sent = bytes.Clone(m.Body), g.sent+len(m.Body)
	for _, other := range g.world.members(g.in) {
		if other != g && (to == wire.Everyone || to == other.seat.Member) {
			g.world.path.Send(g.world.now, letter{g.seat, other, g.in, m})
		}
	}
}

func (g *game) play() {
	if !g.playing {
		return
	}
	if g.world.frame != nil {
		g.world.frame(g.Engine)
	} else {
		g.JoinPools()
	}
	for w, ok := g.NextWrite(); ok; w, ok = g.NextWrite() {
		g.save[w.Hash] = w.Value
	}
}

func (w *world) run(d time.Duration) {
	for _, g := range w.games {
		g.Wake(w.now, g.send)
		g.play()
	}
	for end := w.now.Add(d); w.now < end; {
		next := min(end, w.path.Due())
		for _, g := range w.games {
			next = min(next, g.Due())
		}
		w.now = max(w.now, next)
		w.step()
	}
}

func (w *world) step() {
	for l, ok := w.path.Take(w.now); ok; l, ok = w.path.Take(w.now) {
		if m := l.to.member(l.from.Member); l.to.in == l.room && m != nil && m.Seat == l.from {
			l.to.Receive(w.now, l.from.Member, l.Message)
			l.to.play()
		}
	}
	for _, g := range w.games {
		if g.Due() <= w.now {
			g.Wake(w.now, g.send)
			g.play()
		}
	}
}

// sumsEqual leaves out the removed, whom nobody answers.
func (w *world) sumsEqual() bool {
	for _, g := range w.games {
		members := w.members(g.in)
		heard := slices.DeleteFunc(slices.Clone(members), func(m *game) bool {
			return slices.ContainsFunc(members, func(judge *game) bool { return judge.room.book.Removed(m.Key()) })
		})
		if slices.ContainsFunc(heard, func(m *game) bool { return m.Sums() != heard[0].Sums() }) {
			return false
		}
	}
	return true
}
