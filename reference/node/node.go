// Package node is the seam between rules and networks. A relay, a player and a scripted peer are each a [Node]: it
// has no socket and no clock, so the same code runs in simulation (package sim) and over UDP (package udp).
package node

import (
	"context"
	"math"
	"net/netip"
	"time"
)

// Time is a moment on a monotonic clock, counted from the network's start.
type Time time.Duration

// Never is later than any other Time.
const Never Time = math.MaxInt64

// Add returns the moment d after t.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// Sub returns the time from u to t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t - u) }

// Endpoint is the other end of an exchange, with all that a reply needs to get there.
type Endpoint struct {
	Remote netip.AddrPort // never IPv4-mapped
	Local  netip.Addr     // where the remote end sends to; zero leaves it to the system
	Conn   ConnID
}

// ConnID tells connections of a stream transport apart. It is 0 for UDP.
type ConnID uint64

// Sender sends datagrams, any of which may be lost. It borrows the bytes for the call only.
type Sender interface {
	Send(to Endpoint, datagram []byte)
}

// Node reacts to datagrams and to time. One owner makes all calls, one at a time, with a clock that never goes back.
type Node interface {
	// Receive handles a datagram, whose bytes it borrows for the call only.
	Receive(now Time, from Endpoint, datagram []byte, out Sender)
	// Due returns when the node wants to be woken next, or Never. It is asked again after each other call.
	Due() Time
	// Wake does whatever is due at now. It may come early or late.
	Wake(now Time, out Sender)
}

// Port is a node's place on a Network. Through it the owner sends in the node's name.
type Port interface {
	Sender
	Address() netip.AddrPort
	// Reschedule asks the node again when it is due, after the owner changed it from outside.
	Reschedule()
	// Close takes the node off the network.
	Close()
}

// Network runs nodes, on the caller's goroutine and only during RunUntil.
type Network interface {
	Now() Time
	// Attach puts n at an address. Port 0 picks a free one.
	Attach(address netip.AddrPort, n Node) (Port, error)
	// RunUntil runs until done returns true, limit has passed or ctx ends, and reports whether it was the first.
	RunUntil(ctx context.Context, done func() bool, limit time.Duration) bool
	// TakeLag returns the longest that the network was late for anything since the last call.
	TakeLag() time.Duration
}
