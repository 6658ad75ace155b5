package socket

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"example.com/coopspec/reference/node"
)

const (
	// backlogBatches is for how many reads in a row a backlog puts off a node's timers.
	backlogBatches = 32
	// readChance is the nearest deadline. Past its deadline a read does not look, so slow wakes would end all reading.
	readChance = 200 * time.Microsecond
	// expired is an alarm that differs from any that is wanted next.
	expired node.Time = -1
)

// Loop owns a node: it gives it the socket's datagrams and wakes it, by the monotonic clock alone. Other goroutines
// reach the node through Do. They share a lock that the socket takes once for each batch.
type Loop struct {
	socket *Socket
	node   node.Node
	grain  time.Duration
	start  time.Time

	mutex      sync.Mutex
	out        outbox
	alarm      node.Time // the socket's read deadline
	backlog    int
	readErrors uint64
}

// Stats count what a Loop could not read or send.
type Stats struct {
	Sent       uint64
	Refused    uint64 // by the system: no route, a firewall, an address that is gone
	NoRoom     uint64 // in the send buffer
	ReadErrors uint64
}

// NewLoop returns a Loop whose clock starts now. It wakes n up to grain late, so that one wake serves many timers.
func NewLoop(s *Socket, n node.Node, grain time.Duration) *Loop {
	return &Loop{socket: s, node: n, grain: grain, start: time.Now(), out: newOutbox(s.path), alarm: node.Never}
}

// SetStreams names the Sender for endpoints that have a Conn. It is called under the lock, and must not block.
func (l *Loop) SetStreams(streams node.Sender) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.out.streams = streams
}

// Run returns when ctx ends or the socket is closed, and leaves it closed. No other error stops it: systems report
// one peer's trouble, such as a closed port, as a failed read.
func (l *Loop) Run(ctx context.Context) {
	defer context.AfterFunc(ctx, l.socket.Close)()
	receive := l.receive
	for receive(nil); ; {
		switch err := l.socket.path.read(receive); {
		case err == nil:
		case errors.Is(err, net.ErrClosed):
			return
		case errors.Is(err, os.ErrDeadlineExceeded):
			l.Do(func(node.Time, node.Sender) { l.alarm = expired })
		default:
			l.Do(func(node.Time, node.Sender) { l.readErrors++ })
		}
	}
}

// receive puts timers off while more is queued, so that what they send does not pile up faster than answers are read.
func (l *Loop) receive(batch []arrival) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := l.now()
	for i := range batch {
		l.node.Receive(now, batch[i].from, batch[i].datagram, &l.out)
	}
	if l.backlog++; len(batch) == readBatch && l.backlog < backlogBatches {
		l.out.flush()
		return
	}
	l.backlog = 0
	l.endTurn(now)
}

// Do runs f as the node's owner. Then it wakes the node if that is due, and sends what was given to out.
func (l *Loop) Do(f func(now node.Time, out node.Sender)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := l.now()
	f(now, &l.out)
	l.endTurn(now)
}

func (l *Loop) now() node.Time { return node.Time(time.Since(l.start)) }

func (l *Loop) endTurn(now node.Time) {
	due := l.node.Due()
	if now >= due {
		l.node.Wake(now, &l.out)
		due = l.node.Due()
	}
	l.out.flush()
	l.setAlarm(due)
}

func (l *Loop) setAlarm(due node.Time) {
	var deadline time.Time
	if due != node.Never {
		due = node.Time(time.Duration(due).Truncate(l.grain) + l.grain)
	}
	if due == l.alarm {
		return
	}
	if l.alarm = due; due != node.Never {
		deadline = l.start.Add(time.Duration(max(due, l.now().Add(readChance))))
	}
	_ = l.socket.conn.SetReadDeadline(deadline) // fails only once closed, which the read reports
}

// Stats returns the counts since the start.
func (l *Loop) Stats() Stats {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return Stats{Sent: l.out.sent, Refused: l.out.refused, NoRoom: l.out.noRoom, ReadErrors: l.readErrors}
}
