package progress

import (
	"errors"
	"maps"
	"slices"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// MaxAcceptedKeys is how many accepted keys add up in a room, before only those present are kept.
const MaxAcceptedKeys = 64

// Why an acceptance is refused.
var (
	ErrNoOffer      = errors.New("there is no offer to accept yet: wait for the room's rules and members")
	ErrOfferBlocked = errors.New("a member is not identified: wait until it is, or has left")
	ErrOfferChanged = errors.New("that is not the present offer's number: look at the offer again")
)

// acceptance is what the player has agreed to in one room.
type acceptance struct {
	keys    map[message.KeyID]acceptedKey
	signer  message.KeyID // pinned; 0 before the first acceptance
	modes   message.Modes
	reloads int
}

type acceptedKey struct {
	name   string
	member wire.MemberID
}

func (a *acceptance) has(key message.KeyID) bool {
	_, has := a.keys[key]
	return has
}

// Accept accepts the offer with this number, if it is still the present one. Rule offer.number.
func (e *Engine) Accept(number OfferNumber) error {
	switch state := e.offerState(); {
	case state == NoOffer:
		return ErrNoOffer
	case state == OfferBlocked:
		return ErrOfferBlocked
	case number != e.offerNumber():
		return ErrOfferChanged
	}
	e.accept(false)
	e.touched = true
	return nil
}

// Rule offer.always.
func (e *Engine) acceptUnasked() bool {
	accepts := e.config.AcceptAlways && e.offerState() == OfferPending
	if accepts {
		e.accept(true)
	}
	return accepts
}

// Rule charter.pinned.
func (e *Engine) accept(unasked bool) {
	present := map[message.KeyID]acceptedKey{}
	for _, m := range e.offered() {
		present[m.ID] = acceptedKey{m.Name, m.Seat.Member}
	}
	keys := e.room.accepted.keys
	if keys != nil {
		maps.Copy(keys, present)
	}
	if keys == nil || len(keys) > MaxAcceptedKeys {
		keys = present
	}
	e.room.accepted = acceptance{keys, e.room.book.Signer, e.room.book.Modes, e.Reloads()}
	e.room.ended.SetAccepted(slices.Collect(maps.Keys(keys)))
	e.claimAgain(e.counters...)
	e.keepNow()
	e.config.Report(Accepted{Number: e.offerNumber(), Unasked: unasked})
}

// isAsAccepted goes by keys and their names, never by member numbers. Rule offer.by-key. Rule play.other-save.
func (e *Engine) isAsAccepted() bool {
	a := &e.room.accepted
	if a.signer == 0 || a.modes != e.room.book.Modes || a.reloads != e.Reloads() {
		return false
	}
	return !slices.ContainsFunc(e.stay.members, func(m *member) bool {
		then, accepted := a.keys[m.ID]
		return (!accepted || then.name != m.Name) && !e.room.book.Removed(m.ID)
	})
}
