package game

import (
	"cmp"
	"errors"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
)

// Create leaves any room and makes the one with this secret. For the zero Secret it draws a new one.
func (g *Game) Create(room secret.Secret) error { return g.enter(seat.Create, room) }

// Join leaves any room and enters the one with this secret.
func (g *Game) Join(room secret.Secret) error { return g.enter(seat.Join, room) }

func (g *Game) enter(command func(seat, secret.Secret) error, room secret.Secret) error {
	if g.seat == nil {
		return g.without
	}
	defer g.touch()
	err := command(g.seat, room)
	if errors.Is(err, session.ErrNoRelay) {
		g.log.noServer()
	}
	return err
}

// Leave says goodbye, or stops trying to get into a room.
func (g *Game) Leave() {
	if g.seat != nil {
		g.seat.Leave()
		g.touch()
	}
}

// Rename gives the player another name. An empty one leaves the choice to the game.
func (g *Game) Rename(name string) error {
	if g.seat == nil {
		return g.without
	}
	defer g.touch()
	name, err := settings.ParseName(name)
	if err == nil {
		g.seat.Rename(cmp.Or(name, g.defaultName))
	}
	return err
}

// SetRules changes the rules of the rooms that this game makes, the present one too.
func (g *Game) SetRules(rules message.Modes) error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	g.player.SetRules(rules)
	g.log.wanted(rules)
	return nil
}

// View returns what a menu shows. It is zero in a game without progress sync.
func (g *Game) View() player.View {
	if g.player == nil {
		return player.View{}
	}
	return g.player.View()
}

// Accept accepts the offer with this number, unless it has changed since it was shown.
func (g *Game) Accept(number progress.OfferNumber) error { return g.accept(number, inTheMenu) }

func (g *Game) accept(number progress.OfferNumber, how means) error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	g.log.acceptedBy = how
	return g.player.Accept(number)
}

// Remove signs the removal of a key, which only the maker can.
func (g *Game) Remove(key message.KeyID) error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	member, err := g.player.Remove(key)
	g.log.removal(key, member, err)
	return err
}

// Reset starts the pools anew, which only the maker can.
func (g *Game) Reset() error {
	if g.player == nil {
		return g.without
	}
	defer g.touch()
	err := g.player.ResetPools()
	g.log.reset(err)
	return err
}
