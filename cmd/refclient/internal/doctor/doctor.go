// Package doctor tells a player whether they can play on a relay, and if not, why. Its words hold no address, no
// host's name, no secret and no text from outside, so they can be pasted anywhere.
package doctor

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const (
	// TimeLimit is the longest that Examine takes.
	TimeLimit = 9 * time.Second
	// busyLag is how late this machine may be before the measured times say more of it than of the path.
	busyLag = 250 * time.Millisecond
)

// ErrInterrupted is the only error of Examine.
var ErrInterrupted = errors.New("interrupted")

// Config says which relay to examine, and how to reach it.
type Config struct {
	Network node.Network
	// Resolve returns the relay's addresses, the one that a game uses first.
	Resolve func(context.Context) ([]netip.AddrPort, error)
	// Connect is set in place of Resolve for a relay over WebSocket. It tries one connection, and returns a ws.Fault.
	Connect func(context.Context) error
	// Bounce, if set, sends a datagram outside the Network, and returns why it was turned back, or "".
	Bounce func(ctx context.Context, to netip.AddrPort, datagram []byte) Cause
	// Room is where the test plays. A relay keeps a used room for ten minutes and allows a network eight, so it must
	// be the same at each run.
	Room   secret.Secret
	Random *rand.ChaCha8
	// Out gets each finding as it is made, and then the verdict.
	Out io.Writer
}

// OwnRoom returns the same room at each run by this user on this machine. It takes only 16 bits from their names, so
// that it does not give them away to a relay. Two tests can share a room.
func OwnRoom() secret.Secret {
	host, _ := os.Hostname() // any name will do, and none too
	home, _ := os.UserHomeDir()
	digest := sha256.Sum256([]byte(host + "\x00" + home))
	room, _ := secret.Draw(rand.NewChaCha8([32]byte{digest[0], digest[1]})) // the source never fails
	return room
}

type exam struct {
	Config
	ctx      context.Context
	deadline node.Time
	tagger   *wire.Tagger
	visitors []*visitor
	trips    []*trip
	nonces   wire.Nonce // the first trip's
	findings Findings
}

// Examine tries the relay as two players would. It stops at a finding that leaves nothing more to learn.
func Examine(ctx context.Context, config Config) (Findings, error) {
	e := &exam{
		Config: config, ctx: ctx, deadline: config.Network.Now().Add(TimeLimit),
		tagger: wire.NewTagger(config.Room.Locator()), nonces: wire.Nonce(config.Random.Uint64()),
	}
	if first := e.reach(e.find()); first != nil {
		seated := e.enter(first)
		if loss := e.measure(first); seated && loss < 1 {
			e.trySizes(first, loss)
		} else {
			e.note(sizeTopic, SizeUntested)
		}
	}
	for _, v := range e.visitors {
		v.leave()
	}
	if ctx.Err() != nil {
		return e.findings, ErrInterrupted
	}
	fmt.Fprintf(e.Out, "\n%s\n", e.findings.verdict())
	return e.findings, nil
}

// note makes a finding, unless the wait for it was cut short.
func (e *exam) note(topic topic, cause Cause, figures ...fmt.Stringer) {
	if e.ctx.Err() != nil || slices.Contains(e.findings.Causes(), OutOfTime) {
		return
	}
	if e.Network.Now() >= e.deadline {
		cause, figures = OutOfTime, nil
	}
	f := Finding{topic, cause, figures}
	e.findings = append(e.findings, f)
	fmt.Fprint(e.Out, f)
}

func (e *exam) wait(done func() bool, limit time.Duration) bool {
	return e.Network.RunUntil(e.ctx, done, min(limit, e.deadline.Sub(e.Network.Now())))
}

// repeat calls send so many times, a gap apart, or until done returns true.
func (e *exam) repeat(times int, gap time.Duration, send func(), done func() bool) {
	for i := 0; i < times && e.ctx.Err() == nil && e.Network.Now() < e.deadline; i++ {
		if send(); e.wait(done, gap) {
			return
		}
	}
}
