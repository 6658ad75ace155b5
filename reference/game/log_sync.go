package game

import (
	"fmt"
	"strings"
	"time"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/wire"
)

const (
	tookGap    = 5 * time.Second
	refusedGap = time.Second
)

// values is what the journal keeps to tell of many values in one line.
type values struct {
	took, refused tally
	tookOf        [message.Categories]int
	refusedInAll  int
}

// tally counts events for a line that comes at most once in some time.
type tally struct {
	count int
	quiet node.Time // until when
}

func (t *tally) due() node.Time {
	if t.count == 0 {
		return node.Never
	}
	return t.quiet
}

func (j *journal) progress(event progress.Event) {
	switch e := event.(type) {
	case progress.Accepted:
		j.accepted(e)
	case progress.RulesAdopted:
		j.sync("the room's rules: %v (from member %d)", e.Modes, e.From)
		j.trace("sync: the room's charter: epoch %d by member %d, %d admitted, %d removed, pools' epoch %d",
			e.Epoch, e.From, len(e.Admitted), len(e.Removed), e.PoolsEpoch)
	case progress.Identified:
		j.trace("sync: member %d is identified (%s)", e.ID, e.Name)
	case progress.KeyMoved:
		j.keyMoved(e.Member)
	case progress.Disputed:
		j.aboutMember(e.Member, "presents another key than the one it was identified by in its session (a forgery?); neither counts meanwhile")
	case progress.OwnKeyPresented:
		j.aboutMember(e.Member, "presents this game's own key for the room: it has a copy of this profile, and is not heard")
	case progress.Refused:
		j.refused.count++
		j.trace("sync: refused from member %d: %s %v (%d so far)", e.Member, e.Why, e.Hash, e.Strikes)
	case progress.Ignored:
		j.sync("member %d sent values this game does not take; nothing more is taken from it", e.Member)
	case progress.CaughtUp:
		j.trace("sync: caught up with the room")
	case progress.PoolJoined:
		j.trace("sync: pool %v %v joined at %d, the pool holds %d", e.Category, e.Hash, e.Count, e.Value)
	case progress.EntrySent:
		j.trace("sync: sent %s to %s", entryText(e.Entry, e.Contributor), memberText(e.To))
	case progress.EntryReceived:
		j.trace("sync: received %s from %s", entryText(e.Entry, e.Contributor), memberText(e.From))
	}
}

// aboutMember is for what a member can cause with each digest.
func (j *journal) aboutMember(member wire.MemberID, what string) {
	line := fmt.Sprintf("coop: sync: member %d %s", member, what)
	j.seldom(topic(line), "%s", line)
}

func entryText(entry message.Entry, contributor wire.MemberID) string {
	if r, isRecord := entry.(message.Record); isRecord {
		return fmt.Sprintf("%v %v of member %d: base %d gain %d spend %d", r.Category, r.Hash, contributor, r.Base, r.Gains, r.Spends)
	}
	f, _ := entry.(message.Flag)
	return fmt.Sprintf("%v %v = %d", f.Category, f.Hash, f.Value)
}

func memberText(member wire.MemberID) string {
	if member == wire.Everyone {
		return "all"
	}
	return fmt.Sprintf("member %d", member)
}

func (j *journal) applied(w player.Write) {
	j.took.count++
	j.tookOf[w.Category]++
	j.trace("sync: applied %v %v = %d", w.Category, w.Hash, w.Value)
}

func (j *journal) sumUpValues() {
	if j.now >= j.took.due() {
		var parts []string
		for category := range message.Categories {
			if count := j.tookOf[category]; count > 0 {
				parts = append(parts, fmt.Sprintf("%v %d", category, count))
			}
		}
		j.sync("took %d values from the room (%s)", j.took.count, strings.Join(parts, ", "))
		j.took, j.tookOf = tally{quiet: j.now.Add(tookGap)}, [message.Categories]int{}
	}
	if j.now >= j.refused.due() {
		j.refusedInAll += j.refused.count
		j.sync("%d values from the room were refused (not in this game's table, too high, or forged); %d in this session", j.refused.count, j.refusedInAll)
		j.refused = tally{quiet: j.now.Add(refusedGap)}
	}
}

// closeValues tells the rest at once, when the session ends.
func (j *journal) closeValues() {
	j.took.quiet, j.refused.quiet = 0, 0
	j.sumUpValues()
	j.values = values{}
}
