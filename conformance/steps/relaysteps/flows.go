package relaysteps

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// A flow's sentence is: senders, verb, traffic, pace. Who "sends" keeps to a limit, and who "floods" does not.
const (
	senders = `([A-Z][a-z]+(?:(?:, | and )[A-Z][a-z]+)*|each player|each player of those rooms|the maker of each of those rooms|each of \d+ networks)`
	verb    = ` (sends?|has sent|floods? the relay with|has flooded the relay with) `
	ongoing = ` (keeps sending|has been sending|has been flooding the relay with) `
	traffic = `([^,]+), `
)

var (
	messagesTo   = regexp.MustCompile(`^messages` + ofSize + ` to ` + destination + `$`)
	connectsWith = regexp.MustCompile(`^CONNECTs with (` + name + `'s token|every member's token|a token of another room)$`)
)

func (w *world) defineFlows(sc *godog.ScenarioContext) {
	steps.Define(sc, senders+verb+traffic+number+` a second for `+duration, w.flowFor)
	steps.Define(sc, senders+verb+traffic+number+` at once`, w.flowAtOnce)
	steps.Define(sc, senders+ongoing+traffic+number+` a second(?: for `+duration+`)?`, w.flowInBackground)
}

// plan returns the traffic of all senders together, in turns of this many datagrams, and the number of senders.
func (w *world) plan(who, verb, what string, turn int) (peer.Plan, int, error) {
	var sources []func() *peer.Exchange
	for _, p := range w.sendersOf(who) {
		source, err := w.source(p, what)
		if err != nil {
			return peer.Plan{}, 0, err
		}
		sources = append(sources, source)
	}
	next := func(index int) *peer.Exchange { return sources[index/turn%len(sources)]() }
	return peer.Plan{Next: next, Careful: !strings.Contains(verb, "flood")}, len(sources), nil
}

func (w *world) flowFor(who, verb, what string, rate int, howLong string) error {
	plan, senders, err := w.plan(who, verb, what, 1)
	if err != nil {
		return err
	}
	planned := parseDuration(howLong)
	plan.Interval = time.Second / time.Duration(rate*senders)
	plan.Count = int(planned.Seconds() * float64(rate*senders))
	w.flow = w.StartFlow(plan)
	w.Pass(planned)
	w.Wait(w.flow.Done, planned/2)
	w.flow.Stop()
	return nil
}

func (w *world) flowAtOnce(who, verb, what string, count int) error {
	plan, senders, err := w.plan(who, verb, what, count)
	if err != nil {
		return err
	}
	plan.Count = count * senders
	w.flow = w.StartFlow(plan)
	return nil
}

// flowInBackground starts traffic that lasts to the end of the scenario.
func (w *world) flowInBackground(who, verb, what string, rate int, lead string) error {
	plan, senders, err := w.plan(who, verb, what, 1)
	if err != nil {
		return err
	}
	plan.Interval, plan.Count = time.Second/time.Duration(rate*senders), math.MaxInt
	w.StartFlow(plan)
	w.Pass(parseDuration(lead))
	return nil
}

func (w *world) sendersOf(who string) []*peer.Player {
	switch who {
	case "each player":
		return w.membersOf(w.room)
	case "each player of those rooms":
		return slices.Concat(w.others...)
	case "the maker of each of those rooms":
		var makers []*peer.Player
		for _, room := range w.others {
			makers = append(makers, room[0])
		}
		return makers
	}
	if rest, ok := strings.CutPrefix(who, "each of "); ok {
		return w.strangers(atoi(strings.TrimSuffix(rest, " networks")))
	}
	return w.players(who)
}

// source returns what prepares p's next datagram of this kind.
func (w *world) source(p *peer.Player, what string) (func() *peer.Exchange, error) {
	if match := messagesTo.FindStringSubmatch(what); match != nil {
		to, receivers := w.addressee(p, match[2])
		return func() *peer.Exchange { return p.NewMessage(to, messageSize(match[1]), receivers) }, nil
	}
	if match := connectsWith.FindStringSubmatch(what); match != nil {
		return rejoinsAs(p, w.tokenOwners(match[1], match[2])), nil
	}
	if details, ok := strings.CutPrefix(what, "CONNECTs with "); ok {
		r := p.NewRequest(wire.Join, w.room)
		err := w.applyDetails(p, &r, details)
		return func() *peer.Exchange {
			r.Nonce++
			return p.NewConnect(r)
		}, err
	}
	switch what {
	case "PINGs":
		return p.NewPing, nil
	case "PINGs with a wrong tag":
		return func() *peer.Exchange {
			ping := p.NewPing()
			ping.Bytes, ping.Note = spoilTag(ping.Bytes), "with a wrong tag"
			return ping
		}, nil
	case "PINGs in Tomas's name":
		return func() *peer.Exchange {
			ping := w.player("Tomas").NewPing()
			ping.From = p
			return ping
		}, nil
	case "CONNECTs":
		room := w.NewRoom()
		return func() *peer.Exchange { return p.NewConnect(p.NewRequest(wire.Create, room)) }, nil
	case "repeats of the CONNECT that admitted him":
		repeat := p.NewConnect(p.Seat.Request)
		repeat.Reply = wire.TypeJoined
		return func() *peer.Exchange { return repeat }, nil
	case "datagrams of version 3":
		return func() *peer.Exchange { return &peer.Exchange{From: p, Bytes: w.otherVersion(3, wire.HeaderSize)} }, nil
	}
	return nil, fmt.Errorf("no flow can be made of %q", what)
}

func (w *world) tokenOwners(phrase, who string) []*peer.Player {
	switch phrase {
	case "every member's token":
		return w.membersOf(w.room)
	case "a token of another room":
		return w.others[0][:1]
	}
	return w.players(who)
}

// rejoinsAs makes the first CONNECT of a rejoin of each owner in turn.
func rejoinsAs(p *peer.Player, owners []*peer.Player) func() *peer.Exchange {
	turn := 0
	return func() *peer.Exchange {
		owner := owners[turn%len(owners)]
		turn++
		r := p.NewRequest(wire.Join, owner.Seat.Room)
		r.Client, r.Token = owner.Client, owner.Seat.Token
		return p.NewConnect(r)
	}
}
