package player

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/session"
)

// seatLife is how long the relay keeps a silent member.
const seatLife = 15 * time.Second

// making follows a request for a new room. If every JOINED is lost until the seat expires, the relay says that the room
// is open already, and it would never get rules unless this player knew that it may be its own.
type making struct {
	began      node.Time
	unanswered bool // for as long as a seat lasts, and then refused
}

func (m *making) note(now node.Time, event session.Event) {
	switch event.(type) {
	case session.Began, session.RoomGone:
		*m = making{began: now}
	case session.OpenAlready:
		m.unanswered = now.Sub(m.began) >= seatLife
	}
}
