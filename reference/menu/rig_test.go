package menu_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

const grouped = "K7M3PR-BCDFGH-234567"

var room, _ = secret.Parse(grouped)

// stub is a game that checks nothing, so that every guard is the tab's. It writes down what it is told to do.
type stub struct {
	facts   menu.Facts
	calls   []string
	refusal error
}

func (s *stub) called(format string, args ...any) error {
	s.calls = append(s.calls, fmt.Sprintf(format, args...))
	return s.refusal
}

func (s *stub) Facts() menu.Facts                   { return s.facts }
func (s *stub) Create(secret.Secret) error          { return s.called("create") }
func (s *stub) Join(room secret.Secret) error       { return s.called("join %s", room.RevealGrouped()) }
func (s *stub) Accept(n progress.OfferNumber) error { return s.called("accept %s", n) }
func (s *stub) Remove(key message.KeyID) error      { return s.called("remove %s", key) }
func (s *stub) Kick(seat message.Seat) error        { return s.called("kick %v", seat) }
func (s *stub) Reset() error                        { return s.called("reset") }

func (s *stub) Leave() {
	_ = s.called("%s", map[bool]string{false: "stop", true: "leave"}[s.facts.State.Seated()])
}

func (s *stub) Change(key settings.Key, text string) error { return s.called("%s = %s", key, text) }

func member(id wire.MemberID, sessionID wire.Session, key message.KeyID) player.Member {
	m := player.Member{Member: progress.Member{ID: id, Status: identity.Unidentified}, Listed: wire.Entry{Member: id, Session: sessionID, Name: "Dag"}}
	if key != 0 {
		m.Status, m.Key, m.Name = identity.Identified, key, "Dag"
	}
	return m
}

func outside() menu.Facts {
	return menu.Facts{View: player.View{Settings: message.DefaultModes()}, Setup: menu.Setup{PlayerName: "Mira", Relay: "relay.example"}}
}

// madeRoom has all four guarded actions within reach.
func madeRoom() menu.Facts {
	f := outside()
	f.State, f.Secret, f.IsMaker, f.Key = session.InRoom, room, true, 1
	f.Members = []player.Member{member(2, 20, 2), member(3, 30, 0)}
	f.Offer = progress.Offer{State: progress.OfferPending, Number: 1, Rules: f.Settings, Signer: 1}
	f.Takings = []progress.Taking{{Key: 9}}
	return f
}

// rig draws after each key, as an interface does.
type rig struct {
	*menu.Tab
	*stub
	t    *testing.T
	now  node.Time
	page menu.Page
}

func newRig(t *testing.T, facts menu.Facts) *rig {
	r := &rig{stub: &stub{facts: facts}, t: t}
	r.Tab = menu.New(r.stub)
	r.pass(0)
	return r
}

func (r *rig) pass(d time.Duration) {
	r.now = r.now.Add(d)
	r.page = r.Draw(r.now)
}

func (r *rig) press(inputs ...menu.Input) (last menu.Effect) {
	for _, input := range inputs {
		last = r.Press(r.now, input)
		r.pass(0)
	}
	return last
}

func (r *rig) focused() menu.Row { return r.page.Rows[r.page.Focus] }

func (r *rig) goTo(kind menu.RowKind, category message.Category) {
	at := slices.IndexFunc(r.page.Rows, func(row menu.Row) bool { return row.Kind == kind && row.Category == category })
	require.GreaterOrEqual(r.t, at, 0, "no row %s", kind)
	r.press(append([]menu.Input{menu.First}, slices.Repeat([]menu.Input{menu.Down}, at)...)...)
}

func (r *rig) choose(kind menu.RowKind) menu.Effect {
	r.goTo(kind, 0)
	return r.press(menu.Confirm)
}

func (r *rig) happens(event session.Event) {
	r.Notice(r.now, player.Session{Event: event})
	r.pass(0)
}
