package relay

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// bench drives a relay directly, and counts what it sends.
type bench struct {
	relay  *Relay
	now    node.Time
	sent   [256]int // by type
	serial uint32
}

func newBench(rooms int) *bench {
	return &bench{relay: New(Config{MaxRooms: rooms, RoomsPerNetwork: 1, Budgets: Budgets{ForwardingRate: 1 << 30}}, rand.NewChaCha8([32]byte{}))}
}

func (b *bench) Send(_ node.Endpoint, datagram []byte) { b.sent[datagram[3]]++ }

// connect sends a CONNECT from a new network, with its cookie or without, and returns the member that it made, if any.
func (b *bench) connect(intent wire.Intent, room int, withCookie bool) *member {
	b.serial++
	from := node.Endpoint{Remote: netip.AddrPortFrom(netip.AddrFrom4([4]byte{byte(b.serial >> 16), byte(b.serial >> 8), byte(b.serial), 1}), 1)}
	c := wire.Connect{Intent: intent, Locator: wire.Locator{byte(room), byte(room >> 8)}, Client: wire.ClientID(b.serial), Session: wire.Session(b.serial)}
	if withCookie {
		c.Cookie = b.relay.cookies.make(from, minuteOf(b.now))
	}
	datagram, _ := wire.NewTagger(c.Locator).Pack(nil, wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeConnect}, c.Append(nil))
	b.relay.Receive(b.now, from, datagram, b)
	return b.relay.byAddress[from]
}

// fullRoom returns the maker of a new room of eight.
func (b *bench) fullRoom(room int) *member {
	b.now = b.now.Add(10 * time.Millisecond)
	maker := b.connect(wire.Create, room, true)
	for range wire.MaxMembers - 1 {
		b.connect(wire.Join, room, true)
	}
	return maker
}

func datagramOf(m *member, kind wire.Type, payload []byte) []byte {
	header := wire.Header{Version: wire.ProtocolVersion, Type: kind, Room: m.room.id, Source: m.id, Destination: wire.Everyone}
	datagram, _ := m.room.tagger.Pack(nil, header, payload)
	return datagram
}

func TestForwardingAndPingsAllocateNothing(t *testing.T) {
	b := newBench(1)
	maker := b.fullRoom(0)
	data, ping := datagramOf(maker, wire.TypeData, make([]byte, wire.MaxPayload)), datagramOf(maker, wire.TypePing, make([]byte, 4))
	const runs = 100
	assert.Zero(t, testing.AllocsPerRun(runs, func() {
		b.now = b.now.Add(time.Second)
		b.relay.Receive(b.now, maker.address, data, b)
		b.relay.Receive(b.now, maker.address, ping, b)
	}))
	assert.Equal(t, 7*(runs+1), b.sent[wire.TypeData])
	assert.Equal(t, runs+1, b.sent[wire.TypePong])
}

func TestForgedAddressesNeverTakeThePlaceOfANetworkThatJoins(t *testing.T) {
	b := newBench(1)
	for range 3 * DefaultMaxNetworks {
		b.connect(wire.Create, 0, false)
	}
	assert.Len(t, b.relay.networkChallenges.budgets, DefaultMaxNetworks)
	assert.NotNil(t, b.connect(wire.Create, 0, true))
}

func TestWhatARelayRemembersIsBounded(t *testing.T) {
	b := newBench(1)
	maker := b.connect(wire.Create, 0, true)
	for range maxSessions + 100 {
		b.now = b.now.Add(10 * time.Millisecond)
		b.connect(wire.Join, 1, true) // refused, and remembered
		guest := b.connect(wire.Join, 0, true)
		require.NotNil(t, guest)
		b.relay.Receive(b.now, maker.address, datagramOf(maker, wire.TypeKick, wire.Kick{Member: guest.id, Session: guest.session}.Append(nil)), b)
	}
	assert.Len(t, maker.room.sessions, maxSessions)
	assert.Len(t, maker.room.removed, maxBars)
	assert.Equal(t, maxRefusals, b.relay.refusals.paid.Len())
	assert.LessOrEqual(t, len(b.relay.networkJoins.budgets), DefaultMaxNetworks)
}

// BenchmarkForward is one DATA for seven receivers, without the socket.
func BenchmarkForward(b *testing.B) {
	for _, rooms := range []int{1, 1000, 10000} {
		for _, size := range []int{100, 1100} {
			b.Run(fmt.Sprintf("rooms=%d/bytes=%d", rooms, size), func(b *testing.B) {
				r := newBench(rooms)
				makers, datagrams := make([]*member, rooms), make([][]byte, rooms)
				for i := range makers {
					makers[i] = r.fullRoom(i)
					datagrams[i] = datagramOf(makers[i], wire.TypeData, make([]byte, size-wire.HeaderSize))
				}
				b.ReportAllocs()
				sent := 0
				for ; b.Loop(); sent++ {
					r.now = r.now.Add(time.Second / time.Duration(rooms))
					r.relay.Receive(r.now, makers[sent%rooms].address, datagrams[sent%rooms], r)
				}
				require.Equal(b, 7*sent, r.sent[wire.TypeData])
			})
		}
	}
}
