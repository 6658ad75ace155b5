package player

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// View is all that a menu shows. It may be kept: the player never changes one that it has returned.
type View struct {
	session.View              // the state, the secret, the own seat and the relay's roster
	Link         session.Link // the round trip and the loss
	Members      []Member     // the others, by number
	Offer        progress.Offer

	Key      message.KeyID // this player's, in the room; 0 outside one
	IsMaker  bool          // it signs the rules, and can remove and reset
	Settings message.Modes // the rules that it wants, as they were given
	CaughtUp bool
	Play     PlayState
	Copy     CopyState
}

// Member is another player: who they have proved to be, and what the relay says of them.
type Member struct {
	progress.Member
	Listed  wire.Entry
	HeardAt node.Time // the last message of this session; [node.Never] for none
}

// Seat returns what [Player.Kick] takes.
func (m Member) Seat() message.Seat { return message.Seat{Member: m.ID, Session: m.Listed.Session} }

type hearing struct {
	session wire.Session
	at      node.Time
}

// View returns the room as it is now. Create, Join, Leave and Rename show in it once the network has run.
func (p *Player) View() View {
	v := View{
		View: p.client.View(), Link: p.client.Link(), Offer: p.engine.Offer(), IsMaker: p.engine.IsMaker(),
		Settings: p.engine.Settings(), CaughtUp: p.engine.CaughtUp(), Play: p.play.state,
	}
	if v.State.Seated() {
		v.Key, v.Copy = p.engine.Key(), p.copies.state
	}
	v.Roster = slices.Clone(v.Roster)
	for _, shown := range v.Offer.Members {
		m := Member{Member: shown, HeardAt: node.Never}
		m.Listed, _ = v.Roster.Find(shown.ID)
		if heard := p.heard[shown.ID]; heard.session == m.Listed.Session {
			m.HeardAt = heard.at
		}
		v.Members = append(v.Members, m)
	}
	return v
}

// Offer returns the view's offer alone.
func (p *Player) Offer() progress.Offer { return p.engine.Offer() }

// Pools returns the counters that the room pools, with what each holds.
func (p *Player) Pools() []progress.Pool { return p.engine.Pools() }

// Takings returns the keys that spent more than they gained, for the maker to see whom to remove.
func (p *Player) Takings() []progress.Taking { return p.engine.Takings() }

// Sums stand for all that the player holds of the room. Two players with equal sums hold the same.
func (p *Player) Sums() message.Sums { return p.engine.Sums() }
