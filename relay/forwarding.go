package relay

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	activeTime = 2 * time.Second

	// However small a share, it holds the largest datagram for seven. Rule capacity.smallest-share.
	smallestShareBurst = wire.MaxDatagram * (wire.MaxMembers - 1)
)

// The shares hold the rate by themselves. This burst leaves room for rooms that start one after another, each with the
// full share of its moment. Rule capacity.late-room.
const forwardingBurstSeconds = 4

// forwarding splits the relay's bytes equally among the rooms that forward. All shares refill alike, so one running
// sum stands for them all, and no change of size visits a room. Rule capacity.share.
type forwarding struct {
	limit  limit
	total  bucket
	active node.Agenda[*roomShare]

	unused share   // the share of a room that never forwards: the most that any can hold
	earned float64 // by each share since the start
	at     node.Time
}

// roomShare is one room's part of forwarding.
type roomShare struct {
	spentOfEarned float64 // it holds forwarding.earned less this
	activeUntil   node.Time
	counted       node.Alarm[*roomShare] // rings no later than activeUntil
}

func newForwarding(rate float64) forwarding {
	f := forwarding{limit: limit{rate: rate, burst: forwardingBurstSeconds * rate}}
	f.resize(0)
	return f
}

func (f *forwarding) open(now node.Time, s *roomShare) {
	f.resize(now)
	s.counted.Owner, s.spentOfEarned = s, f.earned-f.unused.limit.burst
}

func (f *forwarding) close(s *roomShare) { f.active.Set(&s.counted, node.Never) }

// take charges a room and the relay for all copies of a datagram, or neither.
func (f *forwarding) take(now node.Time, s *roomShare, amount float64) bool {
	wasIdle := now >= s.activeUntil
	s.activeUntil = now.Add(activeTime)
	if wasIdle {
		f.active.Set(&s.counted, s.activeUntil)
		f.resize(now)
	}
	f.earn(now)
	left := min(f.earned-s.spentOfEarned, f.unused.left(now, f.unused.limit))
	if left < amount || !f.total.take(now, f.limit, amount) {
		return false
	}
	s.spentOfEarned = f.earned - (left - amount)
	return true
}

func (f *forwarding) earn(now node.Time) {
	f.earned, f.at = f.earned+f.unused.limit.rate*now.Sub(f.at).Seconds(), now
}

// resize counts the active rooms again. Rule capacity.idle-rooms.
func (f *forwarding) resize(now node.Time) {
	for s := range f.active.Due(now) {
		if s.activeUntil > now {
			f.active.Set(&s.counted, s.activeUntil)
		}
	}
	f.earn(now)
	rate := f.limit.rate / float64(max(f.active.Len(), 1))
	f.unused.resize(now, limit{rate: rate, burst: max(rate, smallestShareBurst)})
}
