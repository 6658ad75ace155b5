package doctor

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"
)

const (
	lookupLimit = 4 * time.Second
	// A network gets 20 challenges a second, and a player on it may need some.
	knockGap = 100 * time.Millisecond
	knocks   = 25
)

// sharedSpace is where carriers and some VPNs put their customers.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func (e *exam) lookUp() []netip.AddrPort {
	ctx, cancel := context.WithTimeout(e.ctx, lookupLimit)
	defer cancel()
	addresses, err := e.Resolve(ctx)
	addresses = slices.DeleteFunc(addresses, func(a netip.AddrPort) bool {
		ip := a.Addr()
		return !ip.IsGlobalUnicast() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast()
	})
	switch failure, _ := errors.AsType[*net.DNSError](err); {
	case failure != nil && failure.IsNotFound:
		e.note(addressTopic, UnknownName)
	case err != nil:
		e.note(addressTopic, LookupFailed)
	case len(addresses) == 0:
		e.note(addressTopic, NoMachine)
	default:
		e.note(addressTopic, Found, families(addresses))
	}
	return addresses
}

// reach knocks at all addresses at once, and returns the visitor of the first that answers as a relay, or nil.
func (e *exam) reach(addresses []netip.AddrPort) *visitor {
	ctx, cancel := context.WithCancel(e.ctx)
	defer cancel()
	doors := make([]*door, len(addresses))
	for i, address := range addresses {
		doors[i] = e.newDoor(ctx, address)
	}
	e.repeat(knocks, knockGap, func() {
		for _, d := range doors {
			if !d.settled() {
				d.send(d.knock(e.newTrip()))
			}
		}
	}, func() bool { return !slices.ContainsFunc(doors, func(d *door) bool { return !d.settled() }) })

	open := slices.IndexFunc(doors, func(d *door) bool { return d.cause() == Answers })
	for i, d := range doors {
		switch cause := d.cause(); {
		case open == 0 && cause != Answers:
			e.note(d.topic, SpareAddress)
		case open > 0 && i == open:
			e.note(d.topic, OnlyIPv6)
		case e.Connect != nil && (cause == Silent || cause == NoRoute):
			e.note(d.topic, SilentURL)
		case cause == OtherVersion:
			e.note(d.topic, cause, version(d.version))
		default:
			e.note(d.topic, cause)
		}
	}
	if open < 0 {
		return nil
	}
	return doors[open].visitor
}

// door is one of the relay's addresses.
type door struct {
	*visitor // nil if no socket could be had
	topic    topic
	bounces  chan Cause
	bounced  Cause
}

func (e *exam) newDoor(ctx context.Context, address netip.AddrPort) *door {
	d := &door{topic: family(address), bounces: make(chan Cause, 1)}
	var err error
	if d.visitor, err = e.newVisitor(address); err == nil && e.Bounce != nil {
		// It goes first, since a host sends only a few rejections a second.
		datagram := d.knock(e.newTrip())
		go func() { d.bounces <- e.Bounce(ctx, address, datagram) }()
	}
	return d
}

func (d *door) cause() Cause {
	select {
	case d.bounced = <-d.bounces:
	default:
	}
	switch {
	case d.visitor == nil:
		return NoRoute
	case d.heard != Silent:
		return d.heard
	case d.relay.Addr().IsPrivate() || sharedSpace.Contains(d.relay.Addr()):
		return cmp.Or(d.bounced, SilentPrivate)
	}
	return cmp.Or(d.bounced, Silent)
}

// settled reports whether more knocks would tell nothing new.
func (d *door) settled() bool {
	return !slices.Contains([]Cause{Silent, SilentPrivate, NotARelay, OtherSender}, d.cause())
}
