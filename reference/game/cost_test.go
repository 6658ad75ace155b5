package game_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/profile"
)

// eachTable runs a benchmark with the built-in table, and with one of the real game's size and half of its flags set.
func eachTable(b *testing.B, run func(b *testing.B, text string, saved profile.Values)) {
	builtin := game.BuiltinTable()
	b.Run("builtin", func(b *testing.B) { run(b, write(builtin.Version(), builtin.Rows()), profile.Values{chest: 1}) })

	var text strings.Builder
	saved := profile.Values{}
	fmt.Fprintln(&text, "version 111")
	for hash := chest; hash < chest+12000; hash++ {
		fmt.Fprintln(&text, hash, "progress on/off")
		if hash%2 == 0 {
			saved[hash] = 1
		}
	}
	b.Run("12000", func(b *testing.B) { run(b, text.String(), saved) })
}

func launch(b *testing.B, text string, saved profile.Values) *game.Game {
	table, err := game.ParseTable(text)
	require.NoError(b, err)
	g, err := game.New(game.Config{Environment: environment("coop_auto=create", always), Profile: &profile.Memory{Saved: saved}, Table: table})
	require.NoError(b, err)
	return g
}

// BenchmarkStart reads the table and the settings, and loads the save.
func BenchmarkStart(b *testing.B) {
	eachTable(b, func(b *testing.B, text string, saved profile.Values) {
		for b.Loop() {
			launch(b, text, saved)
		}
	})
}

// BenchmarkIdleFrame is a sixtieth of a second in a room of two that agree: both games, and the relay.
func BenchmarkIdleFrame(b *testing.B) {
	eachTable(b, func(b *testing.B, text string, saved profile.Values) {
		w := newWorld(b)
		games := []*game.Game{launch(b, text, saved), launch(b, text, saved)}
		for _, g := range games {
			require.NoError(b, g.Attach(w.network, netip.MustParseAddr("10.0.0.1")))
		}
		w.run(time.Minute)
		require.Len(b, games[0].View().Members, 1)
		for b.Loop() {
			w.run(time.Second / 60)
		}
	})
}
