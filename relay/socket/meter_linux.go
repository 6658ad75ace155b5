package socket

import "time"

const (
	// meterSpan is how many datagrams are taken together, so that a few that come at once do not look like traffic.
	meterSpan = 512
	// loneReads in a row end the pauses for the span: a peer that waits for each answer is only slowed by them.
	loneReads = 4
)

// meter knows how datagrams have lately come.
type meter struct {
	count int
	since time.Time
	gap   time.Duration // between two, in the last span; 0 until it is known
	lone  int
}

// add notes a read of count datagrams.
func (m *meter) add(count int, now func() time.Time) {
	if m.lone++; count > 1 {
		m.lone = 0
	}
	if m.count += count; m.count >= meterSpan {
		end := now()
		*m = meter{since: end, gap: end.Sub(m.since) / time.Duration(m.count)}
	}
}

// worthPausing reports whether two or more datagrams are likely to come in a pause.
func (m *meter) worthPausing(pause time.Duration) bool {
	return m.gap > 0 && m.gap <= pause/2 && m.lone < loneReads
}
