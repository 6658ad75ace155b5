package capture

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/coopspec/reference/wire"
)

// Cause is the likeliest reason for a disconnect.
type Cause string

// The causes. docs/captures.md says what speaks for each.
const (
	CauseLeft        Cause = "left"
	CauseRemoved     Cause = "removed"
	CauseRenamed     Cause = "renamed"
	CauseNewAddress  Cause = "new-address"
	CauseGameStopped Cause = "game-stopped"
	CauseSilent      Cause = "player-silent"
	CauseRoomLost    Cause = "room-lost"
	CauseUplink      Cause = "uplink-lost"
	CauseDownlink    Cause = "downlink-lost"
	CauseOutage      Cause = "outage"
	CauseRelaySilent Cause = "relay-silent"
	CauseRejoined    Cause = "rejoined"
	CauseUnknown     Cause = "unknown"
)

const (
	// silence is what a game bears before it rejoins, and a relay before it marks a member. Rule stay.silence-time.
	silence Seconds = 8
	// lull is three PINGs in a row: the least that counts as a silence, since a capture shows neither end's clock.
	lull Seconds = 6
	// loneRoomLife is the shortest time that a relay keeps an empty room. Rule timer.lone-room.
	loneRoomLife Seconds = 60
)

// unanswered reports whether the seat has been sending into a silence.
func (s *seat) unanswered(now Moment) bool {
	if s.over() {
		now = s.Until
	}
	return s.link != nil && s.sent.since(s.lastGot()) > transit && now.since(s.lastGot()) >= lull
}

func (s *seat) lastGot() Moment { return cmp.Or(s.got, s.From) }

// quiet reports whether the seat's own datagrams had stopped well before its end.
func (s *seat) quiet() bool { return s.link != nil && s.Until.since(cmp.Or(s.sent, s.From)) >= lull }

// removal returns the first sign that the maker has removed the seat.
func (s *seat) removal() Moment {
	var refused, signed Moment
	if t := s.rejoin; t != nil && t.reason == wire.Removed {
		refused = t.refused
	}
	if s.signer != nil {
		signed = s.player.room.sealed.removedAt[s.signer.id]
	}
	return cmp.Or(s.kick, s.notice, signed, refused)
}

// inquest works out why one stay ended, once the whole capture is read.
type inquest struct {
	*seat
	Disconnect
}

func explain(s *seat) Disconnect {
	q := &inquest{seat: s, Disconnect: Disconnect{Moment: s.Until, Player: s.player.Label, Evidence: []Evidence{}}}
	// The first that fits counts.
	_ = q.left() || q.removed() || q.renamed() || q.moved() || q.stopped() || q.roomLost() || q.unheard() || q.unserved() ||
		q.rejoined() || q.vanished()
	if s.faded {
		q.Moment = cmp.Or(s.away, s.opening.lost.Moment, s.sent, s.From)
	}
	if s.next != nil {
		q.Back = s.next.From
	}
	slices.SortStableFunc(q.Evidence, func(a, b Evidence) int { return cmp.Compare(a.Frame, b.Frame) })
	return q.Disconnect
}

// cite adds a frame to the evidence, if there was one.
func (q *inquest) cite(m Moment, text string) {
	if m.Seen() {
		q.Evidence = append(q.Evidence, Evidence{m, text})
	}
}

func (q *inquest) conclude(cause Cause, text string) bool {
	q.Cause, q.Text = cause, text
	return true
}

func (q *inquest) citeRejoin() {
	if t := q.rejoin; t != nil {
		q.cite(t.began, "it asks to rejoin")
		if t.refused.Seen() && t.refused != q.opening.lost.Moment {
			q.cite(t.refused, fmt.Sprintf("the relay refuses: error %d, %s", t.reason, t.reason))
		}
	}
}

func (q *inquest) citeSilence() {
	q.cite(q.got, "the relay's last datagram for it")
	if q.sent.after(q.got) {
		q.cite(q.sent, "it still sends, and gets no answer")
	}
	q.citeRejoin()
}

func (q *inquest) citeRoster() {
	q.cite(q.away, "the relay marks it as away")
	if q.next == nil || q.next.From != q.unlisted {
		q.cite(q.unlisted, "the roster no longer has it")
	}
}

func (q *inquest) left() bool {
	if !q.leave.Seen() && !q.bye.Seen() {
		return false
	}
	q.cite(q.bye, "it sends everyone an empty message, which is a BYE")
	q.cite(q.leave, "it sends a LEAVE")
	q.citeRoster()
	return q.conclude(CauseLeft, "The player left, or closed the game.")
}

func (q *inquest) removed() bool {
	if m := q.removal(); !m.Seen() || m.since(q.Until) > rosterPeriod && (q.quiet() || q.link == nil && q.away.Seen()) {
		return false // one who was removed after it had gone did not go for that reason
	}
	q.cite(q.kick, "the maker sends a KICK for it")
	q.cite(q.notice, "the relay tells it that it is removed")
	if q.signer != nil {
		q.cite(q.player.room.sealed.removedAt[q.signer.id], "the maker's charter lists its key as removed")
	}
	q.citeRoster()
	q.citeRejoin()
	return q.conclude(CauseRemoved, "The room's maker removed the player.")
}

func (q *inquest) renamed() bool {
	if q.next == nil || !q.listed.Seen() || q.next.name == q.name || q.unanswered(q.Until) || q.away.Seen() {
		return false
	}
	q.citeRejoin()
	q.cite(q.next.From, "the roster has it under another name")
	return q.conclude(CauseRenamed, "The player took a new name, which takes a rejoin.")
}

