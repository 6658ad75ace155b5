package progress

import (
	"cmp"
	"slices"

	"example.com/coopspec/reference/message"
)

// MirrorState says how far a mirror is.
type MirrorState string

// The states, in the order in which they come.
const (
	AwaitingRules  MirrorState = "waiting for the room's rules"
	Unconfirmed    MirrorState = "the maker's key is not confirmed"
	OtherMaker     MirrorState = "the room's rules are signed by another key than the confirmed one"
	AwaitingSchema MirrorState = "waiting for an admitted player who plays a save"
	Mirroring      MirrorState = "mirroring"
)

// Mirrored is the room as a mirror sees it.
type Mirrored struct {
	State MirrorState
	Key   message.KeyID // the mirror's own; 0 before it has entered
	Maker message.KeyID // the confirmed key; 0 for none
	// Signer is the key whose rules the members carry; 0 if there is none or they disagree. It is only their word:
	// have the user compare it with what the maker says.
	Signer   message.KeyID
	Disagree bool
	Schema   message.Schema // 0 until it is learnt
	Rules    message.Modes  // all own until the maker's are taken
	Members  []MirroredMember
	Held     int // how many flags
}

// MirroredMember is another player. The fields about acceptance are zero.
type MirroredMember struct {
	Member
	Admitted    bool           // so its flags are taken
	InStep      bool           // it holds the same as the mirror
	OtherSchema message.Schema // if it has another table than the room, and so gets no values
}

// View returns the room as it is now.
func (x *Mirror) View() Mirrored {
	e := x.engine
	v := Mirrored{State: AwaitingRules, Key: e.Key(), Maker: x.maker, Schema: e.Schema(), Held: len(x.sources)}
	if e.stay == nil {
		return v
	}
	situation, sums := e.situation(), e.Sums()
	situation.Pinned = 0
	v.Signer, v.Disagree, v.Rules = cmp.Or(e.room.book.Signer, situation.Trusted()), situation.Disagree(), e.room.book.Modes
	if !slices.Contains(situation.Carried, v.Signer) && e.room.book.InForce == nil {
		v.Signer = 0 // the marked member has signed nothing yet
	}
	v.State = x.state(v.Signer)
	for _, m := range e.stay.members {
		shown := MirroredMember{e.describe(m), x.vouchedFor(m.ID), m.sums != nil && *m.sums == sums, m.otherSchema}
		shown.SignsRules = m.ID != 0 && m.ID == v.Signer
		v.Members = append(v.Members, shown)
	}
	return v
}

func (x *Mirror) state(signer message.KeyID) MirrorState {
	switch {
	case signer != 0 && x.maker == 0:
		return Unconfirmed
	case signer != 0 && signer != x.maker:
		return OtherMaker
	case x.engine.room.book.InForce == nil:
		return AwaitingRules
	case x.engine.Schema() == 0:
		return AwaitingSchema
	}
	return Mirroring
}

// Flags returns all that are held, in the order in which they first came.
func (x *Mirror) Flags() []message.Flag { return x.store.Flags() }

// Sums is as [Engine.Sums].
func (x *Mirror) Sums() message.Sums { return x.engine.Sums() }

// Pools returns the pools as a player sees them who has accepted every admitted key, by category and hash.
func (x *Mirror) Pools() []Pool {
	pools := x.counting().Pools()
	slices.SortFunc(pools, func(a, b Pool) int { return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Hash, b.Hash)) })
	return pools
}

// Takings is as [Engine.Takings], for such a player.
func (x *Mirror) Takings() []Taking { return x.counting().Takings() }

// counting returns an engine for reading only, with the counters that the mirror's own must never have.
func (x *Mirror) counting() *Engine {
	e := *x.engine
	if e.room == nil || e.room.book.InForce == nil {
		return &e
	}
	room := *e.room
	e.room, room.counted = &room, room.book.InForce.Admitted
	e.newCounters()
	return &e
}
