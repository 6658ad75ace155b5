package session

import (
	"cmp"
	"slices"
	"time"

	"example.com/coopspec/reference/wire"
)

const anyNumberAfter = silenceLimit + 4*time.Second

// takeRoster drops a malformed roster whole. Rule list.malformed.
func (c *Client) takeRoster(d wire.Datagram) error {
	roster, err := wire.ParseRoster(d.Payload)
	if err != nil || !roster.Valid() {
		return errUnexpected
	}
	c.noteLife()
	if !c.rosterCounts(d.Sequence) {
		return errUnexpected
	}
	own, listed := roster.Find(c.view.Member)
	c.stay.displaced = listed && own.Session != c.view.Session
	c.replaceRoster(d.Sequence, roster)
	c.report(RosterTaken{c.view})
	return nil
}

// rosterCounts refuses an old roster, and one so far ahead that the true ones would look old. A forged one within
// that lead does the same, so after a while any other number counts. Rule list.lead. Rule list.any-number.
func (c *Client) rosterCounts(number wire.Sequence) bool {
	last := c.stay.rosterNumber
	return number.Follows(last) || number != last && c.now.Sub(c.stay.rosterAt) >= anyNumberAfter
}

func (c *Client) replaceRoster(number wire.Sequence, roster wire.Roster) {
	for i := range roster {
		roster[i].Name = wire.CleanName(roster[i].Name)
	}
	slices.SortFunc(roster, func(a, b wire.Entry) int { return cmp.Compare(a.Member, b.Member) })
	before := c.view.Roster
	c.view.Roster, c.stay.rosterNumber, c.stay.rosterAt = roster, number, c.now
	for member := wire.MemberID(1); member.Valid(); member++ {
		if member != c.view.Member {
			c.reportChanges(member, before)
		}
	}
}

// reportChanges is all that the away mark is used for. Rule list.away.
func (c *Client) reportChanges(member wire.MemberID, before wire.Roster) {
	old, was := before.Find(member)
	entry, is := c.view.Roster.Find(member)
	if !is {
		if was {
			c.report(MemberChanged{old, MemberLeft})
		}
		return
	}
	if !was {
		c.report(MemberChanged{entry, MemberJoined})
	} else if entry.Name != old.Name {
		c.report(MemberChanged{entry, MemberRenamed})
	}
	if away, wasAway := entry.Marks.Has(wire.Away), old.Marks.Has(wire.Away); away && !wasAway {
		c.report(MemberChanged{entry, MemberAway})
	} else if wasAway && !away {
		c.report(MemberChanged{entry, MemberBack})
	}
}
