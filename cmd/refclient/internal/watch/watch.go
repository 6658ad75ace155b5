// Package watch puts a mirror behind the Co-op tab and the game pane.
package watch

import (
	"cmp"
	"errors"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/mirror"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
)

var errMirror = errors.New("a mirror only holds what the room has")

// Watch is a [menu.Game] whose offer is the key that signs the room's rules.
type Watch struct {
	mirror *mirror.Mirror
	signer message.KeyID
	number progress.OfferNumber // counts the signers, since 32 bits of a key could be matched by another

	sums   message.Sums
	rows   []game.Row
	values map[message.Hash]int32
}

// New returns the watch over a mirror.
func New(m *mirror.Mirror) *Watch { return &Watch{mirror: m} }

// Facts implements [menu.Game].
func (w *Watch) Facts() menu.Facts {
	v := w.mirror.View()
	if v.Signer != w.signer {
		w.signer, w.number = v.Signer, w.number+1
	}
	f := menu.Facts{
		View:  player.View{View: v.Session, Link: v.Link, Key: v.Key, Offer: progress.Offer{State: progress.NoOffer, Rules: v.Rules}},
		Setup: menu.Setup{PlayerName: cmp.Or(v.Session.Name, mirror.DefaultName)}, Pools: v.Pools,
		Mirror: &menu.Mirror{State: v.State, Held: v.Held, Ended: v.Ended},
	}
	if f.Offer.Signer = v.Signer; v.State == progress.Unconfirmed {
		f.Offer.State, f.Offer.Number = progress.OfferPending, w.number
	}
	for _, m := range v.Members {
		member := player.Member{Member: m.Member}
		member.Listed, _ = v.Session.Roster.Find(m.ID)
		f.Members = append(f.Members, member)
		f.Mirror.Members = append(f.Mirror.Members, m)
	}
	return f
}

// Accept confirms the key that was shown under this number.
func (w *Watch) Accept(number progress.OfferNumber) error {
	if w.Facts().Offer.Number != number {
		return progress.ErrOfferChanged
	}
	return w.mirror.Confirm(w.signer)
}

// Leave implements [menu.Game].
func (w *Watch) Leave() { w.mirror.Exit() }

// Create is refused.
func (*Watch) Create(secret.Secret) error { return errMirror }

// Join is refused.
func (*Watch) Join(secret.Secret) error { return errMirror }

// Remove is refused.
func (*Watch) Remove(message.KeyID) error { return errMirror }

// Kick is refused.
func (*Watch) Kick(message.Seat) error { return errMirror }

// Reset is refused.
func (*Watch) Reset() error { return errMirror }

// Change is refused.
func (*Watch) Change(settings.Key, string) error { return errMirror }

// Set is refused.
func (*Watch) Set(message.Hash, int32) error { return errMirror }

// Rows returns the pools and flags that the mirror holds.
func (w *Watch) Rows() []game.Row {
	if sums := w.mirror.Sums(); sums != w.sums {
		w.sums, w.rows, w.values = sums, nil, map[message.Hash]int32{}
		for _, p := range w.mirror.View().Pools {
			w.add(p.Category, p.Hash, int32(p.Value))
		}
		for _, flag := range w.mirror.Flags() {
			w.add(flag.Category, flag.Hash, int32(flag.Value))
		}
	}
	return w.rows
}

// add takes everything for a count, since the wire does not say which flags are on or off.
func (w *Watch) add(category message.Category, hash message.Hash, value int32) {
	w.rows = append(w.rows, game.Row{Row: message.Row{Hash: hash, Category: category, IsCount: true}})
	w.values[hash] = value
}

// Value returns what the mirror holds for one of its rows.
func (w *Watch) Value(hash message.Hash) int32 { return w.values[hash] }
