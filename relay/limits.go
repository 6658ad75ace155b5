package relay

import "cmp"

// The limits that an operator can change, at their defaults, which are upstream's.
const (
	DefaultMaxRooms        = 1000
	DefaultRoomsPerNetwork = 8
	DefaultJoinsPerNetwork = 20
	DefaultMaxNetworks     = 4096
	DefaultChallengeRate   = 5000
	DefaultForwardingRate  = 8 << 20
)

// Budgets are the sizes of the budgets that many players share. A zero stands for the default.
type Budgets struct {
	JoinsPerNetwork int // a minute. A network also gets so many challenges a second.
	MaxNetworks     int // whose budgets are kept at once
	ChallengeRate   int // a second, for newcomers. Rejoins have a fifth as many again.
	ForwardingRate  int // bytes a second
}

// networkJoins is rule network.joins.
func (b Budgets) networkJoins() limit {
	joins := float64(cmp.Or(b.JoinsPerNetwork, DefaultJoinsPerNetwork))
	return limit{rate: joins / 60, burst: joins}
}

// networkChallenges is rule network.challenges.
func (b Budgets) networkChallenges() limit {
	rate := b.networkJoins().burst
	return limit{rate: rate, burst: 2 * rate}
}

// challenges is rule capacity.challenges.
func (b Budgets) challenges() limit {
	rate := float64(cmp.Or(b.ChallengeRate, DefaultChallengeRate))
	return limit{rate: rate, burst: rate}
}

// rejoinChallengeRate is split among the rooms, once for members' own networks and once for all others.
func (b Budgets) rejoinChallengeRate() float64 { return b.challenges().rate / 5 }

// forwardingRate is rule capacity.forwarding.
func (b Budgets) forwardingRate() float64 {
	return float64(cmp.Or(b.ForwardingRate, DefaultForwardingRate))
}

func (b Budgets) maxNetworks() int { return cmp.Or(b.MaxNetworks, DefaultMaxNetworks) }
