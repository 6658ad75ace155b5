package menu_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

func TestRightCountsAgainOnceTheNewOfferCouldBeRead(t *testing.T) {
	r := newRig(t, madeRoom())
	r.choose(menu.OfferRow)
	r.facts.Offer.Number = 3
	r.pass(0)
	r.pass(menu.ReactionTime - 1)
	r.press(menu.Right)
	assert.False(t, r.page.Window.OnActing)
	r.pass(1)
	r.press(menu.Right, menu.Confirm)
	assert.Equal(t, []string{"accept 00000003"}, r.calls)
}

func TestTheWarningsLastUntilAnAcceptGoesThrough(t *testing.T) {
	r := newRig(t, madeRoom())
	warns := func() bool { return strings.Contains(fmt.Sprint(r.page.Window.Lines), string(menu.KeepSave)) }
	r.refusal = progress.ErrOfferChanged
	r.choose(menu.OfferRow)
	r.press(menu.Right, menu.Confirm)
	assert.True(t, warns())
	assert.False(t, r.page.Window.OnActing)
	assert.Contains(t, r.page.Status.Text, "look at the offer again")

	r.refusal = nil
	r.press(menu.Right, menu.Confirm)
	r.choose(menu.OfferRow)
	assert.False(t, warns())
}

func TestNoRowSlidesUnderTheFocus(t *testing.T) {
	r := newRig(t, madeRoom())
	r.goTo(menu.PlayerRow, 0)
	r.facts.Members = r.facts.Members[1:]
	r.pass(0)
	assert.Equal(t, menu.OwnRow, r.focused().Kind)
}

func TestASecondTapOnMakeDoesNotStop(t *testing.T) {
	r := newRig(t, outside())
	r.choose(menu.MakeRow)
	r.facts.State = session.Connecting
	r.pass(0)
	r.press(menu.Confirm)
	assert.Equal(t, []string{"create"}, r.calls)
	r.choose(menu.StopRow)
	assert.Equal(t, []string{"create", "stop"}, r.calls)
}

func TestTheSecretShowsOnlyWhileAskedFor(t *testing.T) {
	r := newRig(t, madeRoom())
	shown := func() bool { return strings.Contains(fmt.Sprint(r.page.Rows, r.page.Status, r.page.Window), grouped) }
	assert.Equal(t, grouped, r.choose(menu.CopyRow).Copy)
	assert.False(t, shown())
	r.choose(menu.SecretRow)
	assert.True(t, shown())
	r.press(menu.Cancel)
	assert.False(t, shown())

	r.Host([]string{"[2001:db8::1]:7", "192.0.2.1:24680"})
	r.choose(menu.InviteRow)
	assert.Contains(t, fmt.Sprint(r.page.Window), "refclient join 192.0.2.1 "+grouped)
	assert.Equal(t, "refclient join '[2001:db8::1]:7' "+grouped, r.press(menu.Right, menu.Confirm).Copy)
	assert.False(t, shown())
}

func TestAPastedSecretFindsItsFieldAndNoOther(t *testing.T) {
	r := newRig(t, outside())
	r.choose(menu.NameRow)
	r.Paste(grouped)
	r.pass(0)
	assert.Equal(t, "Mira", r.page.Field.Text())

	r.press(menu.Cancel)
	r.Paste("run `refclient join relay.example " + strings.ToLower(grouped) + "`\r\n")
	r.pass(0)
	require.Empty(t, r.calls)
	r.press(menu.Confirm)
	assert.Equal(t, []string{"join " + grouped}, r.calls)
}

func TestAFieldStaysOpenOnlyIfTheChangeDoesNotCount(t *testing.T) {
	r := newRig(t, outside())
	r.refusal = settings.ErrServer
	r.choose(menu.RelayRow)
	r.press(menu.Confirm)
	assert.Contains(t, fmt.Sprint(r.page.Field.Lines), "not host")
	r.refusal = errors.Join(menu.ErrNotKept, errors.New("disk full"))
	r.press(menu.Erase, menu.Left)
	r.Type("é ")
	r.press(menu.Confirm)
	assert.Nil(t, r.page.Field)
	assert.Contains(t, r.page.Status.Text, "disk full")
	assert.Equal(t, "coop_server = relay.exampé l", r.calls[1])
}

func TestRules(t *testing.T) {
	f := outside()
	f.Forced = []settings.Key{settings.RuleKey(message.Ammo)}
	r := newRig(t, f)
	for category := range message.Categories {
		r.goTo(menu.RuleRow, category)
		r.press(menu.Left, menu.Right)
	}
	assert.Equal(t, []string{"coop_progress = own", "coop_keys = own", "coop_rupees = pool"}, r.calls)

	r.calls, r.facts.Settings[message.Progress] = nil, message.Own
	for _, category := range []message.Category{message.Songs, message.Keys} {
		r.goTo(menu.RuleRow, category)
		r.press(menu.Confirm)
	}
	assert.Equal(t, []string{"coop_songs = own"}, r.calls)
	assert.Equal(t, "own", r.focused().Value)
}

func TestNotes(t *testing.T) {
	r := newRig(t, madeRoom())
	joins := func(name string) {
		r.happens(session.MemberChanged{Entry: wire.Entry{Name: name}, Change: session.MemberJoined})
	}
	joins("First")
	assert.Empty(t, r.page.Notes, "the first roster is no news")
	r.happens(session.Entered{})
	for _, name := range []string{"A", "B", "C", "D"} {
		joins(name)
		r.pass(time.Second)
	}
	assert.Equal(t, []string{"B joined the room.", "C joined the room.", "D joined the room."}, r.page.Notes)
	r.pass(3 * time.Second)
	assert.Equal(t, []string{"D joined the room."}, r.page.Notes)
}

func TestTheStatusSaysWhatIsWrong(t *testing.T) {
	r := newRig(t, outside())
	r.facts.State = session.Connecting
	r.happens(session.Began{})
	assert.False(t, r.page.Status.Warning)
	r.pass(3 * time.Second)
	assert.Contains(t, r.page.Status.Text, "No answer from the relay")
	r.happens(session.Waiting{Reason: wire.NetworkLimit})
	assert.Contains(t, r.page.Status.Text, "in a minute")
	r.facts.State = session.Idle
	r.happens(session.Ended{Cause: session.RoomFull})
	r.pass(time.Hour)
	assert.Equal(t, "Stopped: the room is full.", r.page.Status.Text)
	r.happens(session.Began{})
	r.facts.SaveFault = errors.New("disk full")
	r.pass(0)
	assert.Contains(t, r.page.Status.Text, "not being saved: disk full")
}
