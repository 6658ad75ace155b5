package player

import (
	"errors"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
)

const copyRetry = 3 * time.Second

// CopyState says how far the copy of the save is. Nothing is applied before it is made.
type CopyState uint8

// The states of the copy.
const (
	NotCopied  CopyState = iota // the room is not accepted yet
	NeverSaved                  // there is nothing to copy until the game saves
	CopyBroken                  // until the next acceptance
	CopyMade
)

type copies struct {
	room   secret.Secret
	state  CopyState // for this room and this save
	due    node.Time
	firsts map[secret.Secret]bool // the rooms that have had their first copy in this start
}

func newCopies() copies { return copies{due: node.Never, firsts: map[secret.Secret]bool{}} }

func (c *copies) enter(room secret.Secret) {
	if room != c.room {
		c.room = room
		c.forget()
	}
}

func (c *copies) forget() { c.state, c.due = NotCopied, node.Never }

// copyDue is Never outside a room, where nothing could be applied.
func (p *Player) copyDue() node.Time {
	if !p.client.View().State.Seated() {
		return node.Never
	}
	return p.copies.due
}

// copyIfDue makes one copy for each room and save, after its acceptance. Rule copy.first. Rule play.never-saved.
func (p *Player) copyIfDue() {
	c := &p.copies
	if p.copyDue() > p.now {
		return
	}
	if c.due = node.Never; c.state == CopyMade {
		return
	}
	kind := profile.FirstCopy
	if c.firsts[c.room] {
		kind = profile.LaterCopy
	}
	switch place, err := p.config.CopySave(kind); {
	case errors.Is(err, profile.ErrNeverSaved):
		if c.state != NeverSaved {
			p.events.add(CopyFailed{err})
		}
		c.state, c.due = NeverSaved, p.now.Add(copyRetry)
	case err != nil:
		c.state = CopyBroken
		p.events.add(CopyFailed{err})
	default:
		c.state, c.firsts[c.room] = CopyMade, true
		p.events.add(Copied{kind, place})
	}
}
