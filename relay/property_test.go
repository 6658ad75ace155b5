package relay

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// move is one thing that a game, or someone who imitates one, might do. Each byte picks among few values, so that
// moves meet each other's rooms, ids and tokens.
type move struct {
	Kind, Address, Room, Seat, Other, Size uint8
}

// seat is what some JOINED gave, which any address may then use.
type seat struct {
	wire.Connect
	room   wire.RoomID
	member wire.MemberID
	from   node.Endpoint
}

// town plays moves against a relay, and checks after each what must always hold.
type town struct {
	t       testing.TB
	relay   *Relay
	now     node.Time
	serial  uint64
	asking  wire.Connect
	seats   []seat
	cookies map[node.Endpoint]wire.Cookie
	proven  map[node.Endpoint]bool
	credit  map[node.Endpoint]int // bytes from an address less bytes to it
	sent    map[wire.Type]int
}

func newTown(t testing.TB) *town {
	return &town{
		t: t, relay: New(Config{MaxRooms: 3, RoomsPerNetwork: 2}, rand.NewChaCha8([32]byte{})),
		cookies: map[node.Endpoint]wire.Cookie{}, proven: map[node.Endpoint]bool{}, credit: map[node.Endpoint]int{}, sent: map[wire.Type]int{},
	}
}

func (w *town) Send(to node.Endpoint, datagram []byte) {
	d, err := wire.Parse(datagram)
	require.NoError(w.t, err)
	w.sent[d.Type]++
	w.credit[to] -= len(datagram)
	require.True(w.t, w.proven[to] || w.credit[to] >= 0, "%s to an unproven address made it more than that sent", d.Type)
	switch d.Type {
	case wire.TypeChallenge:
		challenge, _ := wire.ParseChallenge(d.Payload)
		w.cookies[to] = challenge.Cookie
	case wire.TypeJoined:
		joined, _ := wire.ParseJoined(d.Payload)
		require.True(w.t, joined.Roster.Valid())
		w.asking.Token = joined.Token
		w.seats = append(w.seats, seat{w.asking, d.Room, joined.Member, to})
	case wire.TypeData:
		require.Equal(w.t, d.Room, w.relay.byAddress[to].room.id, "a message left its room")
	default:
	}
}

func (w *town) deliver(from node.Endpoint, locator wire.Locator, header wire.Header, payload []byte) {
	w.serial++
	header.Version, header.Sequence = wire.ProtocolVersion, wire.Sequence(w.serial%5)
	datagram, err := wire.NewTagger(locator).Pack(nil, header, payload)
	require.NoError(w.t, err)
	w.credit[from] += len(datagram)
	w.relay.Receive(w.now, from, datagram, w)
}

func (w *town) connect(from node.Endpoint, c wire.Connect, answer bool) {
	w.asking, c.Cookie = c, wire.Cookie{}
	w.deliver(from, c.Locator, wire.Header{Type: wire.TypeConnect}, c.Append(nil))
	if c.Cookie = w.cookies[from]; answer && c.Cookie != (wire.Cookie{}) {
		w.proven[from] = true
		w.deliver(from, c.Locator, wire.Header{Type: wire.TypeConnect}, c.Append(nil))
	}
}

func (w *town) pass(d time.Duration) {
	for end := w.now.Add(d); w.now < end; {
		w.now = max(w.now, min(w.relay.Due(), end))
		w.relay.Wake(w.now, w)
		require.Greater(w.t, w.relay.Due(), w.now, "it would wake for ever")
	}
}

func (w *town) play(m move) {
	from := node.Endpoint{Remote: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 1, m.Address % 5, 1}), uint16(m.Address%6))}
	fresh := wire.Connect{
		Intent: wire.Intent(1 + min(m.Other%4, 1)), Locator: wire.Locator{m.Room % 9 / 6 * (m.Room % 4)},
		Client: wire.ClientID(m.Other % 12), Session: wire.Session(w.serial), Name: "\x1b[2Jname"[:m.Size%9],
	}
	if len(w.seats) == 0 || m.Kind%12 < 4 {
		w.connect(from, fresh, m.Kind%12 != 0)
		return
	}
	pick := func(n uint8) seat { return w.seats[len(w.seats)-1-int(n%10)%len(w.seats)] }
	s, other := pick(m.Seat), pick(m.Other)
	if m.Address%4 != 0 {
		from = s.from
	}
	header := wire.Header{Room: s.room, Source: s.member, Destination: []wire.MemberID{wire.Everyone, other.member}[m.Room%2]}
	payload := make([]byte, 4+int(m.Size)*4)
	switch m.Kind % 12 {
	case 4, 5:
		s.Session += wire.Session(w.serial * uint64(m.Room%2))
		w.connect(from, s.Connect, m.Size%4 != 0)
		return
	case 6:
		w.pass(time.Duration(m.Size) * time.Duration(m.Room) * time.Millisecond / 3)
		return
	case 7:
		header.Type = wire.TypeLeave
	case 8:
		header.Type, payload = wire.TypeKick, wire.Kick{Member: other.member, Session: other.Session}.Append(nil)
	case 9:
		header.Type = wire.TypePing
	default:
		header.Type = wire.TypeData
	}
	w.deliver(from, s.Locator, header, payload)
}

