package charter

import (
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/coopspec/reference/message"
)

// MaxRemovals is how many removed keys a game remembers, so that a hostile maker cannot fill its memory.
const MaxRemovals = 65536

// Book is a room's charter in force, and the removals of those before it.
type Book struct {
	InForce *message.Charter // as signed; nil for none
	Signer  message.KeyID
	Modes   message.Modes // corrected; all Own without a charter

	removals *simplelru.LRU[message.KeyID, struct{}]
}

// NewBook returns a book with no charter.
func NewBook() *Book {
	removals, _ := simplelru.NewLRU[message.KeyID, struct{}](MaxRemovals, nil) // fails only for a size below 1
	return &Book{removals: removals}
}

// Outdates reports whether the charter in force is by the same key as c, and no earlier. Rule charter.later-epoch.
func (b *Book) Outdates(c *message.Charter) bool {
	return b.InForce != nil && c.Maker == b.InForce.Maker && c.Epoch <= b.InForce.Epoch
}

// Adopt puts a checked charter in force. The signer can change only while the player has accepted none, so the old
// one may have been a forger, and its removals go with it. Rule charter.foreign-removal.
func (b *Book) Adopt(c *message.Charter) {
	signer := message.IDOf(c.Maker)
	if signer != b.Signer {
		b.removals.Purge()
	}
	b.InForce, b.Signer, b.Modes = c, signer, Correct(c.Modes)
	b.Remember(c.Removed)
}

// Remember keeps keys removed, also after the charter's short list has dropped them. Rule charter.removed.
func (b *Book) Remember(removed []message.KeyID) {
	for _, key := range removed {
		if key != 0 {
			b.removals.Add(key, struct{}{})
		}
	}
}

// Removed reports whether the maker has removed a key.
func (b *Book) Removed(key message.KeyID) bool { return b.removals.Contains(key) }

// Removals returns all removed keys.
func (b *Book) Removals() []message.KeyID { return b.removals.Keys() }

// Lists reports whether a key is on the list of those admitted to the pools, removed or not.
func (b *Book) Lists(key message.KeyID) bool {
	return b.InForce != nil && slices.Contains(b.InForce.Admitted, key)
}

// Admits reports whether a key may use the pools. A removal wins over the list.
func (b *Book) Admits(key message.KeyID) bool { return b.Lists(key) && !b.Removed(key) }
