package identity

import (
	"strings"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
)

// Outcome is what came of presenting an identity.
type Outcome string

// After the first three, the rest of the digest is read.
const (
	Repeated    Outcome = "the same as before"
	Taken       Outcome = "taken"
	TookOver    Outcome = "taken in place of another key"
	OtherName   Outcome = "another name in the same session"
	SessionOver Outcome = "a session that has ended"
	KeyInUse    Outcome = "another member's key"
	BadName     Outcome = "a zero byte in the name"
	Unsigned    Outcome = "not signed for this seat"
	OwnKey      Outcome = "this game's own key"
	Rival       Outcome = "a second key for the seat"
)

// Stands reports whether the member is now identified with the presented key.
func (o Outcome) Stands() bool { return o == Repeated || o == Taken || o == TookOver }

// Judge holds what an identity is checked against.
type Judge struct {
	Room   secret.Context
	Own    message.KeyID
	Ended  *Ended
	InUse  func(message.KeyID) bool // whether a member is identified with the key
	Passes func(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) bool
}

// Present makes the checks of an identity in their order, and identifies the member if all pass.
func (j Judge) Present(now node.Time, m *Member, claim message.Identity) Outcome {
	if m.ID != 0 && m.Key == claim.Key {
		return m.repeat(now, claim)
	}
	id := message.IDOf(claim.Key)
	if outcome, refused := j.refuses(m.Seat, id, claim); refused {
		return outcome
	}
	if m.dispute(now) {
		return Rival
	}
	outcome := Taken
	if m.ID != 0 {
		outcome = TookOver
	}
	*m = Member{Seat: m.Seat, Key: claim.Key, ID: id, Name: claim.Name, appeared: m.appeared, presented: now}
	j.endSessionBefore(m, claim)
	return outcome
}

// repeat costs no signature check: the identity was checked when it was taken. Rule identity.one-name.
func (m *Member) repeat(now node.Time, claim message.Identity) Outcome {
	if claim.Name != m.Name {
		return OtherName
	}
	m.presented = now
	return Repeated
}

// Rule identity.ended. Rule identity.one-member. Rule identity.binding. Rule identity.own-key.
func (j Judge) refuses(seat message.Seat, id message.KeyID, claim message.Identity) (Outcome, bool) {
	switch {
	case j.Ended.Has(id, seat.Session):
		return SessionOver, true
	case j.InUse(id):
		return KeyInUse, true
	case strings.Contains(claim.Name, "\x00"):
		return BadName, true
	case !j.Passes(claim.Key, claim.Signed(j.Room, seat), claim.Signature):
		return Unsigned, true
	case id == j.Own:
		return OwnKey, true
	}
	return "", false
}

// dispute reports whether the held key is still presented, and so keeps a second one out. Only one of the two is
// the member's, and nothing tells which. Rule identity.dispute. Rule identity.takeover.
func (m *Member) dispute(now node.Time) bool {
	if m.ID == 0 || now.Sub(m.presented) >= DisputeTime {
		return false
	}
	m.disputedUntil = now.Add(DisputeTime)
	return true
}

// endSessionBefore is the only way in which a session ends, and it ends for the signing key alone.
// Rule identity.only-holder.
func (j Judge) endSessionBefore(m *Member, claim message.Identity) {
	if claim.Before != 0 && claim.Before != m.Seat.Session {
		j.Ended.Add(m.ID, claim.Before)
	}
}
