package doctor

import (
	"time"

	"example.com/coopspec/reference/wire"
)

const (
	askGap = 125 * time.Millisecond
	asks   = 20
)

// ask makes one attempt, which costs one join however often it is sent. It returns 0 if the relay did not refuse.
func (v *visitor) ask(intent wire.Intent) wire.Reason {
	v.sequence++
	v.request, v.refusal = v.connect(intent, v.newTrip()), 0
	v.repeat(asks, askGap, func() {
		v.request.Cookie = v.cookie
		v.send(v.pack(wire.TypeConnect, wire.Relay, v.request.Append(nil)))
	}, func() bool { return v.seated() || v.refusal != 0 })
	return v.refusal
}

// enter makes the room, or joins the one that an earlier run left.
func (e *exam) enter(v *visitor) bool {
	reason := v.ask(wire.Create)
	switch {
	case reason == wire.RoomExists:
		reason = v.ask(wire.Join)
	case reason == wire.NetworkLimit && v.hasJoins():
		e.note(joinTopic, RoomLimit)
		return false
	}
	if v.seated() {
		e.note(joinTopic, Admitted)
	} else {
		e.noteRefusal(reason)
	}
	return v.seated()
}

// hasJoins tells the limit of rooms from that of joins, which share a reason. It asks twice for the room that is not
// there, since a spent budget may have regained one join meanwhile.
func (v *visitor) hasJoins() bool {
	for range 2 {
		if v.ask(wire.Join) != wire.NoSuchRoom {
			return false
		}
	}
	return true
}

func (e *exam) noteRefusal(reason wire.Reason) {
	switch reason {
	case 0:
		e.note(joinTopic, JoinUnanswered)
	case wire.NetworkLimit:
		e.note(joinTopic, JoinsSpent)
	case wire.RelayFull:
		e.note(joinTopic, RelayFull)
	default:
		e.note(joinTopic, Refused, reason)
	}
}
