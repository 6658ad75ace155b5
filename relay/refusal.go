package relay

import (
	"net/netip"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

type refusal struct {
	reason wire.Reason
	text   string
}

// No text may make its ERROR larger than the smallest CONNECT. Rule challenge.no-amplification.
var (
	refusedNoRoom     = &refusal{wire.NoSuchRoom, "no such room"}
	refusedRoomFull   = &refusal{wire.RoomFull, "room full"}
	refusedForVersion = &refusal{wire.OtherVersion, "relay speaks protocol 2"}
	refusedForJoins   = &refusal{wire.NetworkLimit, "too many joins, try again later"}
	refusedForRooms   = &refusal{wire.NetworkLimit, "too many rooms from this network"}
	refusedForTag     = &refusal{wire.BadTag, "bad tag"}
	refusedRelayFull  = &refusal{wire.RelayFull, "server full"}
	refusedRoomExists = &refusal{wire.RoomExists, "a room with this secret is open"}
	refusedRemoved    = &refusal{wire.Removed, "removed by the room's maker"}
	refusedForSession = &refusal{wire.SessionUsed, "a session used in this room before"}
)

// refusalOf returns why the attempt cannot be admitted, or nil. It changes nothing, so a refused attempt can come
// again. Rules join.full-again, join.refusal-harmless and guard.connect-tag-answer.
func (r *Relay) refusalOf(a attempt) *refusal {
	if a.room == nil {
		return r.refusalOfNewRoom(a)
	}
	rejoin := a.member != nil
	switch {
	case a.Intent == wire.Create && !rejoin: // Rule join.create-open.
		return refusedRoomExists
	case a.room.bars(a): // Rule removal.refused-again.
		return refusedRemoved
	case a.room.sessions.has(a.Session) && (!rejoin || a.member.session != a.Session): // Rule join.session-used.
		return refusedForSession
	case !rejoin && a.room.liveCount() == wire.MaxMembers: // Rule join.capacity.
		return refusedRoomFull
	}
	return nil
}

func (r *Relay) refusalOfNewRoom(a attempt) *refusal {
	switch {
	case a.Intent == wire.Join: // Rule join.no-such-room.
		return refusedNoRoom
	case len(r.byID) >= r.config.MaxRooms: // Rule capacity.rooms.
		return refusedRelayFull
	case r.madeFrom[NetworkOf(a.from.Remote)] >= r.config.RoomsPerNetwork: // Rule network.rooms.
		return refusedForRooms
	}
	return nil
}

const (
	maxRefusals = 4096
	refusalLife = 120 * time.Second
)

// refusalMemory holds the refusals that networks have paid for, oldest first. It only waives a charge: the answer
// is worked out afresh, so an attempt succeeds as soon as it can.
type refusalMemory struct {
	paid *simplelru.LRU[attemptKey, paidRefusal]
}

type attemptKey struct {
	client   wire.ClientID
	from     netip.AddrPort
	conn     node.ConnID
	sequence wire.Sequence
	locator  wire.Locator
}

type paidRefusal struct {
	reason wire.Reason
	at     node.Time
}

func (a attempt) key() attemptKey {
	return attemptKey{a.Client, a.from.Remote, a.from.Conn, a.sequence, a.Locator}
}

func newRefusalMemory() refusalMemory {
	paid, _ := simplelru.NewLRU[attemptKey, paidRefusal](maxRefusals, nil) // fails only for a size under 1
	return refusalMemory{paid}
}

func (m refusalMemory) has(a attempt, reason wire.Reason) bool {
	paid, ok := m.paid.Peek(a.key())
	return ok && paid.reason == reason
}

func (m refusalMemory) add(now node.Time, a attempt, reason wire.Reason) {
	m.paid.Add(a.key(), paidRefusal{reason, now})
}

func (m refusalMemory) forgetOld(now node.Time) {
	for {
		if _, oldest, ok := m.paid.GetOldest(); !ok || now.Sub(oldest.at) < refusalLife {
			return
		}
		m.paid.RemoveOldest()
	}
}
