package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
)

const always = "coop_accept=always"

func TestTwoGamesMergeTheirSavesAndCopyThemFirst(t *testing.T) {
	w := newWorld(t)
	mira := w.maker(profile.Values{chest: 1, hearts: 3, diary: 7}, always)
	tomas := w.joiner(profile.Values{boss: 1, hearts: 5}, always)
	tomas.logs(`room accepted \(coop_accept = always\); the save is copied first`)
	tomas.logs(`the save as it was before this room is in coop-backup/first-1 .*`)
	tomas.logs(`took 1 values from the room \(progress 1\)`)
	mira.gets(hearts, 5)
	w.run(game.SaveDelay)

	assert.Equal(t, profile.Values{chest: 1, boss: 1, hearts: 5, diary: 7}, mira.Saved)
	assert.Equal(t, profile.Values{chest: 1, boss: 1, hearts: 5}, tomas.Saved)
	assert.Equal(t, []profile.Copy{{Kind: profile.FirstCopy, Values: profile.Values{boss: 1, hearts: 5}}}, tomas.Copies)

	require.NoError(t, tomas.Set(hearts, 6))
	require.NoError(t, tomas.Exit())
	assert.EqualValues(t, 6, tomas.Saved[hearts])
	w.until(game.Goodbye, tomas.Exited)
	tomas.logs(`left room \(co-op turned off\)`)
	left := w.network.Now()
	mira.logs(`Tomas \(member 2\) left the room`)
	assert.Less(t, w.network.Now().Sub(left), game.Goodbye)
}

func TestTheFileAcceptsRemovesAndResets(t *testing.T) {
	w := newWorld(t)
	mira := w.maker(profile.Values{chest: 1}, "trace=coop")
	alone := mira.offered()
	tomas := w.joiner(profile.Values{boss: 1}, "trace=coop")
	key := mira.logs(`the room changed .*; in the room: Tomas \(member 2, key (\S+)\); rules: .*`)[0]
	together := mira.offered()

	mira.INI, tomas.INI = "coop_accept = "+alone, "coop_accept = always\ncoop_reset_pools = 1\ncoop_remove = 1"
	w.run(10 * time.Second)
	assert.Zero(t, mira.Value(boss), "an old number accepts nothing")
	assert.Zero(t, tomas.Value(chest))
	assert.Subset(t, tomas.lines(), []string{"always-in-file", "not-reset", "remove-number"})

	mira.INI = "coop_accept = " + together
	w.until(time.Second, func() bool { return mira.View().Offer.State == progress.OfferAccepted })
	mira.logs(`room accepted \(coop_accept names its number\); the save is copied first`)
	mira.logs(`applied progress 10000002 = 1`)
	require.NoError(t, tomas.Accept(tomas.View().Offer.Number))
	tomas.logs(`room accepted \(in the menu\); .*`)

	mira.INI = "coop_remove = 1111-2222-3333-4444"
	mira.logs(`key 1111-2222-3333-4444 was not removed: .*`)
	mira.INI = "coop_reset_pools = now\ncoop_remove = " + key
	mira.logs(`member 2 removed: .*`)
	mira.logs(`the pools are reset: .*`)
	mira.logs(`removing Tomas \(member 2\) from the room`)
	tomas.logs(`left room \(the room's maker removed this player\)`)
	assert.Equal(t, 1, strings.Count(mira.log.String(), "the pools are reset"))
}

func TestOrdersFromBeforeTheFirstRoomNeverActButThoseAfterItsLineDo(t *testing.T) {
	mira := newWorld(t).start(game.Config{Profile: &profile.Memory{INI: "coop_reset_pools = old"}}, "coop_auto=create")
	mira.INI = "coop_reset_pools = early"
	mira.logs(`room 2RT… created .*`)
	assert.NotContains(t, mira.lines(), "reset")
	mira.INI = "coop_reset_pools = new"
	mira.logs(`the pools are reset: .*`)
}

func TestNothingIsAppliedUnlessASaveIsPlayed(t *testing.T) {
	for name, hands := range map[string]struct{ stop, goOn func(*game.Game) }{
		"paused":  {(*game.Game).Pause, (*game.Game).Resume},
		"title":   {(*game.Game).Title, func(g *game.Game) { require.NoError(t, g.Load()) }},
		"loading": {(*game.Game).BeginLoad, func(g *game.Game) { require.NoError(t, g.Load()) }},
	} {
		w := newWorld(t)
		mira, tomas := w.maker(profile.Values{}, always), w.joiner(profile.Values{}, always, "trace=coop")
		w.run(3 * time.Second)
		require.NoError(t, tomas.Set(hearts, 2))
		hands.stop(tomas.Game)
		require.NoError(t, mira.Set(chest, 1))
		w.run(time.Minute)
		assert.Zero(t, tomas.Value(chest), name)

		hands.goOn(tomas.Game)
		tomas.gets(chest, 1)
		assert.EqualValues(t, 2, tomas.Value(hearts), name)
	}
}

