package progress

import (
	"errors"
	"slices"
	"time"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// signingGap is the least time between charters, apart from removals, resets and mending a split.
const signingGap = time.Second

// Why a removal or a reset is refused.
var (
	ErrNotMaker   = errors.New("only the room's maker can do this, while in the room")
	ErrOwnKey     = errors.New("that is this game's own key: leave the room instead")
	ErrUnknownKey = errors.New("no player in this room has had that key: compare it with the offer's fingerprints")
)

// IsMaker reports whether this game signs the room's rules. The relay's mark plays no part. Rule charter.own-room.
func (e *Engine) IsMaker() bool {
	if e.stay == nil {
		return false
	}
	return e.room.book.Signer == e.room.self.ID || e.room.book.InForce == nil && (e.stay.created || e.madeUnawares())
}

// madeUnawares needs every member's word that the room has no rules, so that it never takes another maker's room.
// Rule charter.unanswered.
func (e *Engine) madeUnawares() bool {
	return e.stay.mayHaveCreated && e.stay.marked == 0 &&
		!slices.ContainsFunc(e.stay.members, func(m *member) bool { return !m.hadSay || m.carries != 0 })
}

// SetRules changes the settings, which are the room's rules only if this game is the maker.
func (e *Engine) SetRules(settings message.Modes) { e.config.Settings, e.touched = settings, true }

// Settings returns the rules that this game wants, uncorrected.
func (e *Engine) Settings() message.Modes { return e.config.Settings }

// Remove signs the removal of a key. It returns the key's member, or 0 if that has left. Rule charter.remove.
func (e *Engine) Remove(key message.KeyID) (wire.MemberID, error) {
	switch {
	case !e.IsMaker():
		return 0, ErrNotMaker
	case key == e.room.self.ID:
		return 0, ErrOwnKey
	case !e.room.book.Lists(key) && !e.room.accepted.has(key) && e.holder(key) == 0:
		return 0, ErrUnknownKey
	}
	e.sign(e.draft(func(d *charter.Draft) { d.Remove(key) }))
	return e.holder(key), nil
}

// ResetPools signs new pools, for this game and the accepted members who are in the room. Rule pool.maker-resets.
func (e *Engine) ResetPools() error {
	if !e.IsMaker() {
		return ErrNotMaker
	}
	e.sign(e.draft((*charter.Draft).ResetPools))
	return nil
}

// splitBy needs no check of the other's key, which is that of the charter in force. Rule charter.split.
func (e *Engine) splitBy(other *message.Charter) bool {
	return e.IsMaker() && e.room.book.Splits(other)
}

func (e *Engine) mend(other *message.Charter) {
	e.sign(e.draft(func(d *charter.Draft) { d.Mend(other) }))
}

func (e *Engine) signIfNeeded() {
	e.stay.signingDue = node.Never
	if !e.IsMaker() {
		return
	}
	switch d := e.draft(func(*charter.Draft) {}); {
	case !d.IsNews():
	case e.now < e.stay.mayNextSign:
		e.stay.signingDue = e.stay.mayNextSign
	default:
		e.sign(d)
	}
}

// draft makes a change, and then admits the maker and the accepted members in the room. Rule charter.admits.
func (e *Engine) draft(change func(*charter.Draft)) *charter.Draft {
	d := e.room.book.Draft(e.config.Settings)
	change(d)
	d.Admit(e.room.self.ID)
	for _, m := range e.stay.members {
		if e.room.accepted.has(m.ID) {
			d.Admit(m.ID)
		}
	}
	return d
}

func (e *Engine) sign(d *charter.Draft) {
	e.stay.mayNextSign, e.touched = e.now.Add(signingGap), true
	e.adopt(d.Sign(e.room.context, e.room.self.Key))
}
