// Package identity decides which key is behind each seat of a room. A roster only says where the seats are: a
// member is who its own signature says, for one session.
package identity

import (
	"time"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
)

const (
	// Patience is how long a game waits for a new member's first digest.
	Patience = 5 * time.Second
	// DisputeTime is how long a key counts as presented after its last digest.
	DisputeTime = 10 * time.Second
)

// Status is how far a member is known.
type Status string

// The four statuses.
const (
	Waiting      Status = "waiting" // not identified, but only just appeared
	Unidentified Status = "unidentified"
	Disputed     Status = "disputed" // identified, while another key claims the same seat
	Identified   Status = "identified"
)

// Member is what a game knows of who sits in one seat.
type Member struct {
	Seat message.Seat
	Key  eddsa.PublicKey
	ID   message.KeyID // 0 until it is identified
	Name string        // as signed: clean it before showing it

	appeared      node.Time
	presented     node.Time
	disputedUntil node.Time
}

// Appear returns the member behind a seat that a roster has just listed.
func Appear(now node.Time, seat message.Seat) Member { return Member{Seat: seat, appeared: now} }

// IsNew reports whether the member's first digest is still waited for.
func (m *Member) IsNew(now node.Time) bool { return now < m.appeared.Add(Patience) }

// Status says how far the member is known.
func (m *Member) Status(now node.Time) Status {
	switch {
	case m.ID == 0 && m.IsNew(now):
		return Waiting
	case m.ID == 0:
		return Unidentified
	case now < m.disputedUntil:
		return Disputed
	}
	return Identified
}

// Due returns when the status will change by itself, or Never.
func (m *Member) Due(now node.Time) node.Time {
	switch m.Status(now) {
	case Waiting:
		return m.appeared.Add(Patience)
	case Disputed:
		return m.disputedUntil
	}
	return node.Never
}
