package capture_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture"
	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

func TestEachDisconnectGetsItsCause(t *testing.T) {
	type seen map[string]capture.Cause // by where the capture was taken; none for a place that sees no disconnect
	for name, c := range map[string]struct {
		happen func(*trio)
		seen   seen
	}{
		"he leaves": {
			func(r *trio) { r.tomas.Leave() },
			seen{"relay": capture.CauseLeft, "Tomas": capture.CauseLeft, "Ines": capture.CauseLeft},
		},
		"he is removed": {
			(*trio).removeTomas,
			seen{"relay": capture.CauseRemoved, "Tomas": capture.CauseRemoved, "Mira": capture.CauseRemoved, "Ines": capture.CauseUnknown},
		},
		"his game is killed": {
			func(r *trio) { r.tomas.Kill() },
			seen{"relay": capture.CauseSilent, "Ines": capture.CauseSilent},
		},
		"his game is killed and started again": {
			func(r *trio) { r.restartTomas(r.tomas.Profile) },
			seen{"relay": capture.CauseGameStopped, "Tomas": capture.CauseGameStopped, "Ines": capture.CauseSilent},
		},
		"his connection is down": {
			func(r *trio) { r.cutTomas(true, true, 20*sec) },
			seen{"relay": capture.CauseOutage, "Tomas": capture.CauseOutage, "Ines": capture.CauseSilent},
		},
		"nothing reaches him": {
			func(r *trio) { r.cutTomas(false, true, 9*sec) },
			seen{"relay": capture.CauseDownlink, "Tomas": capture.CauseOutage, "Ines": capture.CauseRejoined},
		},
		"nothing of his arrives": {
			func(r *trio) { r.cutTomas(true, false, 20*sec) },
			seen{"relay": capture.CauseOutage, "Tomas": capture.CauseUplink, "Ines": capture.CauseSilent},
		},
		"his port changes": {
			func(r *trio) { r.tomas.Move() },
			seen{"relay": capture.CauseNewAddress, "Tomas": capture.CauseNewAddress},
		},
		"he takes another name": {
			(*trio).renameTomas,
			seen{"relay": capture.CauseRenamed, "Tomas": capture.CauseRenamed, "Ines": capture.CauseRenamed},
		},
		"the relay restarts": {
			func(r *trio) { r.RestartRelay(2 * sec) },
			seen{"relay": capture.CauseRoomLost, "Tomas": capture.CauseRoomLost, "Mira": capture.CauseRoomLost, "Ines": capture.CauseRoomLost},
		},
		"the relay stops": {
			func(r *trio) { r.StopRelay() },
			seen{"relay": capture.CauseRelaySilent, "Tomas": capture.CauseRelaySilent, "Ines": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				r := newTrio(t, seed, impair.Conditions{Delay: 20 * time.Millisecond})
				r.Run(time.Duration(seed) * 700 * time.Millisecond)
				c.happen(r)
				r.Run(40 * sec)
				for place, want := range c.seen {
					report := read(t, r.Seen[place], secret.Secret{})
					room := onlyRoom(t, report)
					assert.Empty(t, broken(report))
					got := slices.Concat(causes(room, "Tomas"), causes(room, "Olle"))
					if want == "" {
						assert.Empty(t, got, "at %s", place)
						continue
					}
					assert.Equal(t, []capture.Cause{want}, got, "at %s, seed %d", place, seed)
					for _, d := range room.Disconnects {
						assert.NotEmpty(t, d.Evidence)
					}
				}
			}
		})
	}
}

func TestTheSecretShowsABystanderMore(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	r.restartTomas(r.tomas.Profile)
	r.Run(15 * sec)
	r.removeTomas()
	r.Run(5 * sec)
	room := onlyRoom(t, read(t, r.Seen["Ines"], r.Secret))
	assert.Equal(t, []capture.Cause{capture.CauseGameStopped, capture.CauseRemoved}, causes(room, "Tomas"))
}

func TestAnICMPErrorTellsAKilledGameFromALostConnection(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	killed := len(r.Seen["relay"])
	r.tomas.Kill()
	r.Run(20 * sec)
	var packets []capturetest.Packet
	for i, p := range r.Seen["relay"] {
		if packets = append(packets, p); i > killed && p.To == r.tomas.Address() {
			p.Bounced = true
			packets = append(packets, p)
		}
	}
	assert.Equal(t, []capture.Cause{capture.CauseGameStopped}, causes(onlyRoom(t, read(t, packets, secret.Secret{})), "Tomas"))
}

func TestTheStoryIsToldInOrder(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	r.cutTomas(true, false, 10*sec)
	r.Run(3 * sec)
	r.ines.Move()
	r.Run(15 * sec)
	r.removeTomas()
	r.Run(sec)
	r.ines.Leave()
	r.Run(sec)

	var story []string
	for _, e := range onlyRoom(t, read(t, r.Seen["relay"], secret.Secret{})).Events {
		if e.Player != "Ines" || e.Kind != capture.Silent { // she rejoins in the second in which she would be marked
			story = append(story, fmt.Sprint(e.Player, " ", e.Kind))
		}
	}
	assert.Equal(t, []string{
		"Mira created", "Tomas joined", "Ines joined", "Tomas silent", "Tomas heard", "Ines asked", "Ines rejoined", "Ines moved",
		"Mira kicked", "Tomas removed", "Tomas refused", "Ines left",
	}, story)
}

