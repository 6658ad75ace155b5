// Package relay is the relay of co-op protocol 2 as a [node.Node]: the rules of features/relay, with no socket, clock
// or log. Package server puts it on the network.
package relay

import (
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const housekeepingInterval = time.Second

// Config is what an operator chooses.
type Config struct {
	MaxRooms        int
	RoomsPerNetwork int
	Budgets         Budgets
	// Observe, if set, is told what happens. It must not block or call the relay.
	Observe func(Event)
}

// Relay holds all rooms and budgets. It is not safe for concurrent use.
type Relay struct {
	config  Config
	random  *rand.ChaCha8
	cookies cookieJar
	stats   Stats

	byLocator map[wire.Locator]*room
	byID      map[wire.RoomID]*room
	byAddress map[node.Endpoint]*member // live members only
	madeFrom  map[netip.Prefix]int      // open rooms, by the network they were made from
	timers    node.Agenda[*room]

	challenges        bucket
	networkChallenges networkBudgets
	networkJoins      networkBudgets
	refusals          refusalMemory
	forwarding        forwarding
	housekeepingDue   node.Time

	// The call in progress, so that each rule need not hand these on.
	now node.Time
	out node.Sender

	payload, packed []byte // reused by every datagram that the relay makes
}

// New returns a relay without rooms. Its cookies, tokens and room ids are only as secret as the seed of random. Rule
// restart.forgets.
func New(config Config, random *rand.ChaCha8) *Relay {
	if config.Observe == nil {
		config.Observe = func(Event) {}
	}
	return &Relay{
		config:            config,
		random:            random,
		cookies:           newCookieJar(random),
		byLocator:         map[wire.Locator]*room{},
		byID:              map[wire.RoomID]*room{},
		byAddress:         map[node.Endpoint]*member{},
		madeFrom:          map[netip.Prefix]int{},
		networkChallenges: newNetworkBudgets(config.Budgets.networkChallenges(), config.Budgets.maxNetworks()),
		networkJoins:      newNetworkBudgets(config.Budgets.networkJoins(), config.Budgets.maxNetworks()),
		refusals:          newRefusalMemory(),
		forwarding:        newForwarding(config.Budgets.forwardingRate()),
		payload:           make([]byte, 0, wire.MaxPayload),
		packed:            make([]byte, 0, wire.MaxDatagram),
	}
}

// Receive handles one datagram. Forwarding one allocates nothing. Rules guard.version and forward.size.
func (r *Relay) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	r.now, r.out = now, out
	r.stats.Received++
	d, err := wire.Parse(datagram)
	switch {
	case len(datagram) > wire.MaxDatagram:
		r.drop(DropOversized)
	case err != nil: // Rule guard.framing.
		r.drop(DropMalformed)
	case d.Version != wire.ProtocolVersion:
		r.answerOtherVersion(from, d)
	case d.Type == wire.TypeConnect:
		r.connect(from, d)
	default:
		r.fromMember(from, d, datagram)
	}
}

// Due returns the time of the next timer.
func (r *Relay) Due() node.Time { return min(r.timers.Next(), r.housekeepingDue) }

// Wake fires the timers that are due. Rooms with nothing due cost nothing.
func (r *Relay) Wake(now node.Time, out node.Sender) {
	r.now, r.out = now, out
	for room := range r.timers.Due(now) {
		r.tick(room)
	}
	if now >= r.housekeepingDue {
		r.housekeepingDue = now.Add(housekeepingInterval)
		r.networkChallenges.forgetFull(now)
		r.networkJoins.forgetFull(now)
		r.refusals.forgetOld(now)
		r.forwarding.resize(now)
	}
}
