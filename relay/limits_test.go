package relay

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/coopspec/reference/wire"
)

func benchWith(budgets Budgets) *bench {
	return &bench{relay: New(Config{MaxRooms: 100, RoomsPerNetwork: 100, Budgets: budgets}, rand.NewChaCha8([32]byte{}))}
}

func TestBudgetsHaveTheSizesThatTheOperatorGives(t *testing.T) {
	b := benchWith(Budgets{ChallengeRate: 6000, MaxNetworks: 10_000})
	for range 6010 {
		b.connect(wire.Create, 0, false)
	}
	assert.Equal(t, 6000, b.sent[wire.TypeChallenge])
	assert.EqualValues(t, 10, b.relay.Stats().Dropped[DropChallengeLimit])

	b = benchWith(Budgets{JoinsPerNetwork: 50})
	for room := range 60 {
		b.serial = 0 // one network
		b.connect(wire.Create, room, true)
	}
	assert.EqualValues(t, 50, b.relay.Stats().Admitted)
	assert.EqualValues(t, 10, b.relay.Stats().Refused[wire.NetworkLimit])

	b = benchWith(Budgets{ForwardingRate: 70_000})
	maker := b.fullRoom(0)
	for range 20 { // of 7000 bytes in all, of which a member may send 18
		b.relay.Receive(b.now, maker.address, datagramOf(maker, wire.TypeData, make([]byte, 1000-wire.HeaderSize)), b)
	}
	stats := b.relay.Stats()
	assert.EqualValues(t, 70_000, stats.CopiedBytes)
	assert.EqualValues(t, 8, stats.Dropped[DropForwardingLimit])
	assert.EqualValues(t, 2, stats.Dropped[DropMemberLimit])
}

func TestStatsFollowMembersThatFallSilent(t *testing.T) {
	b := benchWith(Budgets{})
	b.relay.Receive(b.now, b.fullRoom(0).address, make([]byte, wire.MaxDatagram+1), b)
	assert.EqualValues(t, 1, b.relay.Stats().Dropped[DropOversized])
	assert.Equal(t, 8, b.relay.Stats().Members)

	b.relay.Wake(b.now.Add(dropAfter+time.Second), b)
	stats := b.relay.Stats()
	assert.Equal(t, []int{1, 0, 8}, []int{stats.Rooms, stats.Members, int(stats.TimedOut)})
}
