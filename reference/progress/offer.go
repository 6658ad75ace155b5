package progress

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/crypto/blake2b"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// OfferState says whether a room can be accepted, or has been.
type OfferState string

// Values reach the game in the last state only.
const (
	NoOffer       OfferState = "none"    // no room, no rules yet, or a newcomer is being waited for
	OfferBlocked  OfferState = "blocked" // by a member who is not identified
	OfferPending  OfferState = "pending"
	OfferAccepted OfferState = "accepted"
)

// OfferNumber stands for all that an offer shows, so that a player accepts what they saw and nothing newer.
type OfferNumber uint32

func (n OfferNumber) String() string { return fmt.Sprintf("%08x", uint32(n)) }

// Offer is the room as its player is asked to accept it. Rule offer.shown.
type Offer struct {
	State   OfferState
	Number  OfferNumber // 0 while there is no offer
	Members []Member    // the others, by number
	Rules   message.Modes
	Signer  message.KeyID // of the rules; 0 while there are none

	Unidentified int  // members that block the offer
	Disagree     bool // the members carry rules of different signers
	MarkMoved    bool // the relay marks a member as the maker who does not sign the rules
	AnotherSave  bool // was loaded since the last acceptance

	// OtherSchema is the room's, if its players have another table than this game. Then no values are sent.
	OtherSchema message.Schema
}

// Member is another player, as an offer shows them.
type Member struct {
	ID     wire.MemberID
	Status identity.Status
	Key    message.KeyID // 0 until identified
	Name   string        // signed and cleaned; empty until identified

	SignsRules bool
	Removed    bool
	Ignored    bool

	Accepted     bool          // the key was, at some time in this room
	AcceptedAs   wire.MemberID // its number then
	AcceptedName string        // its name then
	Renamed      bool          // since then, if only in bytes that look the same
}

// Offer returns the present offer.
func (e *Engine) Offer() Offer {
	offer := Offer{State: e.offerState()}
	if e.stay == nil {
		return offer
	}
	offer.Rules, offer.Signer = e.room.book.Modes, e.room.book.Signer
	offer.OtherSchema = e.otherSchema()
	offer.Disagree = e.situation().Disagree()
	offer.AnotherSave = e.room.accepted.signer != 0 && e.room.accepted.reloads != e.Reloads()
	offer.MarkMoved = offer.Signer != 0 && e.stay.marked != 0 && e.stay.marked != e.holder(offer.Signer)
	for _, m := range e.stay.members {
		shown := e.describe(m)
		offer.Members = append(offer.Members, shown)
		if shown.Status == identity.Unidentified || shown.Status == identity.Disputed {
			offer.Unidentified++
		}
	}
	if offer.State != NoOffer {
		offer.Number = e.offerNumber()
	}
	return offer
}

// Rule identity.cleaned.
func (e *Engine) describe(m *member) Member {
	then, accepted := e.room.accepted.keys[m.ID]
	return Member{
		ID: m.Seat.Member, Status: m.Status(e.now), Key: m.ID, Name: wire.CleanName(m.Name),
		SignsRules: m.ID != 0 && m.ID == e.room.book.Signer, Removed: e.room.book.Removed(m.ID), Ignored: m.ignored(),
		Accepted: accepted, AcceptedAs: then.member, AcceptedName: wire.CleanName(then.name),
		Renamed: accepted && then.name != m.Name,
	}
}

// offerState is worked out afresh each time, so a room that changes back is accepted again. Rule offer.unidentified.
func (e *Engine) offerState() OfferState {
	switch {
	case e.stay == nil || e.room.book.InForce == nil || e.anyMember(identity.Waiting):
		return NoOffer
	case e.anyMember(identity.Unidentified) || e.anyMember(identity.Disputed):
		return OfferBlocked
	case e.isAsAccepted():
		return OfferAccepted
	}
	return OfferPending
}

func (e *Engine) anyMember(status identity.Status) bool {
	return slices.ContainsFunc(e.stay.members, func(m *member) bool { return m.Status(e.now) == status })
}

// offerNumber is keyed with the start's seed, so that nobody can put it into a file in advance. It is odd, and
// thus never 0. Rule offer.number.
func (e *Engine) offerNumber() OfferNumber {
	le := binary.LittleEndian
	b := append(make([]byte, 0, 320), e.room.context[:]...)
	members := e.offered()
	slices.SortFunc(members, func(a, b *member) int { return cmp.Compare(a.ID, b.ID) })
	for _, m := range members {
		b = append(append(le.AppendUint64(b, uint64(m.ID)), byte(len(m.Name))), m.Name...)
	}
	b = le.AppendUint64(b, uint64(e.room.book.Signer))
	for _, mode := range e.room.book.Modes {
		b = append(b, byte(mode))
	}
	hash := derive(e.config.StartSeed, "offer", le.AppendUint64(b, uint64(e.Reloads())))
	return OfferNumber(le.Uint32(hash[:]) | 1)
}

// offered returns the members whom an acceptance would cover.
func (e *Engine) offered() []*member {
	return slices.DeleteFunc(slices.Clone(e.stay.members), func(m *member) bool {
		return m.Status(e.now) != identity.Identified || e.room.book.Removed(m.ID)
	})
}

// derive needs no keyed mode: a BLAKE2b hash cannot be extended.
func derive(seed eddsa.Seed, purpose string, data []byte) [32]byte {
	return blake2b.Sum256(slices.Concat(seed[:], []byte(purpose), data))
}

func (e *Engine) showOffer() {
	if offer := e.Offer(); !reflect.DeepEqual(offer, e.shown) {
		e.shown = offer
		e.config.Report(OfferChanged{e.Offer()}) // a copy, which the game may change
	}
}