func TestAnotherSaveIsANewOfferAndANewCopy(t *testing.T) {
	w := newWorld(t)
	w.maker(profile.Values{chest: 1}, always)
	tomas := w.joiner(profile.Values{})
	tomas.INI = "coop_accept = " + tomas.offered()
	tomas.gets(chest, 1)

	require.NoError(t, tomas.LoadOther(profile.Values{hearts: 9}))
	tomas.logs(`another save was loaded; .*`)
	tomas.logs(`another save is played in the room: .*`)
	number := tomas.offered()
	w.run(10 * time.Second)
	assert.Equal(t, profile.Values{hearts: 9}, tomas.Values())

	tomas.INI = "coop_accept = " + number
	tomas.logs(`room accepted .*; the save is copied first`)
	tomas.logs(`the save as it was before this room was accepted again is in .*`)
	tomas.gets(chest, 1)
	assert.Equal(t, profile.Copy{Kind: profile.LaterCopy, Values: profile.Values{hearts: 9}}, tomas.Copies[1])
}

func TestAGameThatNeverSavedTakesNothingAndReplacesNoSave(t *testing.T) {
	w := newWorld(t)
	w.maker(profile.Values{chest: 1}, always)
	fresh := w.joiner(nil, always)
	again := w.start(game.Config{Profile: &profile.Memory{Saved: profile.Values{boss: 1}}, AtTitle: true}, always, "coop_auto=join")
	require.NoError(t, again.LoadUnsaved(nil))
	for _, g := range []*started{fresh, again} {
		before := g.Saved
		require.NoError(t, g.Set(hearts, 2))
		g.logs(`the game has not saved yet, .*`)
		w.run(time.Minute)
		assert.Zero(t, g.Value(chest))
		assert.Equal(t, before, g.Saved)

		require.NoError(t, g.SaveNow())
		g.gets(chest, 1)
		assert.Equal(t, profile.Values{hearts: 2}, g.Copies[0].Values)
	}
}

func TestNothingIsAppliedWithoutACopy(t *testing.T) {
	w := newWorld(t)
	w.maker(profile.Values{chest: 1}, always)
	tomas := w.joiner(profile.Values{}, always)
	tomas.CopyError = errors.New("the disk is full")
	tomas.logs(`the save could not be copied; .*the disk is full.*`)
	w.run(time.Minute)
	assert.Empty(t, tomas.Values())
}

func TestAGameThatHasNoTableYetOrAnotherVersionBlocksTheOffer(t *testing.T) {
	w := newWorld(t)
	mira := w.maker(profile.Values{})
	other := w.start(game.Config{Version: 110}, "coop_auto=join", "coop_name=Dag", "coop_test_set=10000001=1@0")
	other.logs(`progress sync knows game 1\.1\.1 only; this is 110`)
	other.logs(`joined room .*`)
	ines := w.start(game.Config{AtTitle: true}, "coop_auto=join", "coop_name=Ines")
	mira.logs(`.*; in the room: Dag \(member 2, not identified\), Ines \(member 3, not identified\); .*`)
	mira.logs(`2 member\(s\) in the room are not identified .*`)
	require.ErrorIs(t, other.Reset(), game.ErrNoSync)
	require.ErrorIs(t, ines.Set(chest, 1), player.ErrNoSave)
	require.ErrorIs(t, ines.SaveNow(), player.ErrNoSave)

	other.Leave()
	other.logs(`left room \(leave requested\)`)
	require.NoError(t, ines.Load())
	mira.offered()
}

func TestTestSetsCountFramesOfPlayFromEachLoad(t *testing.T) {
	w := newWorld(t)
	w.run(time.Hour)
	g := w.start(game.Config{}, "coop_test_set=10000001=5@60,07f10aaf=-3@120,99=1@120,20000002=5000@180")
	at := func(pattern string) time.Duration {
		g.logs(pattern)
		return w.network.Now().Sub(0) - time.Hour
	}
	const frame = float64(time.Second / 60)
	assert.InDelta(t, time.Second, at(`test: set Bool 10000001 = 5 at frame 60`), frame)
	g.Pause()
	w.run(10 * time.Second)
	g.Resume()
	assert.InDelta(t, 12*time.Second, at(`test: set Int 07f10aaf = -3 at frame 120`), frame)
	g.logs(`test: no Bool or Int flag 00000099`)
	require.NoError(t, g.Load())
	assert.InDelta(t, 15*time.Second, at(`test: set Int 20000002 = 5000 at frame 180`), frame)

	w.run(game.SaveDelay)
	assert.Equal(t, profile.Values{chest: 1, diary: -3, hearts: 5000}, g.Saved)
	assert.Equal(t, 1, strings.Count(g.log.String(), "set Bool"))
	assert.Equal(t, node.Never, g.Due(), "a game with nothing to do sleeps")
	require.ErrorIs(t, g.Set(0x99, 1), progress.ErrUndeclared)
}

