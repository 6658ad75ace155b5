package progress

import (
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/pool"
	"example.com/coopspec/reference/wire"
)

// Event is one of the types below.
type Event interface{ syncEvent() }

type (
	// OfferChanged brings the offer whenever anything in it has changed. Ask the player while it is pending.
	OfferChanged struct{ Offer }
	// Accepted follows each acceptance.
	Accepted struct {
		Number  OfferNumber
		Unasked bool // the game accepts every offer
	}
	// RulesAdopted follows each charter that comes into force, this game's own too.
	RulesAdopted struct {
		Modes             message.Modes
		Signer            message.KeyID
		From              wire.MemberID // the signer's; 0 if it is not in the room
		Epoch             message.Epoch
		PoolsEpoch        message.PoolsEpoch
		Admitted, Removed []message.KeyID // as the charter lists them
	}
	// Identified says that a member's identity has checked out.
	Identified struct{ Member }
	// KeyMoved says that an accepted key is back under another number or name.
	KeyMoved struct{ Member }
	// Disputed says that a second key claims a member's seat.
	Disputed struct{ Member wire.MemberID }
	// OwnKeyPresented says that a member has this game's own key, and so a copy of its profile.
	OwnKeyPresented struct{ Member wire.MemberID }
	// Refused says that an entry which a member signed was not taken.
	Refused struct {
		Member   wire.MemberID
		Category message.Category
		Hash     message.Hash
		Why      Refusal
		Strikes  int // the member's so far
	}
	// Ignored says that a member has too many strikes to be heard again in its session.
	Ignored struct{ Member wire.MemberID }
	// CaughtUp says that this game holds what the room holds.
	CaughtUp struct{}
	// PoolJoined says that a counter is the pool's from now on.
	PoolJoined struct {
		Category     message.Category
		Hash         message.Hash
		Count, Value pool.Amount // the game's, and the pool's afterwards
	}
	// EntrySent comes only when tracing.
	EntrySent struct {
		To          wire.MemberID
		Entry       message.Entry
		Contributor wire.MemberID // of a record, if in the room
	}
	// EntryReceived comes only when tracing, for an entry that was news.
	EntryReceived struct {
		From        wire.MemberID
		Entry       message.Entry
		Contributor wire.MemberID // of a record, if in the room
	}
)

// Refusal says why an entry was not taken.
type Refusal string

// All but the last are strikes.
const (
	NotInTable     Refusal = "a flag this game does not share"
	AboveLimit     Refusal = "a value above the limit"
	ForgedRecord   Refusal = "a pool record with a bad signature"
	UnusableRecord Refusal = "a pool record this game cannot count"
)

func (OfferChanged) syncEvent()    {}
func (Accepted) syncEvent()        {}
func (RulesAdopted) syncEvent()    {}
func (Identified) syncEvent()      {}
func (KeyMoved) syncEvent()        {}
func (Disputed) syncEvent()        {}
func (OwnKeyPresented) syncEvent() {}
func (Refused) syncEvent()         {}
func (Ignored) syncEvent()         {}
func (CaughtUp) syncEvent()        {}
func (PoolJoined) syncEvent()      {}
func (EntrySent) syncEvent()       {}
func (EntryReceived) syncEvent()   {}
