package peer

import (
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// Addresses hands out the source networks for one relay. It is safe for concurrent use.
type Addresses struct {
	// Only, if set, is the one IP address that the tester has. Otherwise it has all of 127.0.0.0/8.
	Only netip.Addr
	next atomic.Uint32
}

// StartAt chooses the first network, so that runs against one running relay rarely meet each other's budgets.
func (a *Addresses) StartAt(n uint32) { a.next.Store(n) }

// Networks go out in pairs, so that each has a free neighbour. 127.0.* and 127.255.* are left alone.
const (
	firstPair = 128
	pairs     = 254 * 128
)

// Site is one source network: an IPv4 /24 or an IPv6 /48.
type Site struct {
	number uint16
	hosts  uint8

	// The tester keeps to a network's budgets, unless a step floods.
	challenges *rate.Limiter
	joins      *rate.Limiter // only on a stage that lends
}

func newSite(number uint16) *Site {
	return &Site{number: number, challenges: rate.NewLimiter(18, 20)}
}

// NewSite returns a network that the relay has not seen lately or, with one address, the only one.
func (s *Stage) NewSite() *Site {
	if !s.OneAddress() {
		return newSite(uint16(2 * (firstPair + s.Addresses.next.Add(1)%pairs)))
	}
	if s.onlySite == nil {
		s.onlySite = newSite(0)
	}
	return s.onlySite
}

// Neighbour returns the network that differs from this one in its last bit.
func (site *Site) Neighbour() *Site { return newSite(site.number ^ 1) }

// OneAddress reports whether all players share one IP address.
func (s *Stage) OneAddress() bool { return s.Addresses.Only.IsValid() }

// UseIPv6 gives later players IPv6 addresses, which only a simulated network can attach.
func (s *Stage) UseIPv6() { s.ipv6 = true }

// NewHost returns the next address of a site, from its lower and upper half in turn.
func (s *Stage) NewHost(site *Site) netip.Addr {
	if s.OneAddress() {
		return s.Addresses.Only
	}
	site.hosts = site.hosts%126 + 1
	host := site.hosts
	if host%2 == 0 {
		host = 255 - host
	}
	high, low := byte(site.number>>8), byte(site.number)
	if s.ipv6 {
		return netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, high, low, host, 15: 1})
	}
	return netip.AddrFrom4([4]byte{127, high, low, host})
}

// pace waits until the limiter allows one more.
func (s *Stage) pace(limiter *rate.Limiter) {
	if delay := limiter.ReserveN(s.clock(), 1).DelayFrom(s.clock()); delay > 0 {
		s.Pass(delay)
	}
}

// clock is the network's time in the form that rate.Limiter takes.
func (s *Stage) clock() time.Time { return time.Unix(0, int64(s.Now())) }
