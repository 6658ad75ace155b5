package identity

import (
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Self is a game's own identity in one room.
type Self struct {
	Seed     eddsa.Seed
	Key      eddsa.PrivateKey
	ID       message.KeyID
	Seat     message.Seat
	Identity message.Identity // signed for Seat
}

// NewSelf returns the holder of the key that a seed gives in a room, with no seat yet.
func NewSelf(room secret.Secret, seed eddsa.Seed) Self {
	key := room.SigningKey(seed)
	return Self{Seed: seed, Key: key, ID: message.IDOf(key.Public())}
}

// Sit signs the identity for a seat, and reports whether the seat is new. A new session names the one before it, and
// only a new session can bring a new name. Rule identity.own. Rule identity.names-before.
func (s *Self) Sit(room secret.Context, seat message.Seat, name string) bool {
	if seat == s.Seat {
		return false
	}
	if seat.Session != s.Seat.Session {
		s.Identity = message.Identity{Before: s.Seat.Session, Name: wire.CleanName(name)}
	}
	s.Seat, s.Identity = seat, s.Identity.Sign(room, seat, s.Key)
	return true
}