func (w *town) check() {
	r := w.relay
	live, madeFrom := 0, map[netip.Prefix]int{}
	for _, room := range r.byID {
		require.Same(w.t, room, r.byLocator[room.locator])
		require.Equal(w.t, room.liveCount() == 0, room.emptySince != node.Never, "an empty room's time must run")
		madeFrom[room.madeFrom]++
		var sessions []wire.Session
		for m := range room.live() {
			live++
			require.Same(w.t, m, r.byAddress[m.address])
			require.True(w.t, w.proven[m.address])
			require.LessOrEqual(w.t, w.now.Sub(m.heard), dropAfter)
			require.False(w.t, slices.Contains(sessions, m.session))
			sessions = append(sessions, m.session)
		}
	}
	require.Len(w.t, r.byAddress, live)
	require.Len(w.t, r.byLocator, len(r.byID))
	require.Equal(w.t, len(r.byID), r.timers.Len())
	require.Equal(w.t, madeFrom, r.madeFrom)
	require.LessOrEqual(w.t, len(r.byID), r.config.MaxRooms)
}

func (w *town) playAll(moves []move) {
	for _, m := range moves {
		w.play(m)
		w.check()
	}
	w.pass(dropAfter + closeSharedAfter + time.Second)
	r := w.relay
	left := len(r.byID) + len(r.byAddress) + len(r.madeFrom) + r.timers.Len() + r.forwarding.active.Len() +
		len(r.networkJoins.budgets) + len(r.networkChallenges.budgets) + r.refusals.paid.Len()
	require.Zero(w.t, left, "things remembered after everyone has gone")
}

func TestAnyMovesKeepTheRelayWholeAndLeaveNothingBehind(t *testing.T) {
	reached := map[wire.Type]int{}
	for seed := range int64(40) {
		var moves []move
		fuzz.NewWithSeed(seed).NilChance(0).NumElements(400, 400).Fuzz(&moves)
		w := newTown(t)
		w.playAll(moves)
		for kind, count := range w.sent {
			reached[kind] += count
		}
	}
	for _, kind := range []wire.Type{wire.TypeChallenge, wire.TypeJoined, wire.TypeError, wire.TypeRoster, wire.TypePong, wire.TypeData} {
		require.Greater(t, reached[kind], 100, "the moves hardly ever draw a %s", kind)
	}
}

func FuzzMoves(f *testing.F) {
	f.Add([]byte{1, 0, 0, 0, 0, 4, 1, 1, 0, 0, 1, 4, 10, 1, 0, 0, 1, 9, 8, 1, 0, 1, 0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		var moves []move
		for b := range slices.Chunk(data[:len(data)/6*6], 6) {
			moves = append(moves, move{b[0], b[1], b[2], b[3], b[4], b[5]})
		}
		newTown(t).playAll(moves)
	})
}

// FuzzDatagram gives the relay any payload of any type with the right tag, from a member and from a stranger.
func FuzzDatagram(f *testing.F) {
	f.Add(uint8(wire.TypeKick), uint8(0), wire.Kick{Member: 2}.Append(nil))
	f.Add(uint8(wire.TypeConnect), uint8(0), wire.Connect{Intent: wire.Join, Name: "Noor"}.Append(nil))
	f.Fuzz(func(t *testing.T, kind, destination uint8, payload []byte) {
		w := newTown(t)
		w.play(move{Kind: 1})
		w.play(move{Kind: 1, Address: 1, Other: 1})
		s := w.seats[0]
		header := wire.Header{Type: wire.Type(kind), Room: s.room, Source: s.member, Destination: wire.MemberID(destination)}
		for _, from := range []node.Endpoint{s.from, {Remote: netip.MustParseAddrPort("127.9.9.9:9")}} {
			w.deliver(from, s.Locator, header, payload[:min(len(payload), wire.MaxPayload)])
			w.relay.Receive(w.now, from, payload, w)
			w.check()
		}
	})
}
