// Package ledger keeps the books of a simulated room, and checks the promises of the protocol's description against
// what the players' saves hold.
//
// It shares no code with the reference, and sees no message. It keeps an account for each player, not for each key,
// so a restart changes nothing in it. Where an outcome depends on which messages have arrived, it allows a [Range].
package ledger

import "fmt"

// Limit is the most keys that a save can hold.
const Limit = 15

type (
	// Key is a signing key's id.
	Key uint64
	// Flag is a piece of progress.
	Flag uint32
)

// Rules are the parts of a charter that bear on the pool.
type Rules struct {
	Resets            int
	Admitted, Removed []Key
}

// Promise is one thing that the description says of every room.
type Promise string

// The promises. A removal that does not give back what was taken shows as a key that is lost or made.
const (
	OnlyAccepted Promise = "nothing comes from a key that was not accepted"
	FlagsArrive  Promise = "a flag reaches everyone who accepted its holder"
	NoKeyLost    Promise = "no key is lost"
	NoKeyMade    Promise = "no key is made"
	EqualPools   Promise = "equal acceptance gives equal pools"
	Settles      Promise = "a room that is left alone comes to rest"
)

// Breach is a broken promise.
type Breach struct {
	Promise Promise
	How     string
}

func (b *Breach) Error() string { return fmt.Sprintf("%s, but %s", b.Promise, b.How) }

func breach(promise Promise, format string, args ...any) *Breach {
	return &Breach{promise, fmt.Sprintf(format, args...)}
}

// Ledger is one room's. The zero value has no players.
type Ledger struct {
	// Checks counts the pools that were checked in a game, and Exact those of them with only one right answer.
	Checks, Exact int

	holders map[Key]*Player
	pools   []*pool // one for each reset
}

type pool struct{ accounts []*account }

// Add returns a player with an empty save, who is in no room.
func (l *Ledger) Add(name string) *Player {
	if l.holders == nil {
		l.holders = map[Key]*Player{}
	}
	return &Player{
		Name: name, ledger: l, accepted: map[Key]bool{}, removed: map[Key]bool{}, opened: map[Flag]bool{},
		held: map[*account]int{}, rested: map[*account]int{}, own: map[*pool]*account{},
	}
}

func (l *Ledger) poolAfter(resets int) *pool {
	for len(l.pools) <= resets {
		l.pools = append(l.pools, &pool{})
	}
	return l.pools[resets]
}
