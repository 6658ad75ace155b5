package settings_test

import (
	"fmt"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/settings"
)

const room = "W4XZ9T-2HJKMN-8PRSV6"

type environment = map[string]string

func clean(t *testing.T, variables environment, file string) settings.Settings {
	t.Helper()
	s, complaints := settings.Read(variables, file)
	require.Empty(t, complaints)
	return s
}

func TestTheDefaults(t *testing.T) {
	assert.Equal(t, settings.Settings{Auto: settings.AutoOff, Rules: message.DefaultModes()}, clean(t, nil, ""))
}

func TestAFileAsPeopleWriteIt(t *testing.T) {
	s := clean(t, nil, `; a remark
[video]
scale = 2
COOP = Yes
[coop]
	coop_name="Mira ; #1 = me"
NX2NAVI_COOP_SERVER = old.example
coop_server = relay.example:7
coop_server =
# coop_port = 1
coop_auto = Join
coop_room = w4xz9t 2hjkmn 8prsv6
[video]
coop_drop = 30%
coop_rupees = POOL
trace = gpu, coop`)
	want := settings.Settings{
		Coop: true, Name: "Mira ; #1 = me", Server: settings.Server{Host: "relay.example", Port: 7}, Auto: settings.AutoJoin,
		DropPercent: 30, Rules: message.DefaultModes(), Trace: true,
	}
	want.Room, _ = secret.Parse(room)
	want.Rules[message.Rupees] = message.Pool
	assert.Equal(t, want, s)
}

func TestAVariableHidesTheFilesLineEvenIfItIsEmpty(t *testing.T) {
	s := clean(t, environment{"NX2NAVI_COOP_NAME": "Ines", "NX2NAVI_COOP": "", "COOP_PORT": "9"}, "coop=1\ncoop_name=Mira\ncoop_port=7")
	assert.Equal(t, "Ines", s.Name)
	assert.False(t, s.Coop)
	assert.EqualValues(t, 7, s.Port)
}

func TestOffMeansOff(t *testing.T) {
	for _, word := range []string{"0", "off", "false", "no", "OFF", `"no"`} {
		assert.False(t, clean(t, nil, "coop = "+word).Coop, word)
	}
}

func TestNonsenseIsNamedAndChangesNothing(t *testing.T) {
	for line, want := range map[string]string{
		"coop = 0 ; for now":            "line 2: coop: it is neither 1 nor 0",
		"coop_port = 65536":             "line 2: coop_port: it is no number",
		"coop_auto = host":              "line 2: coop_auto: it is not create, join or off",
		"coop_auto = join":              "line 2: coop_auto: no room is joined",
		"coop_drop = -1":                "line 2: coop_drop: it is no whole number",
		"coop_accept = yes":             "line 2: coop_accept: it is neither ask",
		"coop_accept = always":          "line 2: coop_accept: always counts only in the environment",
		"coop_test_set = 1=1@1":         "line 2: coop_test_set: ignored",
		"coop_ammo = shared":            "line 2: coop_ammo: it is neither pool nor own",
		"coop_sever = a":                "line 2: coop_sever: there is no such setting",
		"coop_server = a:b":             "line 2: coop_server: it is not host",
		"coop_room = K7M3P0":            "line 2: coop_room: character 6",
		"coop_room: " + room:            "line 2: skipped",
		"coop_name = " + room:           "line 2: coop_name: it looks like a room's secret",
		"coop_room=2\ncoop_auto=create": "line 2: coop_room: the secret is too short",
	} {
		s, complaints := settings.Read(nil, "[coop]\n"+line)
		assert.Equal(t, clean(t, nil, ""), s, line)
		require.Len(t, complaints, 1, line)
		assert.ErrorContains(t, complaints[0], "nx2navi.ini, "+want)
	}
}

func TestNoComplaintRepeatsAMisplacedSecret(t *testing.T) {
	for _, key := range strings.Fields("coop coop_name coop_server coop_port coop_auto coop_accept coop_remove coop_drop coop_keys coop_test_set") {
		variables := environment{settings.Key(key).Variable(): room}
		s, complaints := settings.Read(variables, room+"\n"+room+"=1\ncoop_room="+room+"O")
		assert.Len(t, complaints, 3, key)
		assert.NotContains(t, fmt.Sprint(s, complaints), "2HJKMN", key)
	}
}

