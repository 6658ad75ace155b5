// Package peer has the scripted players that judge a relay. They know the codecs and no rule: they send what a step
// tells them to, and record what comes back.
package peer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/node"
)

const (
	tries = 3
	// maxLag is how late the tester may be before it distrusts what it saw.
	maxLag = 250 * time.Millisecond
)

// ErrSilent is the outcome of an attempt in which the relay answered nothing any more.
const ErrSilent catalog.Undecided = "the relay answers neither a newcomer nor a member any more"

// Control is the hold on a relay that one scenario has to itself.
type Control interface {
	// Restart stops the relay and starts it again at the same address.
	Restart(ctx context.Context) error
	// Log returns what the relay has printed.
	Log() string
	// LogsAddresses reports whether its operator asked for addresses in the log.
	LogsAddresses() bool
}

// Config says where a stage's relay is and how it may be used.
type Config struct {
	Network   node.Network
	Relay     netip.AddrPort
	RoundTrip time.Duration
	Addresses *Addresses
	Random    *rand.ChaCha8
	// Control is nil if others use the relay too.
	Control Control
	// Lends makes the stage serve one scenario after another: see lend.go.
	Lends bool
}

// Stage is one relay with its scripted players. Only the attempt between Begin and End may use it.
type Stage struct {
	Config
	// Inbox holds all that has arrived during the attempt.
	Inbox []*Arrival

	ctx       context.Context
	began     node.Time
	record    trace.Recorder
	players   []*Player
	streams   []*Flow
	exchanges map[echo]*Exchange
	onlySite  *Site
	ipv6      bool
	lender    lender

	broken error  // the tester's own trouble, such as no more sockets
	doubt  string // why a mismatch in this attempt may not be the relay's fault
	lossy  bool   // the path has lost a datagram, in any attempt
}

// NewStage returns a stage without players.
func NewStage(config Config) *Stage {
	return &Stage{Config: config, exchanges: map[echo]*Exchange{}}
}

// Begin starts an attempt.
func (s *Stage) Begin(ctx context.Context) {
	s.ctx, s.began, s.record, s.Inbox = ctx, s.Now(), trace.Recorder{}, nil
	s.broken, s.doubt = nil, ""
	s.Network.TakeLag()
}

// End takes the steps' outcome and returns the attempt's, with its datagrams. It then sends the players away.
func (s *Stage) End(outcome error) (trace.Recorder, error) {
	s.stopStreams()
	outcome = s.weigh(outcome)
	record := s.record
	s.record = trace.Recorder{}
	if s.Lends {
		s.takeBack(outcome == nil)
	} else {
		s.Close()
	}
	return record, outcome
}

// Close makes every member leave, so that a running relay is left as empty as it can be.
func (s *Stage) Close() {
	for _, p := range s.players {
		if p.Present && s.Control == nil {
			p.SendLeave()
		}
	}
}

// weigh withdraws a mismatch that the tester or the network may have caused.
func (s *Stage) weigh(outcome error) error {
	if late := Lateness(s.Network); late != "" {
		s.doubt = late
	}
	mismatch, mismatched := errors.AsType[catalog.Mismatch](outcome)
	switch {
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case s.broken != nil:
		return catalog.Undecided(s.broken.Error())
	case mismatched && s.doubt != "":
		return catalog.Undecided(fmt.Sprintf("%s (%v)", s.doubt, mismatch))
	case mismatched && mismatch.Unsure && s.lossy:
		return catalog.Undecided(fmt.Sprintf("the path to the relay loses datagrams, so judge it from nearer by (%v)", mismatch))
	}
	return outcome
}

// Lateness returns a doubt if the tester has been too late to trust what it saw, or else "".
func Lateness(network node.Network) string {
	if lag := network.TakeLag(); lag > maxLag {
		return fmt.Sprintf("the tester was %v late, so use fewer --jobs or a quieter machine", lag.Round(time.Millisecond))
	}
	return ""
}

// noteLoss records that something was answered only when it was sent again.
func (s *Stage) noteLoss() {
	s.lossy, s.doubt = true, "a datagram was lost or very late"
}

// Context ends when the attempt must stop.
func (s *Stage) Context() context.Context { return s.ctx }

// Now returns the network's time.
func (s *Stage) Now() node.Time { return s.Network.Now() }

// Wait runs the network until done returns true or limit has passed, and reports which.
func (s *Stage) Wait(done func() bool, limit time.Duration) bool {
	return s.broken == nil && s.Network.RunUntil(s.ctx, done, limit)
}

// Pass lets time pass.
func (s *Stage) Pass(d time.Duration) { s.Wait(func() bool { return false }, d) }

// Patience is how long an answer may take before its request is sent again.
func (s *Stage) Patience() time.Duration { return time.Second + 4*s.RoundTrip }

// Far reports whether the round trip is too long to ignore.
func (s *Stage) Far() bool { return s.RoundTrip > 20*time.Millisecond }

// Linger waits for stragglers after an exchange that should have come last.
func (s *Stage) Linger() { s.Pass(100*time.Millisecond + s.RoundTrip) }

// Bytes returns random bytes.
func (s *Stage) Bytes(count int) []byte {
	b := make([]byte, count)
	_, _ = s.Random.Read(b) // never fails
	return b
}
