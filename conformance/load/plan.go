// Package load drives a relay on loopback with real rooms, and measures what it delivers and at what cost.
//
// All players share one socket. Each sends from a loopback address of its own, and each room from its own /24, which
// only Linux allows.
package load

import (
	"errors"
	"fmt"
	"time"

	"example.com/coopspec/reference/wire"
)

// Flood is a kind of unwanted traffic.
type Flood string

// The floods.
const (
	NoFlood Flood = "none"
	// Garbage is noise, other versions, and forgeries of members' datagrams from their own and other addresses.
	Garbage Flood = "garbage"
	// Connects are newcomers' CONNECTs from 32,768 networks, which never answer a challenge.
	Connects Flood = "connects"
	// Token is the CONNECT of the member that rejoins next, token and all, from those networks.
	Token Flood = "token"
	// Repeats is a member's CONNECT, token and all, again and again from its own address.
	Repeats Flood = "repeats"
)

// What a Plan may ask for.
const (
	MaxRooms = roomNetworks / 2
	MinBytes = stampSize
	MaxRate  = 1_000_000
)

// Plan is a load.
type Plan struct {
	Rooms   int
	Members int           // of each room
	Bytes   int           // of each DATA's payload
	Rate    int           // DATAs a second from all members together, each for everyone in its room
	Length  time.Duration // of the measurement

	// Flood goes on beside the rooms. Once a second, a member then rejoins from a new address.
	Flood     Flood
	FloodRate int

	// Churn is changes a second. In turn a member rejoins, a member is replaced, a room leaves and a room falls
	// silent. A new room takes the place of each of those.
	Churn float64
}

// Validate says what is wrong with the plan, in the words of conform's flags.
func (p Plan) Validate() error {
	switch {
	case p.Rooms < 1 || p.Rooms > MaxRooms:
		return fmt.Errorf("--rooms must be from 1 to %d", MaxRooms)
	case p.Members < 2 || p.Members > wire.MaxMembers:
		return fmt.Errorf("--members must be from 2 to %d", wire.MaxMembers)
	case p.Bytes < MinBytes || p.Bytes > wire.MaxPayload:
		return fmt.Errorf("--bytes must be from %d to %d", MinBytes, wire.MaxPayload)
	case p.Rate < 1 || p.Rate > MaxRate || p.FloodRate < 1 || p.FloodRate > MaxRate:
		return fmt.Errorf("--rate and --flood-rate must be from 1 to %d", MaxRate)
	case p.Length <= 0:
		return errors.New("--for must be a time over 0, such as 10s")
	case !(p.Churn >= 0 && p.Churn <= MaxRate): // NaN too
		return fmt.Errorf("--churn must be from 0 to %d", MaxRate)
	}
	return nil
}

// pace spreads events evenly over time.
type pace struct {
	perSecond float64
	done      int
}

// mostAtOnce keeps a tester that was held up from catching up in one burst, which no relay's buffer would hold.
const mostAtOnce = 512

// due returns how many events to make now.
func (p *pace) due(elapsed time.Duration) int {
	count := min(int(elapsed.Seconds()*p.perSecond)-p.done, mostAtOnce)
	p.done += count
	return count
}
