package menu

import (
	"errors"
	"slices"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

const (
	noteTime    = 5 * time.Second
	maxNotes    = 3
	waitingNote = "The room waits for your answer."
	// answerTime is how long a relay may be silent before the player is told.
	answerTime = 3 * time.Second
)

// news is what the tab knows from events, and no view would tell it.
type news struct {
	answer     Line // to the last input
	answerEnds node.Time
	trouble    Line      // with the session
	profile    Line      // trouble with the profile, in this room
	askedAt    node.Time // Never once the relay has answered
	seated     bool
	waiting    bool
	notes      []note
}

type note struct {
	text  string
	until node.Time
}

// Notice takes one of the player's events.
func (t *Tab) Notice(now node.Time, event player.Event) {
	switch e := event.(type) {
	case player.Session:
		t.noticeSession(now, e.Event)
	case player.Offered:
		if waits(e.Offer) && !t.waiting {
			t.note(now, waitingNote)
		} else if !waits(e.Offer) {
			t.notes = slices.DeleteFunc(t.notes, func(n note) bool { return n.text == waitingNote })
		}
		t.waiting = waits(e.Offer)
	case player.Copied:
		t.profile = Line{}
		t.note(now, "Your save was copied to coop-backup.")
	case player.CopyFailed:
		if t.profile = warning("", "Nothing is applied, since the save could not be copied: %v.", e.Err); errors.Is(e.Err, profile.ErrNeverSaved) {
			t.profile = warning("", "Nothing is applied until the game has saved.")
		}
	case player.KeyFailed:
		t.profile = warning("", "The maker's key cannot be kept across a restart: %v.", e.Err)
	case player.PoolsNotKept:
		t.profile = warning("", "A restart may count your keys twice: %v.", e.Err)
	}
}

// Rule menu.status. Rule menu.notes.
func (t *Tab) noticeSession(now node.Time, event session.Event) {
	switch e := event.(type) {
	case session.Began:
		t.news = news{answer: t.answer, answerEnds: t.answerEnds, askedAt: now}
	case session.Answered:
		t.askedAt = node.Never
	case session.LookupFailed:
		t.trouble = warning("", "The relay's name cannot be found. Check its spelling, and your connection.")
	case session.Waiting:
		t.trouble = warning("", "%s", waitingFor[e.Reason])
	case session.Entered:
		t.trouble, t.seated = Line{}, true
	case session.RoomGone:
		t.trouble, t.seated = warning("", "The relay has lost the room. Getting back into it…"), false
	case session.Ended:
		t.news = news{}
		if e.Cause == session.NoSuchRoom {
			t.trouble = warning(Refusal, "No room has that secret on this relay. Check both with the room's maker.")
		} else if !e.Cause.Requested() {
			t.trouble = warning(Refusal, "Stopped: %s.", e.Cause)
		}
	case session.MemberChanged:
		if t.seated && (e.Change == session.MemberJoined || e.Change == session.MemberLeft) {
			t.note(now, e.Name+" "+string(e.Change)+".")
		}
	}
}

var waitingFor = map[wire.Reason]string{
	wire.NoSuchRoom:   "No room has that secret yet. Waiting for its maker to open it…",
	wire.NetworkLimit: "The relay takes no more joins from your network. Trying again in a minute…",
	wire.SessionUsed:  "The relay has seen this session before. Trying another…",
}

// say takes the status line for a while, and for longer with a warning.
func (t *Tab) say(line Line) {
	if t.answer, t.answerEnds = line, t.now.Add(noteTime); line.Warning {
		t.answerEnds = t.now.Add(3 * noteTime)
	}
}

func (t *Tab) note(now node.Time, text string) {
	t.notes = append(t.notes[max(len(t.notes)+1-maxNotes, 0):], note{text, now.Add(noteTime)})
}

func (t *Tab) freshNotes() (texts []string) {
	t.notes = slices.DeleteFunc(t.notes, func(n note) bool { return t.now >= n.until })
	for _, n := range t.notes {
		texts = append(texts, n.text)
	}
	return texts
}

// Rule menu.status.
func (t *Tab) status() Line {
	if t.now >= t.answerEnds {
		t.answer = Line{}
	}
	for _, line := range []Line{t.answer, t.trouble, t.profile} {
		if line.Text != "" {
			return line
		}
	}
	switch f := t.facts; {
	case f.Mirror != nil:
		return t.mirrorStatus()
	case f.SaveFault != nil:
		return warning("", "Your game is not being saved: %v.", f.SaveFault)
	case f.State == session.Idle:
		return plain("You are in no room.")
	case f.State == session.Connecting && t.now.Sub(t.askedAt) >= answerTime:
		return warning("", "No answer from the relay. Check its address, and that its UDP port is open.")
	case f.State == session.Connecting:
		return plain("Connecting to the relay…")
	case f.State == session.Rejoining:
		return warning("", "Getting back into the room…")
	}
	return t.roomStatus()
}

func (t *Tab) roomStatus() Line {
	f := t.facts
	switch warnings := t.offerWarnings(); {
	case f.Offer.OtherSchema != 0:
		return warning("", otherGame)
	case f.Offer.State == progress.OfferPending:
		return warning("", "Nothing reaches your save until you accept the room.")
	case f.Offer.State != progress.OfferAccepted && len(warnings) > 0:
		return warnings[0]
	case f.Offer.State != progress.OfferAccepted:
		return plain("Waiting for the room's rules, which come from its maker…")
	case len(f.Members) == 0:
		return plain("Accepted. Nobody else is here: invite a friend.")
	case slices.ContainsFunc(f.Pools, func(p progress.Pool) bool { return !p.Joined }):
		return plain("Accepted. The pools open once the maker and you have accepted each other.")
	}
	return plain("Accepted. You are playing together.")
}
