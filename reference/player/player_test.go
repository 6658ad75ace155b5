package player_test

import (
	"bytes"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

func TestAContradictoryGameIsRefusedWithTheReason(t *testing.T) {
	type rules = map[message.Category]message.Mode
	for reason, game := range map[string]player.Game{
		"00000001 is declared twice":                 {Table: []message.Row{player.Flag(message.Progress, 1), player.Flag(message.Songs, 1)}},
		"category 9, which does not exist":           {Table: []message.Row{player.Flag(9, 1)}},
		"limit 0":                                    {Table: []message.Row{player.Count(message.Keys, 1, 0)}},
		"a save holds at most":                       {Table: []message.Row{player.Count(message.Items, 1, 1<<31)}},
		"is on or off, but has limit 2":              {Table: []message.Row{{Hash: 1, Limit: 2}}},
		"too many":                                   declare(1 << 16),
		"songs cannot be pool":                       {Rules: rules{message.Songs: message.Pool}},
		"a rule for category 7":                      {Rules: rules{7: message.Own}},
		"keys cannot be pool while progress is own":  {Rules: rules{message.Progress: message.Own, message.Keys: message.Pool}},
		"items cannot be own while progress is shar": {Rules: rules{message.Items: message.Own}},
		"kind 3 is the protocol's":                   {Kinds: []message.Kind{message.KindDigest}},
		"kind 9 is declared twice":                   {Kinds: []message.Kind{9, 8, 9}},
	} {
		_, err := player.New(game, player.Config{Profile: profile.NewMemory()})
		require.ErrorContains(t, err, reason)
		require.ErrorContains(t, game.Check(), reason)
	}
	assert.NoError(t, player.Game{Rules: rules{message.Progress: message.Own}}.Check(), "the keys follow, since nothing is said of them")
}

func TestNoPlayerStartsWithoutACopyOrARandomSource(t *testing.T) {
	_, err := player.New(declare(0), player.Config{})
	require.ErrorIs(t, err, player.ErrNoCopy)
	for _, random := range [][]byte{nil, make([]byte, 64)} {
		_, err = player.New(declare(0), player.Config{Profile: profile.NewMemory(), Random: bytes.NewReader(random)})
		assert.ErrorIs(t, err, player.ErrNoRandom)
	}
}

func TestAnAttachedPlayerActsOnACommandAndIsStillUntilThen(t *testing.T) {
	p, err := player.New(declare(0), player.Config{Profile: profile.NewMemory(), Relay: node.At(netip.MustParseAddrPort("192.0.2.1:1"))})
	require.NoError(t, err)
	var network sim.Network
	_, err = p.Attach(&network, netip.MustParseAddrPort("192.0.2.2:0"))
	require.NoError(t, err)
	p.Load(nil)
	network.RunUntil(t.Context(), func() bool { return false }, time.Hour)
	assert.Equal(t, node.Never, p.Due())
	assert.Zero(t, p.Stats().Sent)

	require.NoError(t, p.Create(secret.Secret{}))
	assert.True(t, network.RunUntil(t.Context(), func() bool { return p.Stats().Sent > 0 }, time.Second))
	assert.False(t, p.View().Secret.IsZero())
}

func TestTheViewShowsTheRoom(t *testing.T) {
	r := newRig(t, declare(0), 1, impair.Conditions{Delay: 20 * time.Millisecond})
	mira, tomas := r.pair(nil, nil)
	r.Run(5 * time.Second)
	view := tomas.View()
	assert.Equal(t, session.InRoom, view.State)
	assert.Equal(t, 41*time.Millisecond, view.Link.RoundTrip)
	assert.Equal(t, player.CopyMade, view.Copy)
	assert.Equal(t, mira.View().Key, view.Offer.Signer)
	assert.False(t, view.IsMaker)
	require.Len(t, view.Members, 1)
	her := view.Members[0]
	assert.Equal(t, "Mira", her.Name)
	assert.True(t, her.SignsRules && her.Accepted && her.Listed.Marks.Has(wire.Maker))
	assert.Less(t, r.Network.Now().Sub(her.HeardAt), 3*time.Second)

	r.leave(tomas)
	assert.Empty(t, tomas.View().Members)
	assert.Zero(t, tomas.View().Key)
}

func TestAKickIsForTheSessionThatWasShown(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	shown := mira.View().Members[0].Seat()
	tomas.Rename("Thomas")
	r.ok(r.AcceptAll())
	require.ErrorIs(t, mira.Kick(shown), player.ErrSeatChanged)
	r.ok(mira.Kick(mira.View().Members[0].Seat()))
	r.ok(r.Settle())
	assert.Equal(t, session.Idle, tomas.View().State)
}

func TestOnlyTheGamesOwnKindsAreSentAndReported(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.pair(nil, nil)
	messages, hello := record[player.Message](tomas), message.Message{Kind: chat, Body: []byte("hello")}
	r.ok(mira.Send(wire.Everyone, hello))
	require.ErrorIs(t, mira.Send(wire.Everyone, message.Message{Kind: message.KindSection}), player.ErrUndeclaredKind)
	r.Run(10 * time.Second)
	assert.Equal(t, []player.Message{{From: mira.View().Member, To: wire.Everyone, Key: mira.View().Key, Message: hello}}, *messages)
}

func TestEventsThatNobodyReadsAreCountedAndDropped(t *testing.T) {
	p, err := player.New(declare(0), player.Config{Profile: profile.NewMemory(), Relay: node.At(netip.MustParseAddrPort("192.0.2.1:1"))})
	require.NoError(t, err)
	var network sim.Network
	_, err = p.Attach(&network, netip.MustParseAddrPort("192.0.2.2:0"))
	require.NoError(t, err)
	for range player.MaxEvents/2 + 2 { // each but the first is an end and a beginning
		require.NoError(t, p.Create(secret.Secret{}))
		network.RunUntil(t.Context(), func() bool { return false }, time.Millisecond)
	}
	events := slices.Collect(p.Events())
	assert.Len(t, events, 1+player.MaxEvents)
	assert.Equal(t, player.Missed{Count: 3}, events[0])
}

func TestTheSaveIsCopiedOnceForEachRoomAndSave(t *testing.T) {
	r := quietRig(t)
	mira, tomas := r.Add("Mira", profile.Values{chest: 1}), r.Add("Tomas", nil)
	var order []string
	tomas.Observe = func(event player.Event) {
		switch event := event.(type) {
		case player.Copied:
			order = append(order, map[profile.CopyKind]string{profile.FirstCopy: "first copy", profile.LaterCopy: "copy"}[event.Kind])
		case player.Write:
			order = append(order, "write")
		}
	}
	r.ok(r.Gather())
	r.join(r.Add("Ines", nil))
	r.leave(tomas)
	r.join(tomas)
	r.change(mira, door, 1)
	tomas.Load(profile.Values{door: 1})
	r.ok(r.AcceptAll())
	assert.Equal(t, []string{"first copy", "write", "write", "copy", "write"}, order)
}

func TestAGameThatNeverSavedTakesNothingUntilItHas(t *testing.T) {
	r := quietRig(t)
	r.Add("Mira", profile.Values{chest: 1})
	tomas := r.Add("Tomas", nil)
	tomas.Profile.Saved = nil
	failures := record[player.CopyFailed](tomas)
	r.ok(r.Gather())
	r.Run(time.Minute)
	assert.Equal(t, []player.CopyFailed{{Err: profile.ErrNeverSaved}}, *failures)
	assert.Empty(t, tomas.Save)

	r.ok(tomas.Profile.Save(nil))
	r.Run(3 * time.Second)
	assert.EqualValues(t, 1, tomas.Save[chest])
}

func TestAFailedCopyKeepsTheRoomOutUntilTheNextAcceptance(t *testing.T) {
	r := quietRig(t)
	r.Add("Mira", profile.Values{chest: 1})
	tomas := r.Add("Tomas", nil)
	tomas.Profile.CopyError = errors.New("the disk is full")
	r.ok(r.Gather())
	tomas.Profile.CopyError = nil
	r.Run(time.Minute)
	assert.Equal(t, player.CopyBroken, tomas.View().Copy)
	assert.Empty(t, tomas.Save)

	r.ok(tomas.Accept(tomas.Offer().Number))
	r.show(chest, 1, tomas)
}

func TestAFolderKeepsTheMakersKeyAndThePoolsAndNoDamagedFileIsReplaced(t *testing.T) {
	r, root := quietRig(t), t.TempDir()
	folders := map[string]*profile.Folder{}
	r.Configure = func(c *player.Config) {
		if folders[c.Name] == nil {
			folder, err := profile.Open(filepath.Join(root, c.Name))
			r.ok(err)
			t.Cleanup(folder.Close)
			folders[c.Name] = folder
		}
		c.Profile = folders[c.Name]
	}
	mira, tomas := r.fourKeys()
	r.restart(tomas)
	r.restart(mira)
	r.show(keys, 4, mira, tomas)
	assert.True(t, mira.View().IsMaker)

	mira.Restart()
	files, err := filepath.Glob(strings.TrimSuffix(folders["Mira"].KeyPlace(r.Secret), "key") + "*")
	r.ok(err)
	require.Len(t, files, 2)
	for _, file := range files {
		r.ok(os.WriteFile(file, []byte("damaged"), 0o600))
	}
	keyFailures, poolFailures := record[player.KeyFailed](mira), record[player.PoolsNotKept](mira)
	r.join(mira)
	assert.False(t, mira.View().IsMaker)
	assert.Len(t, *keyFailures, 1)
	assert.Len(t, *poolFailures, 1)
	for _, file := range files {
		content, err := os.ReadFile(file)
		r.ok(err)
		assert.Equal(t, "damaged", string(content))
	}
}
