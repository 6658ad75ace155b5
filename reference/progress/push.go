package progress

import (
	"slices"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// maxPushes is how many changes wait to be pushed. The digests repair the rest.
const maxPushes = 4096

// pushDelays say when a change is sent, so that one lost datagram does not cost a digest's period. Rule merge.push.
var pushDelays = [...]time.Duration{0, 80 * time.Millisecond, 250 * time.Millisecond}

// change names a flag, or with a key that key's record of a pool.
type change struct {
	hash message.Hash
	key  message.KeyID
}

type push struct {
	change
	changed node.Time
}

// pushes are this game's own changes. What it learns from others travels in answers only.
type pushes struct {
	fresh  []change // get their time at the next Wake
	rounds [len(pushDelays)][]push
}

func (e *Engine) push(c change) {
	if e.touched = true; e.stay != nil {
		e.stay.pushes.add(c)
	}
}

func (p *pushes) add(c change) {
	waiting := len(p.fresh)
	for _, round := range p.rounds {
		waiting += len(round)
	}
	if waiting < maxPushes {
		p.fresh = append(p.fresh, c)
	}
}

func (p *pushes) stamp(now node.Time) {
	for _, c := range p.fresh {
		p.rounds[0] = append(p.rounds[0], push{c, now})
	}
	p.fresh = nil
}

func (p *pushes) due() node.Time {
	due := node.Never
	for i, round := range p.rounds {
		if len(round) > 0 {
			due = min(due, round[0].changed.Add(pushDelays[i]))
		}
	}
	return due
}

// take returns up to limit different changes that are due, and moves them on to their next round.
func (p *pushes) take(now node.Time, limit int) (changes []change) {
	for i := range p.rounds {
		for len(changes) < limit && len(p.rounds[i]) > 0 && p.rounds[i][0].changed.Add(pushDelays[i]) <= now {
			next := p.rounds[i][0]
			p.rounds[i] = p.rounds[i][1:]
			if i+1 < len(p.rounds) {
				p.rounds[i+1] = append(p.rounds[i+1], next)
			}
			if !slices.Contains(changes, next.change) {
				changes = append(changes, next.change)
			}
		}
	}
	return changes
}

// sendPushes sends each entry as it is now, if it counts now. Rule merge.push.
func (e *Engine) sendPushes(send Sender) {
	p := &e.stay.pushes
	p.stamp(e.now)
	for p.due() <= e.now && e.mayStart() {
		var entries []message.Entry
		for _, c := range p.take(e.now, flagsPerMessage) {
			if entry, counts := e.entry(c); counts && e.otherSchema() == 0 {
				entries = append(entries, entry)
			}
		}
		e.sendEntries(send, wire.Everyone, entries)
	}
}

func (e *Engine) entry(c change) (_ message.Entry, counts bool) {
	if c.key == 0 {
		flag := e.store.Flag(c.hash)
		return flag, e.room.book.Modes[flag.Category] == message.Shared
	}
	record, held := e.store.Record(c.hash, c.key)
	return record, held && e.room.book.Modes[record.Category] == message.Pool
}
