package socket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"
	"unsafe"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const patience = 20 * time.Second

// echo sends each datagram back, and counts its wakes.
type echo struct {
	due   node.Time
	wakes int
	last  node.Endpoint
}

func (e *echo) Due() node.Time              { return e.due }
func (e *echo) Wake(node.Time, node.Sender) { e.due, e.wakes = node.Never, e.wakes+1 }

func (e *echo) Receive(_ node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	e.last = from
	out.Send(from, datagram)
}

func onBothPaths(t *testing.T, test func(*testing.T, Options)) {
	t.Run("fastest", func(t *testing.T) { test(t, Options{Gather: 100 * time.Microsecond}) })
	t.Run("portable", func(t *testing.T) { test(t, Options{Portable: true}) })
}

func listen(t *testing.T, address string, options Options) *Socket {
	s, err := Listen(netip.MustParseAddrPort(address), options)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func run(t *testing.T, s *Socket) (*Loop, *echo) {
	e := &echo{due: node.Never}
	l := NewLoop(s, e, time.Millisecond)
	var running sync.WaitGroup
	running.Go(func() { l.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return l, e
}

type client struct {
	*net.UDPConn
	t      *testing.T
	buffer []byte
}

func newClient(t *testing.T, ip string) client {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(ip), 0)))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	return client{conn, t, make([]byte, 1<<16)}
}

func (c client) endpoint() node.Endpoint {
	return node.Endpoint{Remote: unmap(c.LocalAddr().(*net.UDPAddr).AddrPort())}
}

func (c client) send(to netip.AddrPort, datagram []byte) {
	if _, err := c.WriteToUDPAddrPort(datagram, to); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) read() ([]byte, netip.AddrPort) {
	size, from, err := c.ReadFromUDPAddrPort(c.buffer)
	if err != nil {
		c.t.Fatal(err)
	}
	return c.buffer[:size], unmap(from)
}

func (c client) text() string {
	datagram, _ := c.read()
	return string(datagram)
}

func TestABacklogOfManyBatchesIsServedWholeAndInOrder(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1")
		const count = 2*readBatch + 1
		for i := range count {
			c.send(s.Address(), fmt.Append(nil, i))
		}
		run(t, s)
		for i := range count {
			require.Equal(t, fmt.Sprint(i), c.text())
		}
	})
}

func TestEachDatagramOfATurnKeepsItsBytesAndReceiver(t *testing.T) {
	var got []parcel
	o := newOutbox(fakePath{written: func(p parcel) { got = append(got, parcel{p.to, bytes.Clone(p.datagram)}) }})
	var moves []struct{ Size, Fill, Port uint16 }
	fuzz.NewWithSeed(1).NilChance(0).NumElements(3000, 3000).Fuzz(&moves)

	var want []parcel
	reused := make([]byte, wire.MaxDatagram)
	for i, move := range moves {
		datagram := reused[:[]int{int(move.Size) % 4, int(move.Size) % len(reused)}[i/1000%2]]
		copy(datagram, bytes.Repeat([]byte{byte(move.Fill % 2)}, len(datagram)))
		to := node.Endpoint{Remote: netip.AddrPortFrom(netip.IPv6Loopback(), move.Port)}
		o.Send(to, datagram)
		want = append(want, parcel{to, bytes.Clone(datagram)})
	}
	o.flush()
	assert.Equal(t, want, got)
	assert.Equal(t, outboxBytes, cap(o.bytes))
}

type fakePath struct {
	reads   func(handle func([]arrival)) error
	written func(parcel)
}

func (f fakePath) read(handle func([]arrival)) error { return f.reads(handle) }

func (f fakePath) write(parcels []parcel) (refused, noRoom int) {
	for _, p := range parcels {
		f.written(p)
	}
	return 0, 0
}

func TestForwardingAllocatesNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, c, datagram := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1"), make([]byte, wire.MaxDatagram)
		run(t, s)
		address := s.Address()
		assert.Zero(t, testing.AllocsPerRun(200, func() {
			c.send(address, datagram)
			c.read()
		}))
	})
}

func TestAClosedPortStopsNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, gone, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1"), newClient(t, "127.0.0.1")
		l, _ := run(t, s)
		require.NoError(t, gone.Close())
		for range 10 {
			l.Do(func(_ node.Time, out node.Sender) { out.Send(gone.endpoint(), []byte("draws an ICMP error")) })
			c.send(s.Address(), []byte("still there?"))
			require.Equal(t, "still there?", c.text())
		}
	})
}

// Windows reports a peer's closed port, and a datagram that is too long, as a failed read.
func TestAFailedReadIsCountedAndTheNextIsServed(t *testing.T) {
	s, failures, answers := listen(t, "127.0.0.1:0", Options{}), 0, 0
	s.path = fakePath{written: func(parcel) { answers++ }, reads: func(handle func([]arrival)) error {
		if failures++; failures > 3 {
			return net.ErrClosed
		}
		handle([]arrival{{}})
		return errors.New("connection reset")
	}}
	l := NewLoop(s, &echo{due: node.Never}, 0)
	l.Run(t.Context())
	assert.Equal(t, Stats{Sent: 3, ReadErrors: 3}, l.Stats())
	assert.Equal(t, 3, answers)
}

func TestAnotherGoroutineCanBringATimerForward(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1")
		n := &alarmClock{echo: echo{due: node.Never}, tell: c.endpoint()}
		l := NewLoop(s, n, time.Millisecond)
		go l.Run(t.Context())
		for range 3 {
			l.Do(func(now node.Time, _ node.Sender) { n.due = now.Add(5 * time.Millisecond) })
			require.Equal(t, "ring", c.text())
		}
	})
}

type alarmClock struct {
	echo
	tell node.Endpoint
}

func (a *alarmClock) Wake(now node.Time, out node.Sender) {
	a.echo.Wake(now, out)
	out.Send(a.tell, []byte("ring"))
}

// sluggard is due again before its wake has ended.
type sluggard struct{ echo }

func (s *sluggard) Wake(now node.Time, _ node.Sender) {
	s.due = now + 1
	time.Sleep(3 * time.Millisecond)
}

func TestANodeThatIsAlwaysDueStillGetsItsDatagrams(t *testing.T) {
	onBothPaths(t, func(t *testing.T, options Options) {
		s, c := listen(t, "127.0.0.1:0", options), newClient(t, "127.0.0.1")
		go NewLoop(s, &sluggard{}, 0).Run(t.Context())
		for range 3 {
			c.send(s.Address(), []byte("anyone?"))
			require.Equal(t, "anyone?", c.text())
		}
	})
}

func TestAFloodKeepsNeitherTimersNorAStopWaiting(t *testing.T) {
	s, e := listen(t, "127.0.0.1:0", Options{}), &echo{due: node.Time(time.Millisecond)}
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	s.path = fakePath{written: func(parcel) {}, reads: func(handle func([]arrival)) error {
		if handle(make([]arrival, readBatch)); e.wakes > 0 || ctx.Err() != nil {
			return net.ErrClosed
		}
		return nil
	}}
	NewLoop(s, e, 0).Run(ctx)
	assert.Equal(t, 1, e.wakes)
}

// A test cannot set the machine's clock. To a loop, a jump is the same as a start whose wall time is off while its
// monotonic time is right. Package time cannot make such a Time, so this writes its seconds.
func TestAJumpOfTheWallClockMovesNoTimer(t *testing.T) {
	for _, jump := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		s, c := listen(t, "127.0.0.1:0", Options{}), newClient(t, "127.0.0.1")
		n := &alarmClock{echo: echo{due: node.Time(50 * time.Millisecond)}, tell: c.endpoint()}
		l := NewLoop(s, n, time.Millisecond)
		before := l.start
		*(*int64)(unsafe.Pointer(&l.start)) += int64(jump/time.Second) << 30
		require.Equal(t, jump, l.start.Round(0).Sub(before.Round(0)), "time.Time's layout has changed")

		go l.Run(t.Context())
		require.Equal(t, "ring", c.text())
		assert.GreaterOrEqual(t, time.Since(before), 50*time.Millisecond)
		l.Do(func(now node.Time, _ node.Sender) { assert.InDelta(t, 0, int64(now), float64(patience)) })
	}
}
