package mirror

import (
	"time"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/progress"
)

const heldGap = 5 * time.Second

// journal adds the mirror's own lines to the game's. docs/mirror.md lists them.
type journal struct {
	*game.Log
	last  progress.Mirrored
	held  int       // as last logged
	quiet node.Time // about that, until when
}

func (j *journal) follow(now node.Time, v progress.Mirrored) {
	if v.Key != j.last.Key {
		j.Line("mirror: this mirror's key is %v; every player has to accept it once", v.Key)
	}
	if v.State != j.last.State || v.Signer != j.last.Signer || v.Schema != j.last.Schema {
		j.state(v)
	}
	if v.Disagree && !j.last.Disagree {
		j.Line("mirror: members carry rules signed by different keys: ask the maker for their fingerprint")
	}
	if j.last = v; now >= j.due() {
		j.held, j.quiet = v.Held, now.Add(heldGap)
		j.Line("mirror: holding %d flags", v.Held)
	}
}

func (j *journal) due() node.Time {
	if j.held == j.last.Held {
		return node.Never
	}
	return j.quiet
}

func (j *journal) state(v progress.Mirrored) {
	switch v.State {
	case progress.Unconfirmed:
		j.Line("mirror: the room's rules are signed by key %v; nothing is held until you have compared it with the maker's and confirmed it", v.Signer)
	case progress.OtherMaker:
		j.Line("mirror: the room's rules are signed by key %v, not by the confirmed key %v, so nothing is held; ask the maker for their fingerprint", v.Signer, v.Maker)
	case progress.AwaitingSchema:
		j.Line("mirror: %s", v.State)
	case progress.Mirroring:
		j.Line("mirror: mirroring schema %v under the rules of key %v", v.Schema, v.Maker)
	}
}
