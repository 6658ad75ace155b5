package subject

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync/atomic"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/server"
)

func seeded(seed uint64) *rand.ChaCha8 {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return rand.NewChaCha8(key)
}

// simulate panics on conditions that are out of range, which only a test could give.
func simulate(path impair.Conditions, seed uint64) *sim.Network {
	network := &sim.Network{Seed: seed}
	if path != (impair.Conditions{}) {
		if err := network.Impair(path); err != nil {
			panic(err)
		}
	}
	return network
}

// Simulation says how the built-in relay is simulated.
type Simulation struct {
	Seed uint64
	// Running makes it one relay that goes on from run to run and sees one address, as one on another host does.
	Running bool
	// Path is what the network does to each datagram.
	Path impair.Conditions
	// Wrap, if set, stands between the relay and its network, to make it faulty.
	Wrap func(node.Node) node.Node
	// Observe, if set, is told the relay's events.
	Observe func(relay.Event)
}

// Simulated returns the built-in relay on simulated networks.
func Simulated(s Simulation) *Relay {
	r := &Relay{Name: "the built-in reference, simulated", simulated: true, roundTrip: 2 * (sim.Latency + s.Path.Delay + s.Path.Jitter)}
	var networks atomic.Uint64
	start := func(ctx context.Context) (instance, error) {
		i := &simulated{Simulation: s, random: seeded(s.Seed), network: simulate(s.Path, s.Seed+networks.Add(1)<<32)}
		return i, i.Restart(ctx)
	}
	if !s.Running {
		r.start = start
		return r
	}
	r.common, _ = start(context.Background()) // the address of a new network is free
	r.only, r.addresses.Only = loopback, loopback
	return r
}

// Again returns a simulated running relay to a new run, which knows nothing of the last.
func (r *Relay) Again() *Relay {
	next := &Relay{Name: r.Name, simulated: true, roundTrip: r.roundTrip, common: r.common, only: r.only, salt: r.salt + 1}
	next.addresses.Only = r.only
	return next
}

type simulated struct {
	Simulation
	output
	network *sim.Network
	random  *rand.ChaCha8
	port    node.Port
}

func (s *simulated) Address() netip.AddrPort         { return netip.AddrPortFrom(loopback, wire.DefaultPort) }
func (s *simulated) Network() (node.Network, func()) { return s.network, func() {} }
func (s *simulated) Ended() error                    { return nil }
func (s *simulated) Answers(context.Context) error   { return nil }
func (s *simulated) Overflowed() bool                { return false }
func (s *simulated) LogsAddresses() bool             { return false }
func (s *simulated) Stop()                           {}

func (s *simulated) Restart(context.Context) (err error) {
	if s.port != nil {
		s.port.Close()
	}
	journal := server.Journal{Print: func(line string) { fmt.Fprintln(&s.output, line) }}
	config := relay.Config{MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork, Observe: journal.Observe}
	if s.Observe != nil {
		config.Observe = s.Observe
	}
	var n node.Node = relay.New(config, s.random)
	if s.Wrap != nil {
		n = s.Wrap(n)
	}
	s.port, err = s.network.Attach(s.Address(), n)
	return err
}

// BuiltIn returns the built-in relay on real loopback sockets.
func BuiltIn(ctx context.Context, oneAddress bool) (*Relay, error) {
	return started(ctx, "the built-in reference, over UDP", oneAddress, func(ctx context.Context) (instance, error) {
		i := &inProcess{overUDP: overUDP{netip.AddrPortFrom(loopback, 0)}, stop: func() {}}
		return i, i.Restart(ctx)
	})
}

// started returns a subject of which conform can start any number of copies.
func started(ctx context.Context, name string, oneAddress bool, start func(context.Context) (instance, error)) (*Relay, error) {
	r := &Relay{Name: name, start: start, roundTrip: time.Millisecond}
	if oneAddress || !spareLoopback() {
		r.only, r.addresses.Only = loopback, loopback
	}
	var err error
	if r.common, err = start(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

type inProcess struct {
	overUDP
	output
	stop func()
}

func (p *inProcess) Ended() error        { return nil }
func (p *inProcess) LogsAddresses() bool { return false }
func (p *inProcess) Stop()               { p.stop() }

func (p *inProcess) Restart(context.Context) error {
	p.stop()
	s, err := server.Listen(server.Config{
		Address: p.address, MaxRooms: relay.DefaultMaxRooms, RoomsPerNetwork: relay.DefaultRoomsPerNetwork, Log: &p.output,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		s.Serve(ctx)
	}()
	p.address, p.stop = s.Address(), func() {
		cancel()
		<-stopped
	}
	return nil
}
