package session

import (
	"cmp"
	"time"

	"example.com/coopspec/reference/wire"
)

const (
	missingRoomWait = 10 * time.Second
	joinLimitWait   = time.Minute
	usedSessionWait = 10 * time.Second
)

var causes = map[wire.Reason]Cause{
	wire.NoSuchRoom: NoSuchRoom, wire.RoomFull: RoomFull, wire.OtherVersion: OtherVersion, wire.NetworkLimit: JoinLimit,
	wire.RoomExists: RoomExists, wire.Removed: Removed, wire.SessionUsed: SessionUsed,
}

func (c *Client) takeRefusal(d wire.Datagram) error {
	refusal, err := wire.ParseRefusal(d.Payload)
	if err != nil {
		return err
	}
	if err := c.checkOwn(d, refusal.Nonce); err != nil {
		return err
	}
	c.noteAnswer()
	c.refused(refusal.Reason)
	return nil
}

// refused ends the session, but for the four reasons that a persistent client outlasts.
// Rule refusal.one-shot. Rule refusal.final.
func (c *Client) refused(reason wire.Reason) {
	switch persistent := c.config.Persistent; {
	case reason == wire.NoSuchRoom && c.view.State == Rejoining:
		c.roomGone()
	case persistent && reason == wire.NoSuchRoom:
		c.waitForRoom()
	case persistent && reason == wire.NetworkLimit:
		c.waitForJoins()
	case persistent && reason == wire.RoomExists && c.attempt.request.Intent == wire.Create:
		c.joinInstead()
	case persistent && reason == wire.SessionUsed:
		c.tryAnotherSession()
	default:
		c.end(cmp.Or(causes[reason], Refused))
	}
}

// waitForRoom keeps the attempt, since the relay charges one attempt one join. Rule refusal.no-room.
func (c *Client) waitForRoom() {
	if a := &c.attempt; a.inBurst > 0 {
		c.wait(wire.NoSuchRoom, max(missingRoomWait, a.pause.next()))
	}
}

// Rule refusal.join-limit.
func (c *Client) waitForJoins() { c.wait(wire.NetworkLimit, joinLimitWait) }

// Rule refusal.room-exists.
func (c *Client) joinInstead() {
	if c.newAttempt(wire.Join, wire.Token{}) {
		c.report(OpenAlready{c.view.Secret.Label()})
	}
}

// Rule refusal.session-used.
func (c *Client) tryAnotherSession() {
	if refused := c.attempt.request; c.newAttempt(refused.Intent, refused.Token) {
		c.wait(wire.SessionUsed, usedSessionWait)
	}
}

func (c *Client) wait(reason wire.Reason, pause time.Duration) {
	c.attempt.rest(c.now, pause)
	c.report(Waiting{reason, pause})
}

// takeOtherVersion believes an ERROR that nothing vouches for only while the relay has not spoken our version.
// Rule refusal.version.
func (c *Client) takeOtherVersion(d wire.Datagram) error {
	awaited := c.view.State.asking() && c.attempt.found && !c.attempt.answered
	if !awaited || d.Type != wire.TypeError || d.Tag != (wire.Tag{}) {
		return errForeign
	}
	c.end(OtherVersion)
	return nil
}
