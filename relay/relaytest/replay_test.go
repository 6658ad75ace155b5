package relaytest_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/relay"
	"example.com/coopspec/relay/relaytest"
)

const story = `{"format":1,"config":{"max_rooms":1,"rooms_per_network":1}}
{"t":0,"repeat":2,"from":{"first":"127.7.0.1:70","step":256},"in":{"type":"CONNECT","seq":1,"intent":1,"loc":7,"nonce":{"first":18446744073709551614,"step":1}},"runs":[{"n":2,"out":[{"type":"CHALLENGE","to":{"first":"127.7.0.1:70","step":256},"loc":7,"nonce":{"first":18446744073709551614,"step":1},"cookie":{"first":"$cookie1","step":1}}]}]}
{"t":1,"from":"127.7.1.1:70","in":{"type":"CONNECT","seq":1,"intent":1,"loc":7,"session":5,"nonce":6,"name":"Mira","cookie":"$cookie2"},"out":[{"type":"JOINED","to":"127.7.1.1:70","loc":7,"room":"$room1","dst":1,"member":1,"nonce":6,"token":"$token1","roster":[[1,2,5,"Mira"]]}]}
{"t":300,"tick":true,"out":[{"type":"ROSTER","to":["127.7.1.1:70"],"loc":7,"room":"$room1","dst":[1],"roster":[[1,2,5,"Mira"]]}]}
{"t":301,"from":"127.7.1.1:70","in":{"type":"PING","seq":2,"loc":7,"room":"$room1","src":1,"payload":"01020304","tag":"bad"},"out":[]}
`

func replay(text string) error {
	s, err := relaytest.ParseStory([]byte(text))
	if err == nil {
		_, err = s.Replay(relay.New(relay.Config{MaxRooms: 1, RoomsPerNetwork: 1}, rand.NewChaCha8([32]byte{})))
	}
	return err
}

func TestAReplayNoticesEachKindOfDifference(t *testing.T) {
	require.NoError(t, replay(story))
	for what, change := range map[string][2]string{
		"a datagram too many":  {`,"tag":"bad"`, ``},
		"a datagram too few":   {`"t":300`, `"t":200`},
		"another receiver":     {`"to":["127.7.1.1:70"]`, `"to":["127.7.1.1:71"]`},
		"another payload":      {`"member":1`, `"member":2`},
		"another tag":          {`"loc":7,"room":"$room1","dst":[1]`, `"loc":8,"room":"$room1","dst":[1]`},
		"a room id given anew": {`"room":"$room1","dst":[1]`, `"room":"$room2","dst":[1]`},
	} {
		require.ErrorIs(t, replay(strings.Replace(story, change[0], change[1], 1)), relaytest.ErrDiffers, what)
	}
}

func TestABrokenFileIsNoDifference(t *testing.T) {
	for _, broken := range []string{"", strings.Replace(story, `"$cookie2"`, `"$cookie9"`, 1), strings.Replace(story, `"n":2`, `"n":1`, 1), story + "{"} {
		err := replay(broken)
		require.Error(t, err)
		require.NotErrorIs(t, err, relaytest.ErrDiffers)
	}
}
