package mirror

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
)

// View is what a screen shows, apart from the flags themselves. It may be kept.
type View struct {
	progress.Mirrored // the state, the keys, the schema, the rules and the members

	Session session.View  // the own seat and the relay's roster
	Link    session.Link  // the round trip and the loss
	Ended   session.Cause // why the mirror has stopped; empty while it runs

	Pools   []progress.Pool // never joined
	Takings []progress.Taking
}

// View returns the room as it is now.
func (m *Mirror) View() View {
	v := View{
		Mirrored: m.sync.View(), Session: m.client.View(), Link: m.client.Link(), Ended: m.ended,
		Pools: m.sync.Pools(), Takings: m.sync.Takings(),
	}
	v.Session.Roster = slices.Clone(v.Session.Roster)
	return v
}

// Flags returns all that are held, in the order in which they first came. There may be thousands, so a screen should
// ask again only when [Mirror.Sums] has changed.
func (m *Mirror) Flags() []message.Flag { return m.sync.Flags() }

// Sums stand for all that the mirror passes on. A player with equal sums holds the same.
func (m *Mirror) Sums() message.Sums { return m.sync.Sums() }
