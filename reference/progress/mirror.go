package progress

import (
	"errors"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/store"
	"example.com/coopspec/reference/wire"
)

// Why a maker's key is not confirmed.
var (
	ErrNoMakerKey = errors.New("no key signs the room's rules yet: wait for a player who carries them")
	ErrConfirmed  = errors.New("another key is confirmed already: start the mirror again to change it")
)

// Mirror is progress sync for one room, with no game behind it. Its engine has no save and no counters, so it has
// nothing to push and no record to sign. Package mirror puts it on a network.
type Mirror struct {
	engine  *Engine
	store   store.Open
	maker   message.KeyID                  // confirmed; 0 for none
	sources map[message.Hash]message.KeyID // who gave each flag its value
	replies []reply
}

type reply struct {
	to     wire.MemberID
	digest message.Digest
}

// NewMirror returns a mirror with this seed's key. Verify and report are as in [Config].
func NewMirror(seed eddsa.Seed, verify Verifier, report func(Event)) *Mirror {
	x := &Mirror{engine: New(Config{StartSeed: seed, Verify: verify, Report: report}), sources: map[message.Hash]message.KeyID{}}
	x.learnSchema(0)
	return x
}

// Confirm names the one key whose rules count. Until then the mirror takes nothing and carries no charter.
func (x *Mirror) Confirm(maker message.KeyID) error {
	switch {
	case maker == 0:
		return ErrNoMakerKey
	case x.maker != 0 && x.maker != maker:
		return ErrConfirmed
	}
	x.maker = maker
	return nil
}

// SetRoster enters the room, or takes a new roster of it. It must always be the same room.
func (x *Mirror) SetRoster(now node.Time, roster Roster) {
	roster.Created = false // or the engine would sign rules
	x.engine.SetRoster(now, roster)
}

// Leave ends the stay. All that the mirror holds is kept for the next.
func (x *Mirror) Leave() {
	x.replies = nil
	x.engine.LoseRoom()
}

// Receive is as [Engine.Receive].
func (x *Mirror) Receive(now node.Time, from wire.MemberID, m message.Message) {
	x.engine.receive(now, from, m, x)
}

// Due is as [Engine.Due].
func (x *Mirror) Due() node.Time {
	if len(x.replies) > 0 {
		return x.engine.now
	}
	return x.engine.Due()
}

// Wake is as [Engine.Wake].
func (x *Mirror) Wake(now node.Time, send Sender) {
	for _, r := range x.replies {
		r.digest.Identity = x.engine.room.self.Identity
		send(r.to, message.Message{Kind: message.KindDigest, Body: r.digest.Append(nil)})
	}
	x.replies = nil
	x.engine.Wake(now, send)
}

// readDigest reads identities and charters under any schema, which neither signature covers.
func (x *Mirror) readDigest(m *member, body []byte) {
	e := x.engine
	d, reach, _ := message.ParseDigest(body)
	if !e.hear(m, &d, reach) {
		return
	}
	if d.Charter != nil && x.maker != 0 {
		x.consider(m, d.Charter)
	}
	if x.teachesSchema(m, d.Schema) {
		x.learnSchema(d.Schema)
	}
	e.noteSchema(m, &d)
	switch {
	case reach < message.ReachSums:
	case d.Schema == e.Schema() && d.Schema != 0:
		e.compare(m, &d.Sums)
	default:
		x.standAside(m, &d)
	}
}

// Rule charter.pinned.
func (x *Mirror) consider(m *member, c *message.Charter) {
	room := x.engine.room
	room.accepted.signer = x.maker
	if x.engine.consider(m, c); room.book.InForce == c {
		room.ended.SetAccepted(c.Admitted)
		x.forgetRemoved()
	}
}

// vouchedFor stands in for a player's acceptance: the maker admits only the keys that its own player has accepted.
func (x *Mirror) vouchedFor(key message.KeyID) bool {
	book := x.engine.room.book
	return book.InForce != nil && key == book.Signer || book.Admits(key)
}

// teachesSchema lets no stranger choose the schema, and no digest throw away what is held. The maker's word counts first.
func (x *Mirror) teachesSchema(m *member, schema message.Schema) bool {
	known := x.engine.Schema()
	return schema != 0 && schema != known && x.vouchedFor(m.ID) && (known == 0 || m.ID == x.maker && x.store.HoldsNothing())
}

func (x *Mirror) learnSchema(schema message.Schema) {
	x.store = store.NewOpen(schema)
	x.engine.store = x.store.Store
	if stay := x.engine.stay; stay != nil {
		stay.digestToAll = true
		for _, m := range stay.members {
			m.sums, m.otherSchema = nil, 0
		}
	}
}

// standAside answers a member for whom the mirror has nothing, such as one at its title screen, in the member's own
// schema and with its own sums. So the mirror is identified there, and keeps no game from catching up.
func (x *Mirror) standAside(m *member, theirs *message.Digest) {
	e := x.engine
	m.sums, m.answers.owed = nil, 0
	if e.now < m.mayEcho {
		return
	}
	m.mayEcho = e.now.Add(repeatGap)
	ours := message.Digest{Schema: theirs.Schema, Sums: theirs.Sums}
	if theirs.Schema == 0 || e.Schema() == 0 { // with the rules, a game of another table would take the room for its own
		ours.Charter = e.room.book.InForce
	}
	x.replies = append(x.replies, reply{m.Seat.Member, ours})
}
