package relay

import "example.com/coopspec/reference/wire"

// Drop is why a datagram had no effect and no answer.
type Drop uint8

// The reasons for a drop.
const (
	DropMalformed Drop = iota
	DropOversized
	DropOtherVersion
	DropStranger
	DropBadTag
	DropOtherType
	DropNoReceiver
	DropMemberLimit
	DropForwardingLimit
	DropChallengeLimit
	DropRejoinLimit
	DropRepeatLimit
	dropReasons
)

var dropNames = [dropReasons]string{
	DropMalformed: "malformed", DropOversized: "oversized", DropOtherVersion: "other_version",
	DropStranger: "not_a_member", DropBadTag: "bad_tag", DropOtherType: "other_type", DropNoReceiver: "no_receiver",
	DropMemberLimit: "member_limit", DropForwardingLimit: "forwarding_limit", DropChallengeLimit: "challenge_limit",
	DropRejoinLimit: "rejoin_limit", DropRepeatLimit: "repeat_limit",
}

func (d Drop) String() string { return dropNames[d] }

// Stats are a relay's numbers. They tell nothing of any one player or room.
type Stats struct {
	Rooms, Members int // open and live now

	// Since the start.
	Received    uint64
	Copies      uint64 // of DATA
	CopiedBytes uint64
	Admitted    uint64                       // joins and rejoins
	Refused     [wire.SessionUsed + 1]uint64 // by wire.Reason
	Dropped     [dropReasons]uint64          // by Drop
	TimedOut    uint64                       // members dropped for silence
}

// Stats returns the numbers as they are now.
func (r *Relay) Stats() Stats {
	stats := r.stats
	stats.Rooms, stats.Members = len(r.byID), len(r.byAddress)
	return stats
}

func (r *Relay) drop(why Drop) { r.stats.Dropped[why]++ }
