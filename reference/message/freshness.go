package message

import (
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// PoseMemory is how long the last pose's counter keeps lower ones out. It bounds the harm of one forged far ahead.
const PoseMemory = 3 * time.Second

// PoseFate says what a receiver does with a pose.
type PoseFate string

// The three fates.
const (
	PoseDropped   PoseFate = "dropped"
	PoseTaken     PoseFate = "taken"
	PoseTakenAnew PoseFate = "taken anew" // and that member's earlier poses are discarded
)

// Freshness keeps old and repeated poses out, for one member number. The zero value has taken none.
// It is not safe for concurrent use.
type Freshness struct {
	started bool
	session wire.Session
	counter PoseCounter
	takenAt node.Time
}

// Judge decides on a pose from the member whom the roster lists with this session, and remembers it if it is taken.
// Rule pos.freshness. Rule pos.fresh-start.
func (f *Freshness) Judge(now node.Time, session wire.Session, counter PoseCounter) PoseFate {
	anew := !f.started || session != f.session || now.Sub(f.takenAt) >= PoseMemory
	if !anew && counter <= f.counter {
		return PoseDropped
	}
	*f = Freshness{started: true, session: session, counter: counter, takenAt: now}
	if anew {
		return PoseTakenAnew
	}
	return PoseTaken
}
