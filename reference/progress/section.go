package progress

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
)

// readSection uses up a counter only for a signature that passes. One that fails is no strike, since anyone with
// the secret can send it. Rule section.signature. Rule strike.forgeries.
func (e *Engine) readSection(m *member, body []byte, r reader) {
	s, err := message.ParseSection(body)
	if !e.inGoodStanding(m) || err != nil || s.Schema != e.Schema() || !m.window.admits(s.Counter) {
		return
	}
	if e.check(m, m.Key, s.Signed(e.room.context, m.Seat), s.Signature) != passed {
		return
	}
	m.window.take(s.Counter)
	entries, _ := s.Entries() // those before a fault count
	for _, entry := range entries {
		if m.ignored() {
			return
		}
		switch entry := entry.(type) {
		case message.Flag:
			r.takeFlag(m, entry)
		case message.Record:
			r.takeRecord(m, entry)
		}
	}
}

// Rule offer.nothing-before. Rule merge.own-category. Rule merge.table. Rule merge.limit.
func (e *Engine) takeFlag(m *member, f message.Flag) {
	if e.room.book.Modes[f.Category] != message.Shared || !e.room.accepted.has(m.ID) {
		return
	}
	switch row, known := e.store.Table().Row(f.Hash); {
	case !known || row.Category != f.Category:
		e.strike(m, f.Category, f.Hash, NotInTable)
	case f.Value > row.Limit:
		e.strike(m, f.Category, f.Hash, AboveLimit)
	case e.store.Merge(f.Hash, f.Value):
		m.askUntil = e.now.Add(digestPeriod)
		if e.config.Trace {
			e.config.Report(EntryReceived{From: m.Seat.Member, Entry: f})
		}
	}
}

// takeRecord needs no acceptance: all games store the same records, and each chooses which to count. An unusable one
// is no strike, since its sender may hold a newer charter. Rule merge.records. Rule strike.records.
func (e *Engine) takeRecord(m *member, r message.Record) {
	if e.room.book.Modes[r.Category] != message.Pool || !e.usable(r) {
		e.config.Report(Refused{m.Seat.Member, r.Category, r.Hash, UnusableRecord, m.strikes})
		return
	}
	if !e.store.IsNewer(r, e.room.self.ID) {
		return
	}
	switch e.check(m, r.Key, r.Signed(e.room.context), r.Signature) {
	case failed:
		e.strike(m, r.Category, r.Hash, ForgedRecord)
	case passed:
		if c := e.counterOf(r.Hash); e.put(c, r) {
			e.claimAgain(c)
		}
		if e.config.Trace {
			e.config.Report(EntryReceived{From: m.Seat.Member, Entry: r, Contributor: e.contributor(r)})
		}
	}
}

func (e *Engine) usable(r message.Record) bool {
	row, known := e.store.Table().Row(r.Hash)
	key := message.IDOf(r.Key)
	return known && row.Category == r.Category && r.Category.HasCounters() &&
		pool.ShareOf(key, r).InBounds() && e.inPools(key, r.PoolsEpoch)
}

// Rule pool.admitted.
func (e *Engine) inPools(key message.KeyID, epoch message.PoolsEpoch) bool {
	return e.room.book.Admits(key) && epoch == e.room.book.InForce.PoolsEpoch
}

// Rule strike.limit.
func (e *Engine) strike(m *member, category message.Category, hash message.Hash, why Refusal) {
	m.strikes++
	e.config.Report(Refused{m.Seat.Member, category, hash, why, m.strikes})
	if m.ignored() {
		e.config.Report(Ignored{m.Seat.Member})
	}
}
