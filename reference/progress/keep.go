package progress

import (
	"maps"
	"slices"
	"time"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/pool"
)

const (
	// keepDelay gathers the changes of records, which may come in every frame, into one write.
	keepDelay = time.Second
	// maxCounted is how many counted keys are kept, before only the admitted ones are.
	maxCounted = 4 * MaxAcceptedKeys
)

func (e *Engine) keepSoon() { e.keepDue = min(e.keepDue, e.now.Add(keepDelay)) }

// keepNow is for what the room cannot hand back. It is kept before anything more is sent.
func (e *Engine) keepNow() { e.keepDue = e.now }

// keepIfScarce lets no crash undo the find or the use of a key. Rupees and ammunition change too often for that.
// Rule pool.crash.
func (e *Engine) keepIfScarce(c *counter) {
	if c.Category == message.Keys {
		e.keepNow()
	}
}

// keep writes nothing under rules that may be a forger's, or before what was kept has been recalled. Rule pool.restart.
func (e *Engine) keep() {
	due, r := e.keepDue, e.room
	e.keepDue = node.Never
	if due == node.Never || e.config.Keep == nil || !r.recalled || r.accepted.signer == 0 && r.book.Signer != r.self.ID {
		return
	}
	kept := pool.Kept{
		Schema: e.Schema(), Charter: *r.book.InForce, Removed: r.book.Removals(), Counted: e.countedKeys(),
		Seeds: []eddsa.Seed{r.self.Seed}, Pools: map[message.Hash]pool.Memory{},
	}
	for _, earlier := range r.earlier {
		if r.book.Admits(earlier.ID) {
			kept.Seeds = append(kept.Seeds, earlier.Seed)
		}
	}
	for _, c := range e.counters {
		kept.Pools[c.Hash] = c.Clone()
		for _, record := range e.store.Records(c.Hash) {
			kept.Records = append(kept.Records, record)
		}
	}
	e.config.Keep(r.secret, kept)
}

func (e *Engine) countedKeys() []message.KeyID {
	r := e.room
	keys := slices.AppendSeq(append(slices.Clone(r.counted), r.self.ID), maps.Keys(r.accepted.keys))
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) > maxCounted {
		return slices.DeleteFunc(keys, func(key message.KeyID) bool { return !r.book.Admits(key) })
	}
	return keys
}

// findKept takes nothing on trust that the others would hold against this game.
func (e *Engine) findKept() {
	if e.config.Recall == nil {
		return
	}
	kept, found := e.config.Recall(e.room.secret)
	if c := kept.Charter; found && e.config.Verify(c.Maker, c.Signed(e.room.context), c.Signature) {
		e.room.kept = &kept
	}
}

// recall takes up an earlier start's pools, once the same key signs the rules and a save has been played. It does
// not vouch for that key: whose rules count is decided as in any new start. Rule pool.restart.
func (e *Engine) recall() {
	r := e.room
	if r.recalled {
		return
	}
	kept := r.kept
	if kept != nil && r.book.InForce == nil && kept.Charter.Maker == r.self.Key.Public() {
		e.recallCharter(kept)
	}
	if r.book.InForce == nil || e.Schema() == 0 {
		return
	}
	if kept != nil && kept.Charter.Maker == r.book.InForce.Maker {
		e.recallCharter(kept)
		e.recallKeys(kept)
		e.recallPools(kept)
	}
	r.recalled = true
	e.keepNow()
}

func (e *Engine) recallCharter(kept *pool.Kept) {
	if !e.room.book.Outdates(&kept.Charter) {
		e.adopt(&kept.Charter)
	}
	e.room.book.Remember(kept.Removed)
	e.store.KeepRecords(e.inPools)
}

func (e *Engine) recallKeys(kept *pool.Kept) {
	e.room.counted = append(e.room.counted, kept.Counted...)
	for _, seed := range kept.Seeds {
		e.room.addEarlier(identity.NewSelf(e.room.secret, seed))
	}
}

// recallPools carries nothing over a reset that came between the two starts. Rule pool.carry.
func (e *Engine) recallPools(kept *pool.Kept) {
	if kept.Schema != e.Schema() || kept.Charter.PoolsEpoch != e.room.book.InForce.PoolsEpoch {
		return
	}
	for _, c := range e.counters {
		c.Memory = kept.Pools[c.Hash].Clone()
	}
	for _, r := range kept.Records {
		if e.usable(r) && e.store.IsNewer(r, e.room.self.ID) && e.config.Verify(r.Key, r.Signed(e.room.context), r.Signature) {
			e.put(e.counterOf(r.Hash), r)
		}
	}
	e.room.behind = true
}