func TestRoundTripsLossAndTraffic(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{Delay: 30 * time.Millisecond})
	require.NoError(t, r.Network.Impair(impair.Conditions{Delay: 30 * time.Millisecond, Loss: 0.1}))
	r.Run(1000 * sec)
	share := func(l capture.Loss) float64 { return float64(l.Missing) / float64(l.Due) }

	atRelay := onlyRoom(t, read(t, r.Seen["relay"], secret.Secret{})).Players[1]
	assert.InDelta(t, 61, atRelay.ToPlayer.Mean, 0.01)
	assert.InDelta(t, 0.1, share(atRelay.Messages), 0.04)
	assert.Zero(t, atRelay.Pings.Missing)
	assert.Zero(t, atRelay.Copies.Missing)

	room := onlyRoom(t, read(t, r.Seen["Tomas"], secret.Secret{}))
	atHome := room.Players[slices.Index(labels(room), "Tomas")]
	assert.InDelta(t, 61, atHome.ToRelay.Mean, 0.01)
	assert.InDelta(t, 0.19, share(atHome.Pings), 0.05)
	assert.Zero(t, atHome.Messages.Missing)
	var sent, received capture.Traffic
	for _, p := range r.Seen["Tomas"] {
		count := &received
		if p.To == capturetest.Relay {
			count = &sent
		}
		count.Datagrams, count.Bytes = count.Datagrams+1, count.Bytes+len(p.Payload)
	}
	assert.Equal(t, sent, atHome.Sent)
	assert.Equal(t, received, atHome.Received)
}

func TestTheSecretShowsKeysFlagsAndPools(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	keys := []string{r.tomas.Key().String()}
	r.restartTomas(r.tomas.Profile) // which moves his share to a new key
	r.Run(15 * sec)
	r.ines.Add(capturetest.Keys, -1)
	r.Run(2 * sec)
	removed := []string{r.tomas.Key().String()}
	r.removeTomas()
	r.Run(5 * sec)
	r.mira.Add(capturetest.Keys, 2)
	r.Run(2 * sec)
	r.mira.Do((*player.Player).ResetPools)
	r.Run(10 * sec)

	report := read(t, r.Seen["relay"], r.Secret)
	room := onlyRoom(t, report)
	assert.Empty(t, broken(report))
	assert.Equal(t, []string{"Mira", "Tomas", "Ines", "Tomas (2)"}, labels(room))
	assert.Equal(t, keys, room.Players[1].Keys)
	assert.Equal(t, "Tomas", room.Players[1].SignedName)
	assert.True(t, room.Players[0].LastDigest.Explained)

	require.Len(t, room.Sealed.Flags, 2)
	assert.Equal(t, []string{"Tomas", "Ines"}, []string{room.Sealed.Flags[0].Player, room.Sealed.Flags[1].Player})
	last := room.Sealed.Charters[len(room.Sealed.Charters)-1]
	assert.Equal(t, removed, last.Removed)
	assert.EqualValues(t, 1, last.PoolsEpoch)
	require.Len(t, room.Sealed.Pools, 1)
	assert.Equal(t, []int64{1, 4, 3, 0, 2}, values(room.Sealed.Pools[0]))
	assert.EqualValues(t, r.mira.Save[capturetest.Keys], room.Sealed.Pools[0].Value)
}

func TestARestartThatForgetsItsKeyIsShownToDuplicate(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	r.restartTomas(nil)
	r.Run(15 * sec)
	require.EqualValues(t, 7, r.mira.Save[capturetest.Keys])
	report := read(t, r.Seen["relay"], r.Secret)
	assert.Equal(t, []string{"pool.restart by Tomas (2)"}, broken(report))
	pool := onlyRoom(t, report).Sealed.Pools[0]
	assert.Equal(t, []int64{1, 4, 7}, values(pool))
	assert.EqualValues(t, 3, pool.Steps[2].Twice)
}

func TestEveryFormatTellsTheSameAmongOtherTraffic(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	r.tomas.Leave()
	r.Run(sec)
	dns := netip.MustParseAddrPort("192.0.2.53:53")
	var mixed []capturetest.Packet
	for _, p := range r.Seen["relay"] {
		mixed = append(mixed, p, capturetest.Packet{At: p.At, From: p.From, To: dns, Payload: []byte("NC, by chance, and long enough for a header")})
	}
	for name, format := range capturetest.Formats() {
		report, err := readFile(t, format.File(mixed), r.Secret)
		require.NoError(t, err, name)
		room := onlyRoom(t, report)
		assert.Len(t, r.Seen["relay"], report.Datagrams, name)
		assert.Equal(t, format.Address(capturetest.Relay), room.Relay, name)
		assert.Equal(t, []capture.Cause{capture.CauseLeft}, causes(room, "Tomas"), name)
		assert.EqualValues(t, 4, room.Sealed.Pools[0].Value, name)
		assert.Empty(t, broken(report), name)
	}
}

