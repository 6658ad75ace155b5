package player

import (
	"iter"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// Event is one of the types below.
type Event interface{ playerEvent() }

type (
	// Write is a value that the game must put into its save now, before it calls Set again.
	Write struct {
		Category message.Category
		Hash     message.Hash
		Value    int32
	}
	// Offered brings the offer whenever anything in it has changed. Ask the player while it is pending.
	Offered struct{ progress.Offer }
	// Message is one of the game's own kinds. It is not signed: anyone with the room's secret can send one in a
	// member's name, and it may come twice. Let none change a save.
	Message struct {
		From wire.MemberID
		To   wire.MemberID // this player or [wire.Everyone]
		Key  message.KeyID // of the sender; 0 unless the player has accepted it and it is in good standing
		message.Message
	}
	// Copied says that the save was copied, so that the room may now change it.
	Copied struct {
		Kind  profile.CopyKind
		Place string
	}
	// CopyFailed says why nothing is applied. For [profile.ErrNeverSaved] the player goes on trying.
	CopyFailed struct{ Err error }
	// KeyKept says where the key of a room that this player has made is now kept.
	KeyKept struct{ Place string }
	// KeyFailed says that the maker's key could not be read or kept, so the player has this start's key.
	KeyFailed struct {
		Place   string
		Writing bool
		Err     error
	}
	// PoolsNotKept says that what the profile keeps of a room's pools could not be read or written. Play goes on, but
	// a restart may count this player's keys twice.
	PoolsNotKept struct{ Err error }
	// Session is anything else that happens between the player and the relay.
	Session struct{ session.Event }
	// Sync is anything else that happens in progress sync.
	Sync struct{ progress.Event }
	// Missed counts the events that were dropped because [MaxEvents] were waiting. No Write is ever dropped.
	Missed struct{ Count int }
)

func (Write) playerEvent()        {}
func (Offered) playerEvent()      {}
func (Message) playerEvent()      {}
func (Copied) playerEvent()       {}
func (CopyFailed) playerEvent()   {}
func (KeyKept) playerEvent()      {}
func (KeyFailed) playerEvent()    {}
func (PoolsNotKept) playerEvent() {}
func (Session) playerEvent()      {}
func (Sync) playerEvent()         {}
func (Missed) playerEvent()       {}

// Events yields what has happened, oldest first, and then the writes. A loop may give commands, and may stop at any
// point: the rest comes next time. A write is worked out as it is yielded, so it is never out of date.
func (p *Player) Events() iter.Seq[Event] {
	return stream(func() (Event, bool) {
		if event, ok := p.events.take(); ok {
			return event, true
		}
		return p.nextWrite()
	})
}

// Notices is Events without the writes, for a moment at which the game cannot take any.
func (p *Player) Notices() iter.Seq[Event] { return stream(p.events.take) }

func stream(next func() (Event, bool)) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for event, ok := next(); ok && yield(event); {
			event, ok = next()
		}
	}
}

// MaxEvents is how many events wait to be read, so that a room cannot fill the memory of a game that reads none.
const MaxEvents = 1 << 14

type queue struct {
	waiting []Event
	missed  int
}

func (q *queue) add(event Event) {
	if len(q.waiting) == MaxEvents {
		q.waiting, q.missed = q.waiting[1:], q.missed+1
	}
	q.waiting = append(q.waiting, event)
}

func (q *queue) take() (event Event, ok bool) {
	switch {
	case q.missed > 0:
		event, q.missed = Missed{q.missed}, 0
	case len(q.waiting) > 0:
		event, q.waiting[0], q.waiting = q.waiting[0], nil, q.waiting[1:]
	}
	return event, event != nil
}
