package subject

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/secret"
)

// Client is a game under test. It is safe for concurrent use, through one Lane for each goroutine.
type Client struct {
	// Name says in a report what was judged.
	Name string

	// newDriver returns the hold on one more copy of the game, and what frees that.
	newDriver func(node.Network, *catalog.Scenario, *rand.ChaCha8) (scripted.Driver, func() error, error)
	// newNetwork returns a network for that copy, and what frees that.
	newNetwork func() (node.Network, func())
	address    netip.AddrPort // of the scripted relay
	can        func(adapter.Capability) bool

	hands         bool // it takes commands
	attended      bool // a person has started it, so it cannot be started again or flooded
	mayChangeSave bool
	simulated     bool
	alwaysFresh   bool // a start costs nothing, and a scenario's run then depends on its seed alone
	seededSecrets bool // no real profile will ever see them
	startTime     time.Duration
	habits        scripted.Habits
}

func overLoopback() (node.Network, func()) {
	network := udp.NewNetwork()
	return network, network.Close
}

// Simulated reports whether time is virtual, so that nothing is slow.
func (c *Client) Simulated() bool { return c.simulated }

// Lacks returns why the scenario cannot run against this game and what would make it run, or "".
func (c *Client) Lacks(s *catalog.Scenario) string {
	switch {
	case s.Needs(catalog.Hands) && !c.hands:
		return "needs a player who acts at a chosen moment; use --adapter"
	case s.Needs(catalog.OwnStart) && c.attended:
		return "needs a start of the game for itself; use --exec"
	case s.Needs(catalog.Flood) && c.attended:
		return "floods only a game that conform started itself; use --exec"
	case s.Needs(catalog.Save) && !c.mayChangeSave:
		return "would change the game's save; give the command a throwaway profile with {dir}, or use --allow-save-changes"
	case s.Needs(catalog.Profile) && !c.can(adapter.Profile):
		return c.remedy("looks into the game's profile", "give the command a throwaway one with {dir}", adapter.Profile)
	case s.Needs(catalog.Ini) && !c.can(adapter.Ini):
		return c.remedy("writes the game's ini file", "name it with --ini", adapter.Ini)
	case s.Needs(catalog.Decides) && !c.can(adapter.Accept):
		return c.remedy("needs the player's decisions", "name the game's ini file with --ini", adapter.Accept)
	case s.Needs(catalog.Log) && !c.can(adapter.Log):
		return c.remedy("reads the game's log", "use --exec", adapter.Log)
	}
	return ""
}

func (c *Client) remedy(need, ifExec string, capability adapter.Capability) string {
	if c.hands {
		return need + "; the adapter does not declare \"" + string(capability) + "\""
	}
	return need + "; " + ifExec
}

// Lane runs scenarios one after another, on as few starts of the game as they allow. Close it after use.
type Lane struct {
	client *Client
	stage  *scripted.Stage // nil between starts
	free   func() error
	err    error // of freeing
}

// NewLane starts nothing yet.
func (c *Client) NewLane() *Lane { return &Lane{client: c} }

// Begin returns the stage for one attempt, which End must follow.
func (l *Lane) Begin(ctx context.Context, s *catalog.Scenario, random *rand.ChaCha8) (*scripted.Stage, error) {
	if s.Needs(catalog.OwnStart) {
		l.clear()
	}
	if l.stage == nil {
		if err := l.open(s, random); err != nil {
			return nil, err
		}
	}
	l.stage.Begin(ctx)
	return l.stage, nil
}

func (l *Lane) open(s *catalog.Scenario, random *rand.ChaCha8) error {
	c := l.client
	room, err := c.drawSecret(random)
	if err != nil {
		return err
	}
	network, closeNetwork := c.newNetwork()
	driver, freeDriver, err := c.newDriver(network, s, random)
	if err != nil {
		closeNetwork()
		return err
	}
	l.free = func() error {
		defer closeNetwork()
		driver.Stop()
		return freeDriver()
	}
	l.stage, err = scripted.NewStage(scripted.Config{
		Network: network, Address: c.address, Random: random, Secret: room, Driver: driver, Shared: !s.Needs(catalog.OwnStart),
		Attended: c.attended, MayChangeSave: c.mayChangeSave, StartTime: c.startTime, Habits: &c.habits,
	})
	if err != nil {
		l.clear()
	}
	return err
}

// End takes the steps' outcome, and returns the attempt's with its datagrams. A failed attempt ends the game's start.
func (l *Lane) End(outcome error) (trace.Recorder, error) {
	record, outcome := l.stage.End(outcome)
	_, failed := errors.AsType[catalog.Mismatch](outcome)
	spent := failed || l.stage.Driver.Ended() != nil || !l.stage.Shared || l.client.alwaysFresh
	if spent && !l.client.attended {
		l.clear()
	}
	return record, outcome
}

func (l *Lane) clear() {
	if l.free != nil {
		l.err = errors.Join(l.err, l.free())
	}
	l.stage, l.free = nil, nil
}

// Close stops the game, and leaves its files as they were found.
func (l *Lane) Close() error {
	l.clear()
	return l.err
}

// drawSecret does not follow the seed for a real game: its profile would keep a maker's key for a secret in a report.
func (c *Client) drawSecret(random *rand.ChaCha8) (secret.Secret, error) {
	if c.seededSecrets {
		return secret.Draw(random)
	}
	return secret.Draw(cryptorand.Reader)
}
