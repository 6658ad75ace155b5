package load

import (
	"fmt"
	"time"

	"example.com/coopspec/reference/wire"
)

const (
	repeatInterval = 250 * time.Millisecond // as the game's
	roomsAtOnce    = 16                     // that fill at the start
)

// open starts a new room in a place. Its members join one after another.
func (c *crowd) open(r *room) {
	r.made++
	r.seated = 0
	_, _ = c.source.Read(r.locator[:]) // never fails
	r.tagger = wire.NewTagger(r.locator)
	c.arrive(&r.members[0], wire.Create)
}

// arrive puts a newcomer in a seat.
func (c *crowd) arrive(m *member, intent wire.Intent) {
	m.id = 0
	m.connect = wire.Connect{Locator: m.room.locator, Client: wire.ClientID(c.random.Uint64()), Name: "Player"}
	c.attempt(m, intent)
}

func (c *crowd) rejoin(m *member) {
	c.tally.Rejoins++
	c.attempt(m, wire.Join)
}

func (c *crowd) attempt(m *member, intent wire.Intent) {
	c.move(m)
	m.sequence++
	m.connect.Intent, m.connect.Cookie = intent, wire.Cookie{}
	m.connect.Session, m.connect.Nonce = wire.Session(c.random.Uint64()), wire.Nonce(c.random.Uint64())
	m.room.joining, m.room.asked = m, c.now
	c.joining[m.room] = struct{}{}
	c.ask(m)
}

func (c *crowd) ask(m *member) {
	m.room.repeat = c.now.Add(repeatInterval)
	c.sendFrom(m.address, c.connectOf(m, m.connect))
}

func (c *crowd) connectOf(m *member, connect wire.Connect) []byte {
	return c.pack(m.room.tagger, wire.Header{Type: wire.TypeConnect, Sequence: m.sequence}, connect.Append(c.scratch))
}

// keepJoining repeats the CONNECTs that have no answer, and opens the rooms that are still missing.
func (c *crowd) keepJoining() {
	for r := range c.joining {
		if c.now >= r.repeat {
			c.ask(r.joining)
		}
	}
	for ; c.opened < len(c.rooms) && len(c.joining) < roomsAtOnce; c.opened++ {
		c.open(&c.rooms[c.opened])
	}
}

// answer takes what may be the answer to a member's CONNECT.
func (c *crowd) answer(m *member, d wire.Datagram) {
	switch d.Type {
	case wire.TypeChallenge:
		if challenge, err := wire.ParseChallenge(d.Payload); err == nil && challenge.Nonce == m.connect.Nonce {
			m.connect.Cookie = challenge.Cookie
			c.ask(m)
		}
	case wire.TypeJoined:
		if joined, err := wire.ParseJoined(d.Payload); err == nil && joined.Nonce == m.connect.Nonce {
			c.admitted(m, d.Room, joined)
		}
	case wire.TypeError:
		if refusal, err := wire.ParseRefusal(d.Payload); err == nil && refusal.Nonce == m.connect.Nonce && c.failure == nil {
			c.failure = fmt.Errorf("the relay refused a player of room %d with ERROR %d (%v).\n"+
				"Ask for fewer rooms or less churn, or raise the relay's limits: for ours, --max-rooms and --max-networks",
				m.room.place+1, uint8(refusal.Reason), refusal.Reason)
		}
	default:
	}
}

func (c *crowd) admitted(m *member, id wire.RoomID, joined wire.Joined) {
	r := m.room
	if m.id != 0 && m.id == joined.Member {
		c.tally.Rejoined++
		c.tally.SlowestRejoin = max(c.tally.SlowestRejoin, c.now.Sub(r.asked))
	}
	r.id, m.id, m.connect.Token, m.spoke = id, joined.Member, joined.Token, c.now
	r.joining, r.seated, c.lastAdmitted = nil, max(r.seated, m.seat+1), c.now
	delete(c.joining, r)
	if r.seated < len(r.members) {
		c.arrive(&r.members[r.seated], wire.Join)
	}
}

// change makes the next change of the churn, in any room that is in play.
func (c *crowd) change() {
	r := &c.rooms[c.random.IntN(len(c.rooms))]
	if !r.inPlay() {
		return
	}
	last := &r.members[len(r.members)-1]
	switch c.tally.Changes++; c.tally.Changes % 4 {
	case 1:
		c.rejoin(last)
	case 2:
		c.say(last, wire.TypeLeave, nil)
		c.arrive(last, wire.Join)
	case 3:
		for i := range r.members {
			c.say(&r.members[i], wire.TypeLeave, nil)
		}
		c.open(r)
	default:
		c.open(r)
	}
}