func TestAFrameAppliesSixteenValues(t *testing.T) {
	w := newWorld(t)
	all := profile.Values{}
	for i := range message.Hash(200) {
		all[chest+i] = 1
	}
	w.maker(all, always)
	tomas := w.joiner(profile.Values{}, always)
	tomas.Pause()
	w.run(10 * time.Second)
	tomas.Resume()
	w.until(time.Millisecond, func() bool { return len(tomas.Values()) > 0 })
	for want := 16; want < 200; want += 16 {
		require.Len(t, tomas.Values(), want)
		w.run(time.Second / 60)
	}
	assert.Equal(t, all, tomas.Values())
	tomas.logs(`took 16 values from the room \(progress 16\)`)
	tomas.logs(`took 184 values from the room \(progress 184\)`)
}

// noNetwork fails a test that attaches to it.
type noNetwork struct{ node.Network }

func (noNetwork) Attach(netip.AddrPort, node.Node) (node.Port, error) {
	return nil, errors.New("a socket was opened")
}

func TestWithoutCoopNothingTouchesTheNetwork(t *testing.T) {
	for _, c := range []struct {
		coop   string
		random io.Reader
		want   error
		lines  []string
	}{
		{"coop=0", nil, game.ErrOff, []string{"ours", "ours"}},
		{"coop=off", nil, game.ErrOff, []string{"ours", "ours"}},
		{"coop=1", iotest.ErrReader(io.ErrClosedPipe), player.ErrNoRandom, []string{"ours", "never-in"}},
		{"coop=1", bytes.NewReader(bytes.Repeat([]byte{1}, 40)), player.ErrNoRandom, []string{"ours", "never-in"}},
	} {
		var log strings.Builder
		saves := profile.NewMemory()
		g, err := game.New(game.Config{
			Environment: environment(c.coop, "coop_auto=create", "coop_test_set=10000002=1@0"), Profile: saves, Log: &log, Random: c.random,
			Find: func(settings.Server) node.Lookup { panic("a name was looked up") },
		})
		require.NoError(t, err)
		require.NoError(t, g.Attach(noNetwork{}, netip.Addr{}))
		for _, err := range []error{g.Create(secret.Secret{}), g.Rename("Mira"), g.Accept(1), g.Remove(1), g.SetRules(message.Modes{})} {
			require.ErrorIs(t, err, c.want)
		}
		require.NoError(t, g.Set(chest, 1))
		g.Wake(0, nil) // sending would panic
		require.NoError(t, g.Exit())
		assert.True(t, g.Exited())
		assert.Equal(t, profile.Values{chest: 1}, saves.Saved)
		assert.Equal(t, c.lines, game.LineNames(t, log.String()))
	}
}

func TestARelayThatCannotBeFoundIsNotNamed(t *testing.T) {
	w := newWorld(t)
	w.start(game.Config{}, "coop_auto=create", "coop_server=").logs(`no server configured .*`)
	w.start(game.Config{}, "coop_auto=create", "coop_server=relay.example:0").logs(`the coop_server setting is not .*`)

	known := false
	g := w.start(game.Config{Find: func(server settings.Server) node.Lookup {
		if known && server == (settings.Server{Host: "relay.example", Port: 7}) {
			return node.At(relayAddress)()
		}
		return func() (netip.AddrPort, error) { return netip.AddrPort{}, fmt.Errorf("no %v", server) }
	}}, "coop_auto=create", "coop_server=relay.example:7")
	w.run(20 * time.Second)
	assert.Equal(t, 1, strings.Count(g.log.String(), "cannot resolve"))
	known = true
	g.logs(`room 2RT… created .*`)
}

