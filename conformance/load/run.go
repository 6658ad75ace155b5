package load

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/relay/socket"
)

const (
	pollInterval = 20 * time.Millisecond
	joinPatience = 8 * time.Second        // with no player admitted
	settleTime   = time.Second            // for the rosters' repeats to pass
	drainTime    = 300 * time.Millisecond // for the last copies
	rejoinTime   = 3 * time.Second        // for the last rejoins
	stretches    = 10
)

// Target is a relay on 127.0.0.1 that conform has started.
type Target interface {
	Address() netip.AddrPort
	PID() int
	Ended() error
}

// Supported returns why no load can be made on this system, or nil.
func Supported() error {
	if runtime.GOOS != "linux" {
		return errors.New("load needs Linux, where one socket can send from any loopback address")
	}
	return nil
}

// measurement is one run of a plan. The crowd is touched only through the loop.
type measurement struct {
	ctx    context.Context
	target Target
	crowd  *crowd
	loop   *socket.Loop
}

// Run fills the rooms, plays the plan, and tells progress what it is doing.
func Run(ctx context.Context, target Target, plan Plan, progress func(string)) (Result, error) {
	if err := errors.Join(Supported(), plan.Validate()); err != nil {
		return Result{}, err
	}
	if !target.Address().Addr().IsLoopback() {
		return Result{}, errors.New("load drives only a relay on loopback")
	}
	own, err := socket.Listen(netip.AddrPortFrom(netip.IPv4Unspecified(), 0), socket.Options{LoopbackOnly: true})
	if err != nil {
		return Result{}, fmt.Errorf("cannot open the players' socket: %w", err)
	}
	m := &measurement{ctx: ctx, target: target, crowd: newCrowd(plan, target.Address())}
	m.loop = socket.NewLoop(own, m.crowd, 0)
	var running sync.WaitGroup
	running.Go(func() { m.loop.Run(ctx) })
	defer running.Wait()
	defer own.Close()

	progress(fmt.Sprintf("filling %d rooms of %d", plan.Rooms, plan.Members))
	if err := m.fill(); err != nil {
		return Result{}, err
	}
	before, _ := own.Queue()
	result, err := m.play(progress)
	after, _ := own.Queue()
	result.OwnDrops = after.Dropped - before.Dropped
	return result, err
}

func (m *measurement) fill() error {
	const unlimited = time.Duration(node.Never)
	err := m.wait(unlimited, func(now node.Time) bool {
		if !m.crowd.settled() && now.Sub(m.crowd.lastAdmitted) > joinPatience {
			m.crowd.failure = fmt.Errorf("the relay admitted nobody for %v, with %d rooms begun; ask for fewer rooms", joinPatience, m.crowd.opened)
		}
		return m.crowd.settled()
	})
	if err != nil {
		return err
	}
	return m.wait(settleTime, never)
}

func (m *measurement) play(progress func(string)) (Result, error) {
	c, pids := m.crowd, family(m.target.PID())
	result, first, began := Result{Plan: c.plan}, usageOf(pids), time.Now()
	m.loop.Do(func(now node.Time, _ node.Sender) { c.play(now) })
	for stretch := range time.Duration(stretches) {
		end := c.plan.Length / stretches * (stretch + 1)
		if err := m.wait(end-time.Since(began), never); err != nil {
			return Result{}, err
		}
		result.Resident = append(result.Resident, usageOf(pids).resident)
		progress(fmt.Sprintf("%v of %v", end, c.plan.Length))
	}
	m.loop.Do(func(now node.Time, _ node.Sender) { c.playing, result.Took = false, now.Sub(c.began) })
	if err := m.wait(drainTime, never); err != nil {
		return Result{}, err
	}
	last := usageOf(pids)
	result.CPU, result.Peak = last.cpu-first.cpu, max(last.peak, slices.Max(result.Resident)) // Linux notes a peak late
	err := m.wait(rejoinTime, func(node.Time) bool { return c.settled() })
	m.loop.Do(func(node.Time, node.Sender) { result.Tally, result.Latency = c.tally, c.delays.latency() })
	return result, err
}

func never(node.Time) bool { return false }

// wait returns when done holds or limit has passed, or with what keeps the run from going on.
func (m *measurement) wait(limit time.Duration, done func(node.Time) bool) (err error) {
	for began, finished := time.Now(), false; ; {
		m.loop.Do(func(now node.Time, _ node.Sender) { finished = done(now); err = m.crowd.failure })
		if ended := m.target.Ended(); ended != nil {
			return fmt.Errorf("the relay ended under the load: %w", ended)
		}
		left := limit - time.Since(began)
		if finished || err != nil || left <= 0 {
			return err
		}
		select {
		case <-m.ctx.Done():
			return errors.New("interrupted")
		case <-time.After(min(left, pollInterval)):
		}
	}
}