func (q *inquest) moved() bool {
	if q.link == nil {
		return false
	}
	to := q.strayFrom
	if q.rejoin != nil {
		to = q.rejoin.address
	} else if !q.stray.Seen() {
		return false
	}
	if to == q.link.address {
		return false
	}
	q.cite(q.sent, "its last datagram from "+q.link.address.String())
	q.cite(q.stray, "it sends from "+q.strayFrom.String()+", which the relay does not know")
	q.citeRoster()
	q.citeRejoin()
	return q.conclude(CauseNewAddress, fmt.Sprintf("The player's address changed from %s to %s, as when a router forgets "+
		"its mapping or the player changes networks. The relay ignores a new address until the game rejoins.", q.link.address, to))
}

// stopped is for a player whose datagrams cease.
func (q *inquest) stopped() bool {
	marked := q.away.Seen() && !q.ignored
	if !marked && (!q.quiet() || q.unanswered(q.Until)) {
		return false
	}
	if q.link != nil {
		q.cite(q.sent, "its last datagram")
	} else {
		q.cite(q.copied, "the last message from it that the relay passes on")
	}
	q.cite(q.bounced, "its machine says that the game's port is closed (ICMP)")
	q.citeRoster()
	q.cite(q.resumed, "its datagrams come again, too late")
	q.citeRejoin()
	again := q.restart()
	if again != nil {
		q.cite(again.From, "a game of that name joins from a new start")
	}
	switch {
	case q.link != nil && (q.rejoin != nil || q.resumed.Seen() || q.away.Seen() && q.sent.after(q.away) && !q.quiet()):
		return q.conclude(CauseOutage, "Nothing came from the player for a while, but the game ran on: its connection "+
			"was down, or its machine was asleep or stalled.")
	case q.bounced.Seen() || again != nil:
		return q.conclude(CauseGameStopped, "The game crashed or was killed: it stopped without a goodbye.")
	}
	return q.conclude(CauseSilent, "The player fell silent without a goodbye: the game crashed or was killed, or its connection went down.")
}

// restart returns a later stay of another start under the same name.
func (q *inquest) restart() *seat {
	if q.next != nil && q.signer != nil && q.next.signer != nil && q.next.signer.id != q.signer.id {
		return q.next
	}
	for _, p := range q.player.room.players {
		if s := p.seats[0]; q.next == nil && p != q.player && s.name == q.name && s.From.after(cmp.Or(q.sent, q.copied, q.listed)) {
			return s
		}
	}
	return nil
}

func (q *inquest) roomLost() bool {
	o := q.opening
	if !o.lost.Seen() || q.unlisted.Seen() || q.next != nil && q.next.opening == o {
		return false
	}
	q.citeSilence()
	q.cite(q.relay.bouncedAfter(q.got), "the relay's machine says that its port is closed (ICMP)")
	q.cite(o.lost.Moment, o.lost.Text)
	if o.lost.since(o.roster) >= loneRoomLife {
		return q.conclude(CauseRoomLost, "The relay lost the room: it was restarted, or heard nobody for so long that it closed the room.")
	}
	return q.conclude(CauseRoomLost, "The relay was restarted, and so lost the room.")
}

func (h relayHost) bouncedAfter(m Moment) Moment {
	if h.bounced.after(m) {
		return h.bounced
	}
	return Moment{}
}

// unheard is for a player who sends, and is still taken for silent.
func (q *inquest) unheard() bool {
	if !q.away.Seen() || !q.ignored {
		return false
	}
	q.cite(q.sent, "it still sends")
	q.citeRoster()
	q.citeRejoin()
	return q.conclude(CauseUplink, "What the player sent did not reach the relay, or came from an address that it does "+
		"not know, while the relay's datagrams still arrived.")
}

// unserved is for a player who gets nothing from the relay.
func (q *inquest) unserved() bool {
	if !q.unanswered(q.Until) {
		return false
	}
	q.citeSilence()
	closed := q.relay.bouncedAfter(q.got)
	q.cite(closed, "the relay's machine says that its port is closed (ICMP)")
	if q.relay.spoke.since(q.lastGot()) > transit {
		q.cite(q.relay.spoke, "the relay still serves others")
	}
	switch {
	case q.next != nil && q.next.opening == q.opening:
		q.cite(q.next.From, "the relay admits it, and still has the room")
		return q.conclude(CauseOutage, "Nothing came from the relay for a while, though it kept the room: the connection "+
			"was down or lost too much, a router gave the player another public port, or the relay stalled.")
	case closed.Seen():
		return q.conclude(CauseRelaySilent, "The relay was stopped, and did not come back within the capture.")
	}
	return q.conclude(CauseRelaySilent, "The relay stopped answering: it is down, or the way to it is.")
}

// rejoined is for a game that asks again although the capture shows no silence.
func (q *inquest) rejoined() bool {
	switch {
	case q.rejoin != nil:
		q.cite(q.got, "the relay still sends to it")
		q.citeRejoin()
		return q.conclude(CauseDownlink, "The game rejoined although the relay was sending to it, so those datagrams were "+
			"lost between the place of this capture and the game.")
	case q.next != nil && q.next.From == q.Until && q.next.opening == q.opening:
		q.cite(q.next.From, "the roster has it in a new session")
		return q.conclude(CauseRejoined, "The game rejoined, most likely after 8 s without a datagram from the relay. Its "+
			"request is not in this capture.")
	}
	return false
}

func (q *inquest) vanished() bool {
	q.cite(q.listed, "the last roster that has it")
	q.citeRoster()
	if q.unlisted.Seen() && q.unlisted.since(q.listed) < rosterPeriod {
		return q.conclude(CauseUnknown, "The player left or was removed: it was never marked as away, and the capture has no goodbye.")
	}
	return q.conclude(CauseUnknown, "The player went at a time for which the capture has no roster.")
}
