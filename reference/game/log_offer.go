package game

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// means says how an offer was accepted.
type means string

const (
	inTheMenu means = "in the menu"
	inTheFile means = "coop_accept names its number"
	always    means = "coop_accept = always"
)

// offers is what the journal keeps to tell of offers.
type offers struct {
	last       progress.Offer
	asked      question // the one that stands in the log, unanswered
	askedEver  bool
	acceptedBy means
	room       secret.Label
	hasCopy    bool // of this save, for this room
}

type question struct {
	number       progress.OfferNumber
	unidentified int
}

func (j *journal) enter(room secret.Label) {
	if room != j.room {
		j.room, j.hasCopy = room, false
	}
}

// Rule offer.shown.
func (j *journal) offer(o progress.Offer) {
	switch q := (question{o.Number, o.Unidentified}); {
	case o.State == progress.OfferAccepted || o.Signer == 0:
		j.asked = question{}
	case o.State != progress.NoOffer && q != j.asked:
		j.asked, j.last = q, progress.Offer{} // so that its warnings follow it
		j.ask(o)
	}
	j.warn(o)
	j.last = o
}

func (j *journal) ask(o progress.Offer) {
	why := "the room changed (a member, the rules or the key that signs them)"
	if !j.askedEver {
		why = "a room to accept"
	} else if o.AnotherSave {
		why = "another save is played in the room: it is a new offer"
	}
	j.askedEver = true
	members := make([]string, len(o.Members))
	for i, m := range o.Members {
		members[i] = j.describe(m)
	}
	j.sync("%s; in the room: %s; rules: %v, signed by key %v", why, cmp.Or(strings.Join(members, ", "), "nobody else"), o.Rules, o.Signer)
	if o.Unidentified > 0 {
		j.sync("%d member(s) in the room are not identified (another version, no save played yet, or a forgery); it cannot be accepted like this", o.Unidentified)
	} else {
		j.sync("nothing from the room is applied to this game until you accept it: put coop_accept = %v into nx2navi.ini [coop]", o.Number)
	}
}

func (j *journal) describe(m progress.Member) string {
	if m.Status != identity.Identified {
		listed, _ := j.roster.Find(m.ID)
		return fmt.Sprintf("%s (member %d, not identified)", listed.Name, m.ID)
	}
	text := fmt.Sprintf("%s (member %d, key %v", m.Name, m.ID, m.Key)
	if m.Renamed {
		text += ", a key you accepted as " + m.AcceptedName
	}
	if m.SignsRules {
		text += ", signs the rules"
	}
	if m.Removed {
		text += ", removed by the maker: ignored"
	}
	return text + ")"
}

func (j *journal) warn(o progress.Offer) {
	if o.OtherSchema != 0 && j.last.OtherSchema == 0 {
		j.seldom("other schema", "coop: sync: the room plays another game (schema %v), so no values are sent or taken, and its "+
			"players cannot accept while this one stays; leave, or hold the room's progress with refclient --mirror", o.OtherSchema)
	}
	if o.MarkMoved && !j.last.MarkMoved && o.State != progress.NoOffer {
		j.sync("the relay names another member as the maker than the one whose key signs the rules; the key counts")
	}
	switch {
	case !o.Disagree || j.last.Disagree:
	case o.Signer == 0:
		j.sync("the members carry rules signed by different keys, so this game takes none; ask the maker for their fingerprint")
	default:
		j.sync("members carry rules signed by different keys: ask the maker for their fingerprint")
	}
}

func (j *journal) accepted(e progress.Accepted) {
	how, next := j.acceptedBy, "the save is copied first"
	if e.Unasked {
		how = always
	}
	if j.hasCopy {
		next = "values from it are applied"
	}
	j.sync("room accepted (%s); %s", how, next)
}

// Rule charter.corrected.
func (j *journal) wanted(rules message.Modes) {
	if corrected := charter.Correct(rules); corrected != rules {
		j.sync("the settings ask for %v; a room made with them uses %v", rules, corrected)
	}
}

func (j *journal) keyMoved(m progress.Member) {
	text := fmt.Sprintf("member %d (%s, key %v) presents a key you accepted", m.ID, m.Name, m.Key)
	if m.AcceptedAs != m.ID {
		text += fmt.Sprintf(" as member %d", m.AcceptedAs)
	}
	if m.Renamed {
		text += fmt.Sprintf(" under the name %s: under this name it is a new offer", m.AcceptedName)
	}
	j.sync("%s", text)
}

func (j *journal) removal(key message.KeyID, member wire.MemberID, err error) {
	switch {
	case err != nil:
		j.sync("key %v was not removed: %v", key, err)
	case member != 0:
		j.sync("member %d removed: every game ignores its key from now on", member)
	default:
		j.sync("key %v removed: every game ignores it from now on", key)
	}
}

func (j *journal) reset(err error) {
	if err != nil {
		j.sync("coop_reset_pools: only the room's maker resets the pools")
	} else {
		j.sync("the pools are reset: they start from what the members in the room hold")
	}
}
