package player

import (
	"errors"
	"fmt"
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// Why a command is refused, besides the errors of packages session and progress.
var (
	ErrUndeclaredKind = errors.New("not among the game's kinds of message: add it to the declaration")
	ErrSeatChanged    = errors.New("someone else has that number now: look at the room again")
)

// Create leaves any room and makes the one with this secret. For the zero Secret it draws a new one, which the view
// shows once the network has run.
func (p *Player) Create(room secret.Secret) error {
	defer p.reschedule()
	return p.client.Create(room)
}

// Join leaves any room and enters the one with this secret.
func (p *Player) Join(room secret.Secret) error {
	defer p.reschedule()
	return p.client.Join(room)
}

// Leave says goodbye, the next time that the network runs.
func (p *Player) Leave() {
	defer p.reschedule()
	p.client.Leave()
}

// TurnOff is Leave for a game that exits or turns co-op off.
func (p *Player) TurnOff() {
	defer p.reschedule()
	p.client.TurnOff()
}

// SetRelay leaves any room without a goodbye. Later rooms are on this relay; nil is none.
func (p *Player) SetRelay(relay node.Finder) {
	defer p.reschedule()
	p.client.SetRelay(relay)
}

// Rename gives the player another name, which is a new offer to the others.
func (p *Player) Rename(name string) {
	defer p.reschedule()
	p.client.Rename(name)
}

// SetRules changes the rules of the rooms that this player makes, the present one too. Rules that contradict each
// other become the nearest valid ones.
func (p *Player) SetRules(rules message.Modes) {
	defer p.reschedule()
	p.engine.SetRules(rules)
}

// Accept accepts the offer that the player was shown, unless it has changed since.
func (p *Player) Accept(number progress.OfferNumber) error {
	defer p.reschedule()
	defer p.followUp()
	return p.engine.Accept(number)
}

// Remove signs the removal of a key, and returns its member, or 0 if that has left. If this start of the game made the
// room, it also asks the relay to drop the member. Rule charter.remove.
func (p *Player) Remove(key message.KeyID) (wire.MemberID, error) {
	defer p.reschedule()
	member, err := p.engine.Remove(key)
	if member != 0 {
		_ = p.client.Kick(member) // the signed removal stands without the relay
	}
	return member, err
}

// Kick asks the relay to drop a member who is not identified, and so has no key to remove.
func (p *Player) Kick(seat message.Seat) error {
	defer p.reschedule()
	if entry, listed := p.client.View().Roster.Find(seat.Member); listed && entry.Session != seat.Session {
		return ErrSeatChanged
	}
	return p.client.Kick(seat.Member)
}

// ResetPools starts the pools anew, from what the members in the room hold.
func (p *Player) ResetPools() error {
	defer p.reschedule()
	return p.engine.ResetPools()
}

// Send sends a message of one of the game's own kinds, to a member or to [wire.Everyone]. It may be lost.
func (p *Player) Send(to wire.MemberID, m message.Message) error {
	defer p.reschedule()
	if !slices.Contains(p.kinds, m.Kind) {
		return fmt.Errorf("%s is %w", m.Kind, ErrUndeclaredKind)
	}
	return p.client.Send(to, m)
}

// Stats counts the datagrams of this start.
func (p *Player) Stats() session.Stats { return p.client.Stats() }
