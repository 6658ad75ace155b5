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

type push struct {
	hash    message.Hash
	changed node.Time
}

// pushes are this game's own changes. What it learns from others travels in answers only.
type pushes struct {
	fresh  []message.Hash // get their time at the next Wake
	rounds [len(pushDelays)][]push
}

func (p *pushes) add(hash message.Hash) {
	waiting := len(p.fresh)
	for _, round := range p.rounds {
		waiting += len(round)
	}
	if waiting < maxPushes {
		p.fresh = append(p.fresh, hash)
	}
}

func (p *pushes) stamp(now node.Time) {
	for _, hash := range p.fresh {
		p.rounds[0] = append(p.rounds[0], push{hash, now})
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

// take returns up to limit different hashes that are due, and moves them on to their next round.
func (p *pushes) take(now node.Time, limit int) (hashes []message.Hash) {
	for i := range p.rounds {
		for len(hashes) < limit && len(p.rounds[i]) > 0 && p.rounds[i][0].changed.Add(pushDelays[i]) <= now {
			next := p.rounds[i][0]
			p.rounds[i] = p.rounds[i][1:]
			if i+1 < len(p.rounds) {
				p.rounds[i+1] = append(p.rounds[i+1], next)
			}
			if !slices.Contains(hashes, next.hash) {
				hashes = append(hashes, next.hash)
			}
		}
	}
	return hashes
}

// sendPushes sends each flag as it is now, if it is shared now. Rule merge.push.
func (e *Engine) sendPushes(send Sender) {
	p := &e.stay.pushes
	p.stamp(e.now)
	for p.due() <= e.now && e.mayStart() {
		var entries []message.Entry
		for _, hash := range p.take(e.now, message.MaxEntryBytes/message.FlagSize) {
			if flag := e.store.Flag(hash); e.room.book.Modes[flag.Category] == message.Shared {
				entries = append(entries, flag)
			}
		}
		e.sendEntries(send, wire.Everyone, entries)
	}
}
