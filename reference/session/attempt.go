package session

import (
	"errors"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const (
	burstSize    = 4
	burstGap     = 250 * time.Millisecond
	firstPause   = time.Second
	longestPause = 15 * time.Second
	lookupPoll   = 10 * time.Millisecond
)

// attempt is one effort to get into a room, however many CONNECTs it takes. Rule connect.same-attempt.
type attempt struct {
	request  wire.Connect // with the latest cookie, and the name that was last sent
	sequence wire.Sequence
	due      node.Time // of the next lookup or CONNECT

	lookup      node.Lookup // under way
	lookupPause backoff
	found       bool // the relay's address, so a CONNECT has gone out

	inBurst  int // CONNECTs sent in this burst; 0 in a pause
	pause    backoff
	sentAt   node.Time
	answered bool
}

// backoff counts the pauses so far, of 1, 2, 4, 8 and then always 15 s.
type backoff uint8

func (b *backoff) next() time.Duration {
	pause := firstPause << *b
	if pause >= longestPause {
		return longestPause
	}
	*b++
	return pause
}

// Rule connect.new-secret.
func (c *Client) begin(intent wire.Intent, room secret.Secret) {
	c.view = View{State: Connecting}
	if room.IsZero() {
		var err error
		if room, err = secret.Draw(c.config.Random); err != nil {
			c.end(NoRandom)
			return
		}
	}
	c.view.Secret, c.key, c.tagger = room, room.MessageKey(), wire.NewTagger(room.Locator())
	if c.newAttempt(intent, wire.Token{}) {
		c.report(Began{intent, room})
	}
}

// newAttempt starts an attempt that is due at once, or ends the session and returns false. Rule connect.request.
func (c *Client) newAttempt(intent wire.Intent, token wire.Token) bool {
	request := wire.Connect{Intent: intent, Locator: c.view.Secret.Locator(), Token: token}
	if !c.drawIDs(&request) {
		c.end(NoRandom)
		return false
	}
	c.attempt = attempt{request: request, sequence: c.nextSequence(), due: c.now}
	return true
}

// ask sends the next CONNECT of a burst. It never gives up. Rule connect.repeats. Rule connect.schedule.
func (c *Client) ask() {
	a := &c.attempt
	if !a.found && !c.findRelay() {
		return
	}
	c.sendConnect()
	if a.inBurst++; a.inBurst < burstSize {
		a.due = c.now.Add(burstGap)
	} else {
		a.rest(c.now, a.pause.next())
	}
}

// rest ends the burst, and starts the next one after a pause.
func (a *attempt) rest(now node.Time, pause time.Duration) { a.inBurst, a.due = 0, now.Add(pause) }

func (c *Client) sendConnect() {
	a := &c.attempt
	a.request.Name, a.sentAt = c.config.Name, c.now
	c.transmit(wire.Header{Type: wire.TypeConnect, Sequence: a.sequence}, a.request.Append(c.payload))
}

// findRelay takes the attempt's lookup one step on, and reports whether it has the address.
func (c *Client) findRelay() bool {
	a := &c.attempt
	if c.orders.end != "" { // given by the observer during this call; there may be no relay any more
		return false
	}
	if a.lookup == nil {
		a.lookup = c.config.Relay()
	}
	switch address, err := a.lookup(); {
	case errors.Is(err, node.ErrPending):
		a.due = c.now.Add(lookupPoll)
	case err != nil:
		pause := a.lookupPause.next()
		a.lookup, a.due = nil, c.now.Add(pause)
		c.report(LookupFailed{err, pause})
	default:
		c.relay, a.found = address, true
	}
	return a.found
}
