package server

import (
	"fmt"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

// spentInterval spaces the lines on spent joins, which anyone can cause without limit.
const spentInterval = 10 * time.Second

// Detail is what the log holds beyond rooms and names.
type Detail struct {
	Addresses bool // Rule log.no-addresses.
	Joins     bool
}

// Journal words the relay's events as log lines.
type Journal struct {
	Detail Detail
	Print  func(line string)

	spent        int
	nextSpentLog node.Time
	sameAddress  sameAddress
}

// readyLine is what scripts written for upstream's relay wait for, so an IPv6 host has no brackets.
func readyLine(address netip.AddrPort) string {
	return fmt.Sprintf("coop_relay: listening on %s:%d", address.Addr(), address.Port())
}

// Observe prints the line for an event, if it has one.
func (j *Journal) Observe(e relay.Event) {
	switch e.Kind {
	case relay.RoomMade, relay.RoomClosed:
		j.Print(fmt.Sprintf("room %s %s (%d open)", e.Room, e.Kind, e.OpenRooms))
	case relay.JoinCharged:
		if j.Detail.Joins {
			j.Print(fmt.Sprintf("join charged%s for %s (%.1f left)", j.from(relay.NetworkOf(e.From)), e.Purpose, e.JoinsLeft))
		}
	case relay.JoinsSpent:
		if j.spent++; e.At >= j.nextSpentLog {
			j.nextSpentLog = e.At.Add(spentInterval)
			j.Print(fmt.Sprintf("refused a join%s: its network has none left (%d so far)", j.from(relay.NetworkOf(e.From)), j.spent))
		}
	default:
		// %q escapes what cleaning leaves, such as a line separator, and keeps a name from passing for the log's words.
		j.Print(fmt.Sprintf("room %s: %q (member %d%s) %s (%d/%d)", e.Room, e.Name, e.Member, j.from(e.From), e.Kind, e.Live, wire.MaxMembers))
	}
	if e.Kind == relay.MemberJoined && j.sameAddress.add(e.From.Addr()) {
		j.Print(fmt.Sprintf("all players seem to have one address%s, so they share one network's limits. "+
			"Behind a container's port proxy, use the host's network; behind a NAT, raise --rooms-per-network and --joins-per-network",
			j.from(e.From.Addr())))
	}
}

func (j *Journal) from(place fmt.Stringer) string {
	if !j.Detail.Addresses {
		return ""
	}
	return " from " + place.String()
}