func TestPacketsThatOffloadJoinedAreSplit(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	var joined []capturetest.Packet
	for _, p := range r.Seen["Tomas"] {
		if n := len(joined) - 1; n >= 0 && joined[n].At == p.At && joined[n].From == p.From && len(joined[n].Payload) == len(p.Payload) {
			joined[n].Payload = slices.Concat(joined[n].Payload, p.Payload)
		} else {
			joined = append(joined, p)
		}
	}
	require.Less(t, len(joined), len(r.Seen["Tomas"]))
	report := read(t, joined, r.Secret)
	assert.Len(t, r.Seen["Tomas"], report.Datagrams)
	assert.Empty(t, broken(report))
}

func TestALateStartStillKnowsThePlayersThroughARestart(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	clear(r.Seen)
	r.Run(10 * sec)
	r.RestartRelay(2 * sec)
	r.Run(30 * sec)
	for _, place := range []string{"relay", "Ines"} {
		room := onlyRoom(t, read(t, r.Seen[place], secret.Secret{}))
		assert.Len(t, room.IDs, 2)
		assert.ElementsMatch(t, []string{"Mira", "Tomas", "Ines"}, labels(room))
		assert.Equal(t, []capture.Cause{capture.CauseRoomLost}, causes(room, "Tomas"))
	}
}

func TestOnlyTheRoomOfTheSecretIsOpened(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	r.Secret = capturetest.NewScene(2).Secret
	r.Start("Noor", true, profile.Values{}, nil)
	r.Run(3 * sec)
	report := read(t, r.Seen["relay"], r.Secret)
	require.Len(t, report.Rooms, 2)
	assert.Nil(t, report.Rooms[0].Sealed)
	assert.Equal(t, "Noor", report.Rooms[1].Players[0].SignedName)
}

func TestAGameThatDoesNotGetInIsToldWhy(t *testing.T) {
	for want, prepare := range map[string]func(*capturetest.Scene, *capturetest.Game){
		"error 1, no such room": func(*capturetest.Scene, *capturetest.Game) {},
		"gets no answer":        func(s *capturetest.Scene, _ *capturetest.Game) { s.StopRelay() },
		"never replies":         func(_ *capturetest.Scene, g *capturetest.Game) { g.Deaf = true },
	} {
		s := capturetest.NewScene(1)
		prepare(s, s.Start("Noor", false, profile.Values{}, nil))
		s.Run(15 * sec)
		report := read(t, s.Seen["relay"], s.Secret)
		require.Len(t, report.Outsiders, 1)
		assert.Equal(t, "Noor", report.Outsiders[0].Name)
		assert.Contains(t, report.Outsiders[0].Text, want)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	file := capturetest.Ethernet.File(r.Seen["relay"])

	report, err := readFile(t, file[:len(file)-1], r.Secret)
	require.NoError(t, err)
	assert.True(t, report.CutOff)
	assert.Contains(t, report.Notes[0], fmt.Sprint("cut off after frame ", len(r.Seen["relay"])-1))

	report, err = readFile(t, file, capturetest.NewScene(2).Secret)
	require.ErrorIs(t, err, capture.ErrWrongSecret)
	assert.Len(t, onlyRoom(t, report).Players, 3)
	assert.Empty(t, broken(report))

	other := []capturetest.Packet{{From: capturetest.Relay, To: capturetest.Relay, Payload: []byte("hello")}}
	_, err = readFile(t, capturetest.Ethernet.File(other), r.Secret)
	require.ErrorIs(t, err, capture.ErrNoTraffic)

	report, err = readFile(t, capturetest.Format{Link: layers.LinkTypeIEEE80211Radio}.File(other), r.Secret)
	require.ErrorIs(t, err, capture.ErrNoTraffic)
	assert.Contains(t, report.Notes[0], "link type 127")

	report, err = readFile(t, capturetest.Format{Link: layers.LinkTypeEthernet, Snap: 200}.File(r.Seen["relay"]), r.Secret)
	require.NoError(t, err)
	assert.Contains(t, report.Notes[0], "captured only in part")
	assert.Empty(t, broken(report))
}

func TestWhatIsBeyondALimitIsCountedAndSaid(t *testing.T) {
	var packets []capturetest.Packet
	for id := range wire.RoomID(4100) {
		ping := wire.Datagram{Header: wire.Header{Version: wire.ProtocolVersion, Type: wire.TypePing, Room: id + 1, Source: 1}, Payload: make([]byte, 4)}
		packets = append(packets, capturetest.Packet{From: netip.MustParseAddrPort("10.0.0.1:50000"), To: capturetest.Relay, Payload: ping.Append(nil)})
	}
	report := read(t, packets, secret.Secret{})
	assert.Len(t, report.Rooms, 4096)
	require.Len(t, report.Notes, 1)
	assert.Contains(t, report.Notes[0], "4 datagrams concern more rooms")
}
