package player

import (
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// onSession tells the engine what the session has learnt. Rule merge.room-lost. Rule merge.forgets.
func (p *Player) onSession(now node.Time, event session.Event) {
	if _, delivered := event.(session.Delivered); !delivered || p.config.Trace {
		p.events.add(Session{event})
	}
	p.making.note(now, event)
	switch event := event.(type) {
	case session.RosterTaken:
		p.copies.enter(event.Secret)
		roster := RosterOf(event.View)
		roster.MayHaveCreated = p.making.unanswered
		p.engine.SetRoster(now, roster)
	case session.Delivered:
		p.deliver(event)
	case session.RoomGone:
		p.engine.LoseRoom()
	case session.Ended:
		if event.Cause != session.RoomLost {
			p.engine.Leave()
		}
	}
}

// RosterOf returns what progress sync needs of a session.
func RosterOf(view session.View) progress.Roster {
	roster := progress.Roster{
		Secret: view.Secret, Self: message.Seat{Member: view.Member, Session: view.Session}, Name: view.Name, Created: view.Creator,
	}
	for _, entry := range view.Roster {
		if entry.Marks.Has(wire.Maker) {
			roster.Marked = entry.Member
		}
		if entry.Member != view.Member {
			roster.Others = append(roster.Others, message.Seat{Member: entry.Member, Session: entry.Session})
		}
	}
	return roster
}

func (p *Player) deliver(d session.Delivered) {
	p.heard[d.From] = hearing{d.Session, p.now}
	p.engine.Receive(p.now, d.From, d.Message)
	if slices.Contains(p.kinds, d.Kind) {
		p.events.add(Message{From: d.From, To: d.To, Key: p.engine.Trusted(d.From), Message: d.Message})
	}
}

func (p *Player) onSync(event progress.Event) {
	switch event := event.(type) {
	case progress.OfferChanged:
		p.events.add(Offered(event))
		return
	case progress.Accepted:
		p.copies.due = p.now
	}
	p.events.add(Sync{event})
}
