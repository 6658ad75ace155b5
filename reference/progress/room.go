package progress

import (
	"cmp"
	"slices"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Roster is the room as the session sees it.
type Roster struct {
	Secret  secret.Secret
	Self    message.Seat // with the session that this game joined with, whatever the relay lists
	Name    string
	Others  []message.Seat
	Marked  wire.MemberID // as the maker; 0 for none
	Created bool          // by this game, in this stay
}

// room is what outlasts leaving, until the game enters a room with another secret.
type room struct {
	secret   secret.Secret
	context  secret.Context
	self     identity.Self
	ended    *identity.Ended
	book     *charter.Book
	accepted acceptance
}

// stay is what lasts from entering a room until leaving or losing it.
type stay struct {
	entered node.Time
	members []*member // the others, by number
	marked  wire.MemberID
	created bool

	caughtUp    bool
	mayNextSign node.Time
	signingDue  node.Time
	nextDigest  node.Time
	digestToAll bool
	pushes      pushes
	lastServed  wire.MemberID
}

// SetRoster enters a room, or takes a new roster of it.
func (e *Engine) SetRoster(now node.Time, roster Roster) {
	e.now = now
	if e.room == nil || e.room.secret != roster.Secret {
		e.changeRoom(roster.Secret)
	}
	if e.stay == nil {
		e.stay = &stay{entered: now, nextDigest: now}
		e.useMakerKey(roster.Created)
	}
	e.stay.marked, e.stay.created = roster.Marked, roster.Created
	if e.room.self.Sit(e.room.context, roster.Self, roster.Name) {
		e.stay.digestToAll = true
	}
	e.seat(roster.Others)
	e.settle()
}

// changeRoom forgets all of the last room. The key is another in each room and start. Rule identity.per-start.
func (e *Engine) changeRoom(to secret.Secret) {
	e.stay, e.room = nil, &room{
		secret: to, context: to.Context(), self: identity.NewSelf(to.SigningKey(e.config.StartSeed)),
		ended: identity.NewEnded(), book: charter.NewBook(),
	}
	e.store.ForgetMerged()
	e.store.KeepRecords(func(message.KeyID, message.PoolsEpoch) bool { return false })
}

// useMakerKey lets a maker be the maker again after a restart. Rule identity.maker-key.
func (e *Engine) useMakerKey(created bool) {
	if e.config.MakerSeed == nil {
		return
	}
	if seed, kept := e.config.MakerSeed(e.room.secret, created); kept {
		if maker := identity.NewSelf(e.room.secret.SigningKey(seed)); maker.ID != e.room.self.ID {
			e.room.self = maker
		}
	}
}

// seat keeps what is known of a member only while its seat stays the same. Rule digest.newcomer.
func (e *Engine) seat(others []message.Seat) {
	members := make([]*member, 0, len(others))
	for _, seat := range others {
		m := e.member(seat.Member)
		if m == nil || m.Seat != seat {
			m = newMember(e.now, seat)
			m.owedDigest = true
		}
		if seat.Member != e.room.self.Seat.Member {
			members = append(members, m)
		}
	}
	slices.SortFunc(members, func(a, b *member) int { return cmp.Compare(a.Seat.Member, b.Seat.Member) })
	e.stay.members = members
}

// LoseRoom ends the stay because the relay has lost the room. All that was merged is kept for when the game gets
// back in. Rule merge.room-lost.
func (e *Engine) LoseRoom() {
	e.stay = nil
	e.showOffer()
}

// Leave ends the stay, and forgets what the room merged. Rule merge.forgets.
func (e *Engine) Leave() {
	e.LoseRoom()
	e.store.ForgetMerged()
	e.forgetOthersRecords()
}

func (e *Engine) forgetOthersRecords() {
	e.store.KeepRecords(func(key message.KeyID, _ message.PoolsEpoch) bool { return key == e.room.self.ID })
}

// Key returns this game's key in the room that it entered last, or 0.
func (e *Engine) Key() message.KeyID {
	if e.room == nil {
		return 0
	}
	return e.room.self.ID
}
