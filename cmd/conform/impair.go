package main

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"example.com/coopspec/conformance/subject"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/udp"
)

type impairCommand struct {
	Relay  string         `arg:"" help:"The relay to lead to: HOST, HOST:PORT or [IPV6]:PORT."`
	Listen netip.AddrPort `default:"127.0.0.1:24681" placeholder:"IP:PORT" help:"Where the clients send to (default: ${default})."`

	Delay        time.Duration `help:"Delay in each direction, such as 100ms."`
	Jitter       time.Duration `help:"Up to so much more delay, at random."`
	Loss         percent       `placeholder:"PERCENT" help:"Datagrams that are lost, in each direction."`
	Repeat       percent       `placeholder:"PERCENT" help:"Datagrams that arrive twice."`
	Reorder      percent       `placeholder:"PERCENT" help:"Datagrams that are held back for 50 ms."`
	Outage       time.Duration `help:"Let nothing through for so long, at the end of each --outage-every."`
	OutageEvery  time.Duration `help:"The period of the outages."`
	NewPortEvery time.Duration `help:"Give each client another port so often, as a NAT may."`
	Seed         *uint64       `placeholder:"N" help:"Seed of which datagrams are hit (default: a new one)."`
}

// percent is typed as 2 or 2%.
type percent impair.Chance

func (p *percent) UnmarshalText(text []byte) error {
	number, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(string(text), "%")), 64)
	if valid := number >= 0 && number <= 100; err != nil || !valid {
		return fmt.Errorf("%q is no percentage from 0 to 100", text)
	}
	*p = percent(number / 100)
	return nil
}

func (c *impairCommand) Run(s *session) error {
	relays, err := subject.Resolve(s.ctx, c.Relay)
	if err != nil {
		return err
	}
	if relays[0].Port() == c.Listen.Port() && (relays[0].Addr() == c.Listen.Addr() || c.Listen.Addr().IsUnspecified() && relays[0].Addr().IsLoopback()) {
		return fmt.Errorf("the proxy would lead to itself; give --listen another port than %d", c.Listen.Port())
	}
	if c.Seed == nil {
		c.Seed = new(uint64(rand.Uint32()))
	}
	network := udp.NewNetwork()
	defer network.Close()
	proxy, err := impair.NewProxy(network, c.Listen, relays[0], impair.Trouble{
		Conditions: impair.Conditions{
			Delay: c.Delay, Jitter: c.Jitter, Loss: impair.Chance(c.Loss), Repeat: impair.Chance(c.Repeat), Reorder: impair.Chance(c.Reorder),
		},
		Outage: c.Outage, OutageEvery: c.OutageEvery, NewPortEvery: c.NewPortEvery,
	}, *c.Seed)
	if err != nil {
		return err
	}
	fmt.Printf("Listening on %s for %s, seed %d. Ctrl-C ends it.\n", proxy.Address(), relays[0], *c.Seed)
	for s.ctx.Err() == nil {
		network.RunUntil(s.ctx, func() bool { return false }, time.Hour)
	}
	fmt.Printf("%d datagrams came, and %d went on.\n", proxy.Taken, proxy.Passed)
	return nil
}