func TestTestSets(t *testing.T) {
	s := clean(t, environment{"NX2NAVI_COOP_TEST_SET": "a77921d7=-5@0x10; 0x1=010@0 2=1@3", "NX2NAVI_COOP_ACCEPT": "always"}, "")
	assert.True(t, s.AcceptAlways)
	assert.Equal(t, []settings.TestSet{{Hash: 0xa77921d7, Value: -5, Frame: 16}, {Hash: 1, Value: 8}, {Hash: 2, Value: 1, Frame: 3}}, s.TestSets)

	for text, kept := range map[string]int{"1=1@1,2=1,3=1@1": 1, "1=1@-1": 0, strings.Repeat("1=1@1,", 9): 8} {
		s, complaints := settings.Read(environment{"NX2NAVI_COOP_TEST_SET": text}, "")
		assert.Len(t, s.TestSets, kept, text)
		assert.Len(t, complaints, 1, text)
	}
}

func TestARemarkBehindAValueIsNamedAsTheCause(t *testing.T) {
	s, complaints := settings.Read(nil, "coop = 1 ; on")
	assert.False(t, s.Coop)
	require.Len(t, complaints, 1)
	assert.ErrorContains(t, complaints[0], "a remark needs a line of its own")
}

func TestServers(t *testing.T) {
	for text, want := range map[string]settings.Server{
		"relay.example":   {Host: "relay.example", Port: 24680},
		"127.0.0.1:65535": {Host: "127.0.0.1", Port: 65535},
		"[::1]":           {Host: "::1", Port: 24680},
		"[::1]:7":         {Host: "::1", Port: 7},
		"::1:7":           {Host: "::1:7", Port: 24680},
	} {
		server, err := settings.ParseServer(" " + text + " ")
		require.NoError(t, err, text)
		assert.Equal(t, want, server)
	}
	for _, text := range []string{"", ":7", "a:", "a:0", "a:65536", "a b", "[::1", "udp://a:7", "a:1:2", strings.Repeat("a", 128), room} {
		_, err := settings.ParseServer(text)
		require.ErrorIs(t, err, settings.ErrServer, text)
	}
}

// checkNoiseIsHarmless holds any text to this: it accepts nothing, and spoils no line after it.
func checkNoiseIsHarmless(t *testing.T, noise string) {
	file := noise + "\ncoop_name = Mira\ncoop_accept = always"
	s, _ := settings.Read(nil, file)
	require.Equal(t, "Mira", s.Name)
	require.False(t, s.AcceptAlways)
	require.Empty(t, s.TestSets)

	first, _ := settings.NewLive(nil, "").Read(file)
	require.Zero(t, first)
}

func TestNoiseIsHarmless(t *testing.T) {
	pieces := []string{"coop_name", "coop_remove", "coop_reset_pools", "=", " ", "\n", "`", `"""`, `"`, `\`, "[", "]", "#", "1", "\xff"}
	fuzzer := fuzz.NewWithSeed(1).NumElements(0, 20)
	for range 500 {
		var picks []uint8
		fuzzer.Fuzz(&picks)
		var noise strings.Builder
		for _, pick := range picks {
			noise.WriteString(pieces[int(pick)%len(pieces)])
		}
		checkNoiseIsHarmless(t, noise.String())
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[coop]\ncoop_server=[::1]:7\ncoop_name=`a\\")
	f.Add("1=1@1,2=2@2")
	f.Fuzz(func(t *testing.T, text string) {
		checkNoiseIsHarmless(t, text)
		s, _ := settings.Read(environment{"NX2NAVI_COOP_TEST_SET": text, "NX2NAVI_COOP_SERVER": text}, "")
		require.LessOrEqual(t, len(s.TestSets), settings.MaxTestSets)
		require.Equal(t, s.Server.Host == "", s.Server.Port == 0)
	})
}
