package progress

import (
	"time"

	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/node"
)

// catchUpPatience is how long a game waits to agree with every member, before one is enough.
const catchUpPatience = 20 * time.Second

// CaughtUp reports whether the game has held what the room holds. Only then may it join a pool.
func (e *Engine) CaughtUp() bool { return e.stay != nil && e.stay.caughtUp }

func (e *Engine) checkCaughtUp() {
	if e.stay.caughtUp || e.room.book.InForce == nil || e.anyMember(identity.Waiting) {
		return
	}
	ours, all, some := e.Sums(), true, false
	for _, m := range e.stay.members {
		if e.inGoodStanding(m) {
			agrees := m.sums != nil && *m.sums == ours
			all, some = all && agrees, some || agrees
		}
	}
	if all || some && e.now.Sub(e.stay.entered) >= catchUpPatience {
		e.stay.caughtUp, e.room.behind = true, false
		e.config.Report(CaughtUp{})
	}
}

func (e *Engine) catchingUpDue() node.Time {
	if due := e.stay.entered.Add(catchUpPatience); !e.stay.caughtUp && due > e.now {
		return due
	}
	return node.Never
}
