package capture

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// heldPool is one counter's records. They are kept whether admitted or not, since the charter may be seen later.
type heldPool struct {
	*Pool
	hash       message.Hash
	limit      pool.Amount
	records    []heldRecord
	arithmetic *pool.Pool // follows the moves of restarted games
	epoch      message.PoolsEpoch
	news       []news // from the SECTION at hand
}

type heldRecord struct {
	message.Record
	pool.Share
}

// news is a record that has replaced another, or none.
type news struct {
	heldRecord
	twice pool.Amount
}

// limitOf returns a counter's highest value in the game's table, which never travels.
func limitOf(category message.Category) pool.Amount {
	if category == message.Keys {
		return 15
	}
	return 999
}

func (a *analysis) poolOf(x *sealed, r message.Record) *heldPool {
	if i := slices.IndexFunc(x.pools, func(p *heldPool) bool { return p.hash == r.Hash }); i >= 0 {
		return x.pools[i]
	}
	if !a.limits.pools.take() {
		return nil
	}
	limit := limitOf(r.Category)
	p := &heldPool{Pool: &Pool{Category: r.Category.String(), Hash: r.Hash.String()}, hash: r.Hash, limit: limit, arithmetic: pool.New(limit)}
	if c := x.book.InForce; c != nil {
		p.epoch = c.PoolsEpoch
	}
	x.pools = append(x.pools, p)
	return p
}

// record stores a record that is newer than its key's. Rule merge.records.
func (a *analysis) record(from *seat, r message.Record) {
	x := from.player.room.sealed
	p := a.poolOf(x, r)
	if p == nil {
		return
	}
	i := slices.IndexFunc(p.records, func(held heldRecord) bool { return held.Record.Key == r.Key && held.PoolsEpoch == r.PoolsEpoch })
	if i >= 0 && !newer(r, p.records[i].Record) {
		return
	}
	next := heldRecord{r, pool.ShareOf(message.IDOf(r.Key), r)}
	switch {
	case !eddsa.Verify(r.Key, r.Signed(x.context), r.Signature):
		a.accuse("pool.bounds", from.player.party(), "a record of %s lacks the signature of key %s", r.Hash, next.Share.Key)
		return
	case !next.InBounds():
		a.accuse("pool.bounds", from.player.party(), "a record of %s has a number beyond %d", r.Hash, pool.Max)
		return
	case i < 0 && len(p.records) == maxRecordsPerPool:
		a.limits.pools.refused++
		return
	}
	if x.counts(next) {
		p.news = append(p.news, news{next, a.countedTwice(x, p, next)})
		p.arithmetic.Store(shares(x.admitted(p)), next.Share, r.Sequence)
	}
	if i < 0 {
		p.records = append(p.records, next)
	} else {
		p.records[i] = next
	}
}

func newer(r, held message.Record) bool {
	return r.Sequence > held.Sequence || r.Sequence == held.Sequence && bytes.Compare(r.Signature[:], held.Signature[:]) > 0
}

// counts is whether a game stores a record. Rule pool.admitted.
func (x *sealed) counts(r heldRecord) bool {
	return x.book.Admits(r.Share.Key) && r.PoolsEpoch == x.book.InForce.PoolsEpoch && x.book.Modes[r.Category] == message.Pool
}

func (x *sealed) admitted(p *heldPool) []heldRecord {
	return slices.DeleteFunc(slices.Clone(p.records), func(r heldRecord) bool { return !x.counts(r) })
}

func shares(records []heldRecord) (all pool.Shares) {
	for _, r := range records {
		all = append(all, r.Share)
	}
	return all
}

// value is what a game would show that had accepted everyone, before its limit and capacity.
func (x *sealed) value(p *heldPool) int64 {
	records := x.admitted(p)
	p.arithmetic.Moves.Link(slices.Concat(x.book.InForce.Admitted, x.book.InForce.Removed), func(key message.KeyID) message.RecordSequence {
		if i := slices.IndexFunc(records, func(r heldRecord) bool { return r.Share.Key == key }); i >= 0 {
			return records[i].Sequence
		}
		return 0
	})
	trust := pool.Trust{Counts: x.book.Lists, Removed: x.book.Removed}
	return int64(p.arithmetic.Value(pool.Room{Stored: shares(records), Trust: trust}))
}

// stepPools tells of a SECTION's records only once all are stored, since a restarted game moves its share in two.
func (a *analysis) stepPools(x *sealed) {
	for _, p := range x.pools {
		if len(p.news) == 0 {
			continue
		}
		value := x.value(p)
		var twice pool.Amount
		for _, n := range p.news {
			text := fmt.Sprintf("%s %s is %d: %s signs base %d, gains %d, spends %d",
				p.Category, p.Hash, value, x.called(n.Share.Key), n.Share.Base, n.Share.Gains, n.Share.Spends)
			if twice += n.twice; n.twice > 0 {
				text += fmt.Sprintf(", which counts %d twice", n.twice)
			}
			if value != 0 || p.Value != 0 || n.Share.Gains+n.Share.Spends > 0 { // each game joins every pool, most at 0
				a.tell(x.room, Pooled, nil, "%s", text)
			}
		}
		p.news = nil
		a.step(p, value, twice)
	}
}

// revaluePools follows a charter. After a reset a pool keeps its value until the first record carries it over.
func (a *analysis) revaluePools(x *sealed) {
	for _, p := range x.pools {
		if epoch := x.book.InForce.PoolsEpoch; p.epoch != epoch {
			p.epoch, p.arithmetic = epoch, pool.New(p.limit)
			p.records = slices.DeleteFunc(p.records, func(r heldRecord) bool { return r.PoolsEpoch < epoch })
		}
		if value := x.value(p); len(p.records) > 0 && value != p.Value {
			a.tell(x.room, Pooled, nil, "%s %s is %d under the new charter", p.Category, p.Hash, value)
			a.step(p, value, 0)
		}
	}
}

func (a *analysis) step(p *heldPool, value int64, twice pool.Amount) {
	if (len(p.Steps) == 0 || value != p.Value) && a.limits.events.take() {
		p.Steps = append(p.Steps, Step{a.now, value, int64(twice)})
	}
	p.Value = value
}
