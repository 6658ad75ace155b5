package game

import (
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func (j *journal) session(event session.Event) {
	switch e := event.(type) {
	case session.Began:
		j.coop("connecting to the relay")
	case session.LookupFailed: // its error would name the relay
		j.seldom("no address", "coop: cannot resolve the relay's name")
	case session.Answered:
		j.coop("the relay answered in %d ms", e.After.Milliseconds())
	case session.Waiting:
		j.waiting(e.Reason)
	case session.OpenAlready:
		j.coop("room %s is open already; joining it", e.Room)
	case session.Entered:
		j.entered(e)
	case session.RosterTaken:
		j.roster = e.Roster
	case session.MemberChanged:
		j.memberChanged(e)
	case session.Delivered:
		j.trace("rx message kind %d from member %d, %d bytes", e.Kind, e.From, len(e.Body))
	case session.Removing:
		j.coop("removing %s (member %d) from the room", e.Name, e.Member)
	case session.RejoinBegan:
		j.rejoining(e)
	case session.RoomGone:
		j.roomGone(e)
	case session.Ended:
		j.ended(e)
	}
}

func (j *journal) noServer() {
	if j.badServer {
		j.coop("the coop_server setting is not host or host:port")
	} else {
		j.coop("no server configured (set coop_server to the relay's address)")
	}
}

func (j *journal) waiting(reason wire.Reason) {
	switch reason {
	case wire.NetworkLimit:
		j.coop("the relay refused: too many joins from this network; trying again in a minute")
	case wire.NoSuchRoom:
		j.seldom("no room", "coop: the room is not open on the relay; waiting for it")
	case wire.SessionUsed:
		j.seldom("session used", "coop: the relay saw this session before; trying another")
	}
}

func (j *journal) entered(e session.Entered) {
	if e.How == session.Created {
		j.coop("room %s created (member %d)", e.Secret.Label(), e.Member)
	} else {
		j.coop("%s room %s as member %d", e.How, e.Secret.Label(), e.Member)
	}
	j.countersDue = min(j.countersDue, j.now.Add(countersGap))
	j.enter(e.Secret.Label())
}

func (j *journal) memberChanged(e session.MemberChanged) {
	if e.Change == session.MemberRenamed {
		j.coop("member %d is now %s", e.Member, e.Name)
	} else {
		j.coop("%s (member %d) %s", e.Name, e.Member, e.Change)
	}
}

func (j *journal) rejoining(e session.RejoinBegan) {
	switch e.Why {
	case session.Silence:
		j.coop("relay lost; rejoining")
	case session.Renamed:
		j.coop("joining the room again as %s", e.Name)
	default:
		j.coop("%s; joining the room again", e.Why)
	}
}

func (j *journal) roomGone(e session.RoomGone) {
	j.countersDue = node.Never
	j.coop("room %s is gone from the relay", e.Room)
	if e.Next == wire.Create {
		j.coop("creating room %s again", e.Room)
	}
}

func (j *journal) ended(e session.Ended) {
	j.countersDue = node.Never
	j.closeValues()
	switch {
	case e.Cause == session.RoomLost: // roomGone has said it
	case e.Was.Seated():
		j.coop("left room (%s)", e.Cause)
	case e.Cause.Requested():
		j.coop("stopped trying to get into a room")
	default:
		j.coop("no room: %s", e.Cause)
	}
}
