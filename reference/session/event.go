package session

import (
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Event is one of the types in this file. When it is reported, [Client.View] already shows its effect.
type Event interface{ sessionEvent() }

type (
	// Began says that a Create or Join has acted.
	Began struct {
		Intent wire.Intent
		Secret secret.Secret
	}
	// LookupFailed says that the relay's address was not found, and when it is looked up again. Err may name the host.
	LookupFailed struct {
		Err   error
		Retry time.Duration
	}
	// Answered is the relay's first answer to an attempt, and how long after the latest CONNECT it came.
	Answered struct{ After time.Duration }
	// Waiting says that a persistent client was refused and will ask again: the reason is [wire.NoSuchRoom],
	// [wire.NetworkLimit] or [wire.SessionUsed].
	Waiting struct {
		Reason wire.Reason
		Retry  time.Duration
	}
	// OpenAlready says that a persistent client joins the room that it wanted to make.
	OpenAlready struct{ Room secret.Label }
	// Entered says that a JOINED was taken, so the client has a new session. A [MemberChanged] for each difference in
	// the roster comes before it, and a [RosterTaken] after it.
	Entered struct {
		View
		How Entrance
	}
	// RosterTaken comes with every roster that is taken, changed or not.
	RosterTaken struct{ View }
	// MemberChanged is one difference between two rosters. It is never about this client.
	MemberChanged struct {
		wire.Entry
		Change Change
	}
	// Delivered is a message that passed every check. It may still be a replay: see spec/session.md.
	// The body is the observer's to keep.
	Delivered struct {
		From    wire.MemberID
		Session wire.Session  // the sender's
		To      wire.MemberID // this client or [wire.Everyone]
		message.Message
	}
	// Removing says that the relay was asked to remove a member.
	Removing struct{ wire.Entry }
	// RejoinBegan says that the client asks for its place again, under Name. Nothing is sent or delivered meanwhile.
	RejoinBegan struct {
		Why  Trigger
		Name string
	}
	// RoomGone says that a rejoin found no room. A persistent client is now connecting with the intent Next.
	// For any other, Next is 0 and an [Ended] follows.
	RoomGone struct {
		Room secret.Label
		Next wire.Intent
	}
	// Ended says that the client is idle, and in which state it was before.
	Ended struct {
		Was   State
		Cause Cause
	}
)

func (Began) sessionEvent()         {}
func (LookupFailed) sessionEvent()  {}
func (Answered) sessionEvent()      {}
func (Waiting) sessionEvent()       {}
func (OpenAlready) sessionEvent()   {}
func (Entered) sessionEvent()       {}
func (RosterTaken) sessionEvent()   {}
func (MemberChanged) sessionEvent() {}
func (Delivered) sessionEvent()     {}
func (Removing) sessionEvent()      {}
func (RejoinBegan) sessionEvent()   {}
func (RoomGone) sessionEvent()      {}
func (Ended) sessionEvent()         {}

// Entrance says which kind of attempt was answered.
type Entrance string

// The three entrances.
const (
	Created  Entrance = "created"
	Joined   Entrance = "joined"
	Rejoined Entrance = "rejoined"
)

// Change says what became of a member, in the words of the game's log.
type Change string

// The changes. A new session alone is none.
const (
	MemberJoined  Change = "joined the room"
	MemberLeft    Change = "left the room"
	MemberAway    Change = "is away"
	MemberBack    Change = "is back"
	MemberRenamed Change = "is now"
)

// Trigger says why a client rejoins.
type Trigger string

// The triggers.
const (
	Silence      Trigger = "the relay is silent"
	Displaced    Trigger = "the relay lists another session for this player"
	Renamed      Trigger = "the player has a new name"
	CounterSpent Trigger = "the session's counter is used up"
)

// Cause says why a client became idle, in the words of the game's log.
type Cause string

// The causes that are commands.
const (
	LeaveRequested Cause = "leave requested" // also by another Create or Join
	TurnedOff      Cause = "co-op turned off"
	RelayChanged   Cause = "the server changed"
)

// The causes that are failures.
const (
	NoSuchRoom   Cause = "no such room"
	RoomLost     Cause = "the room is gone from the relay" // follows a [RoomGone]
	RoomFull     Cause = "the room is full"
	OtherVersion Cause = "update required: the relay speaks another protocol version"
	JoinLimit    Cause = "too many joins from this network; try again in a minute"
	RoomExists   Cause = "a room with this secret is already open on the relay: join it"
	Removed      Cause = "the room's maker removed this player"
	SessionUsed  Cause = "the relay saw this session in the room before (a replay on the way?)"
	Refused      Cause = "the relay refused"
	NoRandom     Cause = "the system's random source failed: co-op needs it"
)

// Requested reports whether the cause is a command and no failure.
func (c Cause) Requested() bool { return c == LeaveRequested || c == TurnedOff || c == RelayChanged }
