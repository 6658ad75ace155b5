package ws

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/udp"
)

const (
	maxGames = 16
	// gameGone is far longer than a game in a room is ever silent.
	gameGone = time.Minute
	// lastWords is how long a stop waits for a goodbye that is on its way from the game.
	lastWords = 50 * time.Millisecond

	firstRetry = 250 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Bridge is a UDP port on loopback that leads to a relay's URL. Each game that sends to it gets a connection of its
// own, which is made again whenever it breaks.
type Bridge struct {
	url    string
	socket udp.Socket

	mutex  sync.Mutex
	report func(error)
	state  error
	known  bool
}

// NewBridge binds a port of 127.0.0.1; 0 takes a free one. report is told each change: nil when the relay is reached,
// and a [Fault] when it is not.
func NewBridge(url string, port uint16, report func(error)) (*Bridge, error) {
	socket, err := udp.Listen(netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port))
	if err != nil {
		return nil, err
	}
	return &Bridge{url: url, socket: socket, report: report}, nil
}

// Address returns what a game takes for its relay.
func (b *Bridge) Address() netip.AddrPort { return b.socket.Address() }

// Check reports whether the relay can be reached, without waiting for a game.
func (b *Bridge) Check(ctx context.Context) {
	if _, _, err := Check(ctx, b.url); ctx.Err() == nil {
		b.note(err)
	}
}

// Serve returns when ctx has ended and the games' last datagrams are passed on.
func (b *Bridge) Serve(ctx context.Context) {
	serving, stop := context.WithCancel(context.Background())
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, stop) })
	g := &games{bridge: b, ctx: serving, byAddress: map[node.Endpoint]*game{}}
	b.socket.Serve(serving, g)
	g.links.Wait()
}

func (b *Bridge) note(state error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.known || state != b.state { //nolint:errorlint // faults are plain values
		b.known, b.state = true, state
		b.report(state)
	}
}

// link keeps one game connected until ctx ends. Its pauses are uneven, so that a proxy's players do not return at once.
func (b *Bridge) link(ctx context.Context, game node.Endpoint, out queue) {
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		c, err := dial(ctx, b.url, netip.Addr{})
		if err == nil {
			b.note(nil)
			began := time.Now()
			c.run(ctx, out, func(datagram []byte) { b.socket.Send(game, datagram) })
			if err = ErrBroken; time.Since(began) > lastRetry {
				pause = firstRetry
			}
		}
		if ctx.Err() != nil {
			return
		}
		if b.note(err); !sleep(ctx, pause/2+rand.N(pause/2)) {
			return
		}
		for range len(out) { // stale by now
			<-out
		}
	}
}

// games is the node behind the bridge's port.
type games struct {
	bridge    *Bridge
	ctx       context.Context
	byAddress map[node.Endpoint]*game
	links     sync.WaitGroup
}

type game struct {
	out  queue
	gone node.Time
	end  func()
}

func (g *games) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	sender := g.byAddress[from]
	if sender == nil {
		if len(g.byAddress) >= maxGames {
			return
		}
		ctx, end := context.WithCancel(g.ctx)
		sender = &game{out: newQueue(), end: end}
		g.byAddress[from] = sender
		g.links.Go(func() { g.bridge.link(ctx, from, sender.out) })
	}
	sender.gone = now.Add(gameGone)
	sender.out.offer(datagram)
}

func (g *games) Due() node.Time {
	due := node.Never
	for _, game := range g.byAddress {
		due = min(due, game.gone)
	}
	return due
}

func (g *games) Wake(now node.Time, _ node.Sender) {
	for address, game := range g.byAddress {
		if now >= game.gone {
			game.end()
			delete(g.byAddress, address)
		}
	}
}
