package session

import (
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

func (c *Client) takeAnswer(d wire.Datagram) error {
	switch d.Type {
	case wire.TypeChallenge:
		return c.takeChallenge(d)
	case wire.TypeJoined:
		return c.takeJoined(d)
	case wire.TypeError:
		return c.takeRefusal(d)
	}
	return errUnexpected
}

// checkOwn keeps whoever has not seen the CONNECT from answering it. Rule connect.own-answers.
func (c *Client) checkOwn(d wire.Datagram, nonce wire.Nonce) error {
	switch {
	case !c.attempt.found || nonce != c.attempt.request.Nonce:
		return errUnexpected
	case !c.tagger.Verify(d):
		return errTag
	}
	return nil
}

func (c *Client) noteAnswer() {
	if a := &c.attempt; !a.answered {
		a.answered = true
		c.report(Answered{c.now.Sub(a.sentAt)})
	}
}

// takeChallenge asks again at once with the cookie, and leaves the schedule as it is. Rule connect.cookie.
func (c *Client) takeChallenge(d wire.Datagram) error {
	challenge, err := wire.ParseChallenge(d.Payload)
	if err != nil {
		return err
	}
	if err := c.checkOwn(d, challenge.Nonce); err != nil {
		return err
	}
	c.noteAnswer()
	c.attempt.request.Cookie = challenge.Cookie
	c.sendConnect()
	return nil
}

// takeJoined drops a JOINED with a room, a number or a roster that cannot be. Rule connect.bad-joined.
func (c *Client) takeJoined(d wire.Datagram) error {
	joined, err := wire.ParseJoined(d.Payload)
	if err != nil {
		return err
	}
	if d.Room == 0 || !joined.Member.Valid() || !joined.Roster.Valid() {
		return errUnexpected
	}
	if err := c.checkOwn(d, joined.Nonce); err != nil {
		return err
	}
	c.noteAnswer()
	c.enter(d.Header, joined)
	return nil
}

// enter takes the seat that the relay gives, even if a rejoin finds another. Rule connect.joined. Rule return.new-seat.
func (c *Client) enter(header wire.Header, joined wire.Joined) {
	request, how := c.attempt.request, Joined
	switch {
	case c.view.State == Rejoining:
		how = Rejoined
	case request.Intent == wire.Create:
		how, c.view.Creator = Created, true
	}
	c.view.State = InRoom
	c.view.Seat = Seat{header.Room, joined.Member, request.Session, request.Name, c.view.Creator}
	c.stay = stay{token: joined.Token, counter: envelope.FirstCounter, heardAt: c.now, pingAt: c.now.Add(pingPeriod)}
	c.replaceRoster(header.Sequence, joined.Roster)
	c.report(Entered{c.view, how})
	c.report(RosterTaken{c.view})
}
