package progress

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/secret"
)

// departingStories differ from the C engine on purpose. Those about a restart (pools.md 1) do not, since their games
// have no profile.
var departingStories = map[string][]fault{
	"new-pool-joined-before-acceptance.json": {joinsUnacceptedPool},
	"rule-switched-to-shared.json":           {joinsUnacceptedPool},
	"relay-restart-after-pickups.json":       {forgetsLostRoom},
	"random-11.json":                         {forgetsRecords},
	"random-18.json":                         {forgetsRecords},
	"random-19.json":                         {forgetsRecords},
	"random-20.json":                         {forgetsRecords},
	"random-51.json":                         {forgetsRecords},
}

func TestInteropSyncStories(t *testing.T) {
	eachRecording(t, "sync-stories", ".json", func(t *testing.T, name string, content []byte) {
		var s story
		require.NoError(t, json.Unmarshal(content, &s))
		require.NotEmpty(t, s.Steps)
		compareWithC(t, departingStories[name], []fault{forgetsLostRoom, keepsRemovedGains, joinsUnacceptedPool, forgetsRecords},
			func(faults []fault) string { return s.replay(t, faults) })
	})
}

// recordedAfter is how long the C engine was given after each step.
const recordedAfter = 30 * time.Second

type story struct {
	Table   recordedTable
	Players map[string]struct{ Save, Capacity values }
	Steps   []struct {
		Actions []action
		outcome
	}
}

type action struct {
	Do, Player, Room, Name, Flag, Counter, Key string
	Rules                                      map[string]string
	Save                                       values
	Value, Amount                              message.Value
	OK                                         bool
	RelayDrops                                 bool `json:"relay_drops"`
}

type outcome struct {
	Expect    map[string]shown
	SumsEqual bool `json:"sums_equal"`
}

type shown struct {
	Offer           OfferState
	Flags, Counters values                            `json:",omitempty"`
	Took            map[string]map[string]pool.Amount `json:",omitempty"`
}

type telling struct {
	*world
	t       *testing.T
	table   recordedTable
	faults  []fault
	players map[string]*game
	starts  map[string]int
	keys    map[message.KeyID]string // as the story names them
}

// replay returns the first difference from the recording, or nothing.
func (s story) replay(t *testing.T, faults []fault) string {
	r := telling{newWorld(1, s.Table.build(t, 1)), t, s.Table, faults, map[string]*game{}, map[string]int{}, map[message.KeyID]string{}}
	r.frame = func(e *Engine) { withFaults(e, faults, e.JoinPools) }
	for _, name := range slices.Sorted(maps.Keys(s.Players)) {
		r.players[name], r.starts[name] = r.add(name, s.Table.save(s.Players[name].Save), s.Table.save(s.Players[name].Capacity)), 1
	}
	for i, step := range s.Steps {
		for _, a := range step.Actions {
			if ok := r.do(a); ok != a.OK {
				return fmt.Sprintf("in step %d: %s by %s gave %t", i+1, a.Do, a.Player, ok)
			}
		}
		r.run(recordedAfter)
		if difference := differ(t, step.outcome, r.outcome()); difference != "" {
			return fmt.Sprintf("after step %d\n%s", i+1, difference)
		}
	}
	return ""
}

func (r *telling) do(a action) (ok bool) {
	g := r.players[a.Player]
	switch a.Do {
	case "accept":
		return g.Accept(g.Offer().Number) == nil
	case "remove":
		return r.remove(g, a)
	case "reset":
		return g.ResetPools() == nil
	case "create", "join":
		r.enter(g, a)
	case "leave":
		r.leave(g)
	case "reconnect":
		g.reconnect()
	case "rename":
		g.name = a.Name
		g.reconnect()
	case "relay_restart":
		r.restartRelay()
	case "rules":
		g.SetRules(modesOf(r.t, a.Rules))
	case "restart":
		r.restart(g, a)
	default:
		r.play(g, a)
	}
	return false
}

