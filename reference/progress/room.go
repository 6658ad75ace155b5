package progress

import (
	"cmp"
	"slices"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/pool"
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
	// MayHaveCreated says that the relay may have made the room for this game, whose answers were all lost.
	MayHaveCreated bool
}

// room is what outlasts leaving, until the game enters a room with another secret.
type room struct {
	secret   secret.Secret
	context  secret.Context
	self     identity.Self
	ended    *identity.Ended
	book     *charter.Book
	accepted acceptance

	kept     *pool.Kept      // by an earlier start; nil for nothing
	recalled bool            // whatever of it applies to these rules and this table
	counted  []message.KeyID // in the pools of earlier starts
	earlier  []identity.Self // this game's keys of those
	behind   bool            // the game was out of the room, and has not caught up since
}

// stay is what lasts from entering a room until leaving or losing it.
type stay struct {
	entered        node.Time
	members        []*member // the others, by number
	marked         wire.MemberID
	created        bool
	mayHaveCreated bool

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
		if e.room.useSeed(e.config.RoomSeed(roster.Secret, roster.Created || roster.MayHaveCreated && roster.Marked == 0)) {
			e.leavePools()
		}
	}
	e.stay.marked, e.stay.created, e.stay.mayHaveCreated = roster.Marked, roster.Created, roster.MayHaveCreated
	if e.room.self.Sit(e.room.context, roster.Self, roster.Name) {
		e.stay.digestToAll = true
	}
	e.seat(roster.Others)
	e.settle()
}

// changeRoom forgets all of the last room.
func (e *Engine) changeRoom(to secret.Secret) {
	e.keep()
	e.stay, e.room = nil, &room{secret: to, context: to.Context(), ended: identity.NewEnded(), book: charter.NewBook()}
	e.store.ForgetMerged()
	e.store.KeepRecords(func(message.KeyID, message.PoolsEpoch) bool { return false })
	e.newCounters()
	e.findKept()
}

// useSeed gives another key in each room, and reports whether it is a new one.
// Rule identity.per-start. Rule identity.maker-key.
func (r *room) useSeed(seed eddsa.Seed) bool {
	before := r.self
	if before.ID != 0 && seed == before.Seed {
		return false
	}
	r.self = identity.NewSelf(r.secret, seed)
	r.earlier = slices.DeleteFunc(r.earlier, func(earlier identity.Self) bool { return earlier.ID == r.self.ID })
	r.addEarlier(before)
	return true
}

func (r *room) addEarlier(self identity.Self) {
	known := slices.ContainsFunc(r.earlier, func(earlier identity.Self) bool { return earlier.ID == self.ID })
	if self.ID != 0 && self.ID != r.self.ID && !known {
		r.earlier, r.counted = append(r.earlier, self), append(r.counted, self.ID)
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
// back in, and its gains and spends go on counting. Rule merge.room-lost. Rule pool.room-lost.
func (e *Engine) LoseRoom() {
	if e.stay != nil {
		e.stay, e.room.behind = nil, true
	}
	e.keep()
	e.showOffer()
}

// Leave ends the stay, and forgets the flags that the room merged. Pool records stay: without them, a game that
// comes back alone would claim the others' gains as its own. Rule merge.forgets. Rule pool.records-stay.
func (e *Engine) Leave() {
	e.LoseRoom()
	e.store.ForgetMerged()
	e.leavePools()
}

// Rule pool.leave.
func (e *Engine) leavePools() {
	for _, c := range e.counters {
		c.Leave()
	}
}

// Key returns this game's key in the room that it entered last, or 0.
func (e *Engine) Key() message.KeyID {
	if e.room == nil {
		return 0
	}
	return e.room.self.ID
}
