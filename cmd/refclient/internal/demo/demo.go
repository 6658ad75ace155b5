// Package demo is a room with scripted friends, one of whom drains a pool. They are real games on a real relay, and
// keep their saves in memory.
package demo

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/relay"
)

// Things of the built-in table.
const (
	keys       message.Hash = 0x40000001
	rupees     message.Hash = 0xa77921d7
	firstChest message.Hash = 0x10000001
	chests                  = 200
)

var songs = []message.Hash{0x01c20002, 0xb492ac33, 0xd3f8bfcc}

const (
	beat = 1500 * time.Millisecond
	// The beats after the acceptance at which the friends stop finding keys, and Dag begins to spend them.
	lastKeyBeat = 4
	drainBeat   = 8
)

// Demo is the room. Only the network's owner may use it.
type Demo struct {
	Player *game.Game // the user's, who makes the room

	network          node.Network
	tomas, ines, dag *game.Game
	invited          secret.Secret
	beats            int
	next             node.Time
	played           bool // the user has been seen to accept
	drained          bool
}

// Start puts a relay and four games on the network, at this address.
func Start(network node.Network, at netip.Addr, observe func(player.Event)) (*Demo, error) {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	rooms := relay.DefaultRoomsPerNetwork
	port, err := network.Attach(netip.AddrPortFrom(at, 0), relay.New(relay.Config{MaxRooms: rooms, RoomsPerNetwork: rooms}, rand.NewChaCha8(seed)))
	start := func(name, accept string, observe func(player.Event)) (g *game.Game) {
		if err != nil {
			return nil
		}
		saved := &profile.Memory{Saved: profile.Values{}, INI: "coop = 1\ncoop_rupees = pool\ncoop_name = " + name}
		environment := map[string]string{settings.KeyServer.Variable(): port.Address().String(), settings.KeyAccept.Variable(): accept}
		if g, err = game.New(game.Config{Environment: environment, Profile: saved, Observe: observe}); err == nil {
			err = g.Attach(network, at)
		}
		return g
	}
	d := &Demo{
		network: network, Player: start("Mira", "ask", observe),
		tomas: start("Tomas", "always", nil), ines: start("Ines", "always", nil), dag: start("Dag", "always", nil),
	}
	if err != nil {
		return nil, err
	}
	return d, d.Player.Create(secret.Secret{})
}

// Turn lets the friends act. Call it after each turn of the network.
func (d *Demo) Turn() {
	view := d.Player.View()
	if view.State.Seated() && view.Secret != d.invited {
		d.invited, d.beats, d.played, d.drained = view.Secret, 0, false, false
		for _, friend := range []*game.Game{d.tomas, d.ines, d.dag} {
			_ = friend.Join(view.Secret) // it has a relay
		}
	}
	if now := d.network.Now(); view.Offer.State == progress.OfferAccepted && now >= d.next {
		d.next, d.beats, d.played = now.Add(beat), d.beats+1, true
		d.play()
	}
}

func (d *Demo) play() {
	gain := func(friend *game.Game, hash message.Hash, more int32) { _ = friend.Set(hash, friend.Value(hash)+more) } // all are in the table
	switch {
	case d.beats <= lastKeyBeat:
		gain(d.tomas, keys, 1)
	case d.beats == drainBeat:
		gain(d.dag, keys, -d.dag.Value(keys))
	}
	if d.beats < drainBeat || d.beats%3 == 0 {
		gain(d.ines, firstChest+message.Hash(d.beats*7%chests), 1)
	}
	if d.beats%6 == 2 {
		gain(d.tomas, songs[d.beats/6%len(songs)], 1)
		gain(d.ines, rupees, min(20, 999-d.ines.Value(rupees)))
	}
}

// Guide says what to try next.
func (d *Demo) Guide(page menu.Page) string {
	has := func(kind menu.RowKind) bool {
		return slices.ContainsFunc(page.Rows, func(r menu.Row) bool { return r.Kind == kind })
	}
	d.drained = d.drained || has(menu.SpenderRow) && d.beats >= drainBeat
	dagIsGone := !slices.ContainsFunc(d.Player.View().Members, func(m player.Member) bool { return m.Name == "Dag" && !m.Removed })
	switch {
	case page.Screen != menu.InRoom:
		return "Make a room, and the friends come. Or press q to quit."
	case has(menu.OfferRow) || !d.played:
		return "You made a room, and three friends came. Press Enter to read the offer."
	case dagIsGone:
		return "Dag is out, and what he took is back. Play on, or press q to quit."
	case d.drained:
		return "Dag has emptied the keys! Go down to his row, and remove him."
	}
	return "Watch their progress arrive. Press Tab to open chests and spend keys."
}