func TestTheMenusCommands(t *testing.T) {
	w := newWorld(t)
	room, _ := secret.Parse(roomSecret)
	mira, tomas := w.start(game.Config{}, always), w.start(game.Config{}, always)
	require.NoError(t, tomas.Join(room))
	tomas.logs(`no room: no such room`)
	require.NoError(t, mira.Create(room))
	mira.logs(`room 2RT… created .*`)
	require.NoError(t, tomas.Join(room))
	mira.logs(`Player-[0-9a-f]{4} \(member 2\) joined the room`)

	require.Error(t, tomas.Rename(roomSecret))
	require.NoError(t, tomas.Rename("To\nmas"))
	tomas.logs(`joining the room again as To\?mas`)
	tomas.logs(`rejoined room 2RT… as member 2`)
	mira.logs(`member 2 is now To\?mas`)
	mira.logs(`member 2 \(To\?mas, key \S+\) presents a key you accepted under the name Player-.*`)

	rules := message.DefaultModes()
	rules[message.Progress] = message.Own
	require.NoError(t, mira.SetRules(rules))
	mira.logs(`the settings ask for progress own, .*keys pool.*; a room made with them uses progress own, .*keys own.*`)
	tomas.logs(`the room's rules: progress own, .*`)

	key := tomas.View().Key
	tomas.Leave()
	mira.logs(`To\?mas \(member 2\) left the room`)
	require.NoError(t, mira.Remove(key))
	mira.logs(`key ` + key.String() + ` removed: .*`)
}

func TestAPersistentRoomOutlastsTheRelay(t *testing.T) {
	w := newWorld(t)
	mira, tomas := w.maker(profile.Values{}, always), w.joiner(profile.Values{}, always)
	w.run(3 * time.Second)
	w.relay.Close()
	require.NoError(t, tomas.Set(boss, 1))
	w.startRelay()
	for _, line := range []string{`relay lost; rejoining`, `room 2RT… is gone from the relay`, `creating room 2RT… again`} {
		mira.logs(line)
	}
	w.until(20*time.Second, func() bool { return mira.Value(boss) == 1 })
	w.start(game.Config{}, "coop_auto=create").logs(`room 2RT… is open already; joining it`)
}

func TestAPoolIsHeldToTheSavesCapacityAndTheMakerSeesWhoSpends(t *testing.T) {
	const rupees, wallet message.Hash = 0xa77921d7, 0x20000010
	w := newWorld(t)
	mira := w.maker(profile.Values{rupees: 80, wallet: 99}, always, "coop_rupees=pool", "trace=coop")
	mira.logs(`pool rupees a77921d7 joined at 80, the pool holds 80`)
	tomas := w.joiner(profile.Values{wallet: 99}, always)
	tomas.gets(rupees, 80)
	require.NoError(t, mira.Set(rupees, 99))
	require.NoError(t, tomas.Set(rupees, 99))
	w.run(5 * time.Second)
	assert.EqualValues(t, 99, tomas.Value(rupees))

	require.NoError(t, mira.Set(wallet, 200))
	mira.gets(rupees, 118)
	tomas.gets(rupees, 118)
	require.NoError(t, tomas.Set(rupees, 0))
	mira.logs(`key \S+ \(member 2, Tomas\) took 0 keys, 99 rupees and 0 ammunition .*`)
	w.run(time.Minute)
	assert.Equal(t, 1, strings.Count(mira.log.String(), "beyond what it brought"))
}

func TestDroppedDatagramsAreCounted(t *testing.T) {
	w := newWorld(t)
	w.maker(profile.Values{}, "coop_drop=20").logs(`stats: .*, dropped by the test [1-9]\d*, outbox full 0`)

	deaf := w.start(game.Config{}, "coop_auto=join", "coop_drop=100")
	w.run(time.Minute)
	assert.Equal(t, session.Connecting, deaf.View().State)
	deaf.Leave()
	deaf.logs(`stopped trying to get into a room`)
}

// flaky is a profile whose disk can fail.
type flaky struct {
	*profile.Memory
	err error
}

func (f *flaky) Settings() (string, error) { return f.INI, f.err }

func (f *flaky) Save(values profile.Values) error {
	if f.err != nil {
		return f.err
	}
	return f.Memory.Save(values)
}

func TestAFailedSaveIsToldAndTriedAgain(t *testing.T) {
	w := newWorld(t)
	disk := &flaky{Memory: profile.NewMemory()}
	g := w.start(game.Config{Profile: disk}, "coop_auto=create")
	disk.err = errors.New("the disk is gone")
	require.NoError(t, g.Set(chest, 1))
	g.logs(`settings: the disk is gone; .*`)
	g.logs(`save: the disk is gone`)
	require.ErrorIs(t, g.Load(), disk.err, "a load would lose the change")

	disk.err = nil
	w.until(5*time.Second, func() bool { return disk.Saved[chest] == 1 })
}