func (r *telling) play(g *game, a action) {
	switch a.Do {
	case "set":
		g.set(r.table.hash(a.Flag), a.Value)
	case "gain":
		g.set(r.table.hash(a.Counter), g.save[r.table.hash(a.Counter)]+a.Amount)
	case "spend":
		g.set(r.table.hash(a.Counter), g.save[r.table.hash(a.Counter)]-min(a.Amount, g.save[r.table.hash(a.Counter)]))
	case "capacity":
		g.capacities[r.table.hash(a.Counter)] = a.Value
		g.SetCapacity(r.table.hash(a.Counter), a.Value)
	case "pause", "title":
		g.playing = false
	case "resume":
		g.resume()
	default:
		require.Equal(r.t, "load", a.Do)
		g.load(r.table.save(a.Save))
		r.mayForget(g, forgetsRecords)
	}
}

func (r *telling) mayForget(g *game, f fault) {
	if slices.Contains(r.faults, f) {
		g.forgetOthersRecords()
	}
}

func (r *telling) enter(g *game, a action) {
	room := firstRoom
	if a.Room == "second" {
		room = secondRoom
	}
	if a.Do == "create" {
		g.SetRules(modesOf(r.t, a.Rules))
	}
	if !g.in.IsZero() {
		r.leave(g)
	}
	g.enter(room, a.Do == "create")
	if _, named := r.keys[g.Key()]; !named {
		r.keys[g.Key()] = a.Player
		if _, isMaker := g.makerSeeds[room]; !isMaker && r.starts[a.Player] > 1 {
			r.keys[g.Key()] = fmt.Sprintf("%s#%d", a.Player, r.starts[a.Player])
		}
	}
}

func (r *telling) leave(g *game) {
	g.leave()
	r.mayForget(g, forgetsRecords)
}

func (r *telling) restartRelay() {
	for _, g := range r.games {
		if g.in.IsZero() {
			continue
		}
		g.in = secret.Secret{}
		if g.LoseRoom(); slices.Contains(r.faults, forgetsLostRoom) {
			g.Leave()
			g.forgetOthersRecords()
		}
	}
}

func (r *telling) restart(g *game, a action) {
	g.leave()
	g.start(g.Settings())
	r.starts[a.Player]++
	if a.Save != nil {
		g.load(r.table.save(a.Save))
	}
}

// remove takes a key that never was in the maker's room for one that the room does not know.
func (r *telling) remove(maker *game, a action) bool {
	for key, name := range r.keys {
		if name != a.Key {
			continue
		}
		if _, err := maker.Remove(key); err != nil {
			continue
		}
		for _, g := range r.members(maker.in) {
			if a.RelayDrops && g.Key() == key {
				r.leave(g)
			}
		}
		return true
	}
	return false
}

func modesOf(t *testing.T, rules map[string]string) (modes message.Modes) {
	for category := range message.Categories {
		mode := slices.Index([]string{"own", "shared", "pool"}, rules[category.String()])
		require.GreaterOrEqual(t, mode, 0, "the rule for %s", category)
		modes[category] = message.Mode(mode)
	}
	return modes
}

func (r *telling) outcome() outcome {
	o := outcome{Expect: map[string]shown{}, SumsEqual: r.sumsEqual()}
	for name, g := range r.players {
		s := shown{g.Offer().State, values{}, values{}, r.took(g)}
		if g.in.IsZero() {
			s.Offer = "out"
		}
		for hash, value := range g.save {
			if row, _ := r.world.table.Row(hash); value > 0 && row.Category.HasCounters() {
				s.Counters[r.table.name(hash)] = value
			} else if value > 0 {
				s.Flags[r.table.name(hash)] = value
			}
		}
		o.Expect[name] = s
	}
	return o
}

func (r *telling) took(g *game) map[string]map[string]pool.Amount {
	if !g.IsMaker() {
		return nil
	}
	took := map[string]map[string]pool.Amount{}
	for _, taking := range g.Takings() {
		took[r.keys[taking.Key]] = map[string]pool.Amount{}
		for category, amount := range taking.Took {
			if amount > 0 {
				took[r.keys[taking.Key]][message.Category(category).String()] = amount
			}
		}
	}
	return took
}
