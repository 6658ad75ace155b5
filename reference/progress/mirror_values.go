package progress

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// categoryLimits are the highest values in the real game's table. Some items are on or off, but the wire does not say which.
var categoryLimits = [message.Categories]message.Value{
	message.Progress: 1, message.Items: 999, message.Songs: 1, message.Quest: 999,
	message.Keys: 15, message.Rupees: 999, message.Ammo: 999,
}

func rowOf(category message.Category, hash message.Hash) message.Row {
	return message.Row{Hash: hash, Category: category, IsCount: categoryLimits[category] > 1, Limit: categoryLimits[category]}
}

// takeFlag gives no strike for a hash that is held in another category: nothing tells which of the two is wrong.
// Rule merge.own-category. Rule merge.limit.
func (x *Mirror) takeFlag(m *member, f message.Flag) {
	switch e := x.engine; {
	case e.Schema() == 0 || e.room.book.Modes[f.Category] != message.Shared || !x.vouchedFor(m.ID) || f.Value == 0:
	case f.Value > categoryLimits[f.Category]:
		e.strike(m, f.Category, f.Hash, AboveLimit)
	case x.store.Learn(rowOf(f.Category, f.Hash)) && x.store.Merge(f.Hash, f.Value):
		x.sources[f.Hash] = m.ID
	}
}

// forgetRemoved drops what a removed key gave, since games hold a made-up flag against whoever passes it on. What is
// true comes back from the players who have it.
func (x *Mirror) forgetRemoved() {
	for hash, source := range x.sources {
		if x.engine.room.book.Removed(source) {
			x.store.Forget(hash)
			delete(x.sources, hash)
		}
	}
}

// takeRecord goes by the key that signed the record, whoever delivers it. Rule merge.records. Rule strike.records.
func (x *Mirror) takeRecord(m *member, r message.Record) {
	e, key := x.engine, message.IDOf(r.Key)
	usable := e.Schema() != 0 && e.room.book.Modes[r.Category] == message.Pool && e.inPools(key, r.PoolsEpoch) && pool.ShareOf(key, r).InBounds()
	if !usable || !x.store.IsNewer(r, 0) {
		return
	}
	switch e.check(m, r.Key, r.Signed(e.room.context), r.Signature) {
	case failed:
		e.strike(m, r.Category, r.Hash, ForgedRecord)
	case passed:
		if x.store.Learn(rowOf(r.Category, r.Hash)) {
			x.store.Put(r)
		}
	}
}
