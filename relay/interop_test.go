package relay_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
	"example.com/coopspec/relay/relaytest"
)

// departures are the faults of the Python relay that ours does not have (spec/errata.md), by the row numbers that
// recordings declare. A recording may differ only if it declares the row and first differs in the way the row explains.
var departures = map[string]func(steps []relaytest.Step) bool{
	"D3":  metAFullRoom,            // room-full-asked-again; random-01, -02, -03, -07, -09 and -13
	"D4":  leftARepeatUnanswered,   // connect-sent-again-edges
	"D5":  servedDespiteTheBudgets, // bad-tag-uses-budget
	"D6":  servedDespiteTheBudgets, // limit-fan-out-edges
	"D12": servedDespiteTheBudgets, // egress-999-rooms, egress-relay-total
	"D13": servedDespiteTheBudgets, // limit-network-table
	"D17": ignoredABar,             // kick-dropped-or-twin
	"C1":  cleanedLikeTheGame,      // names-cut-sequences
}

func TestInteropRelayTraces(t *testing.T) {
	root := os.Getenv("COOPSPEC_INTEROP")
	folder := filepath.Join(root, "relay-traces")
	files, err := os.ReadDir(folder)
	if root == "" || errors.Is(err, os.ErrNotExist) {
		t.Skip("COOPSPEC_INTEROP names no folder with relay-traces")
	}
	require.NoError(t, err)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".jsonl" {
			t.Run(file.Name(), func(t *testing.T) { replay(t, filepath.Join(folder, file.Name())) })
		}
	}
}

func replay(t *testing.T, path string) {
	t.Parallel()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	story, err := relaytest.ParseStory(data)
	require.NoError(t, err)

	config := relay.Config{MaxRooms: story.Config.MaxRooms, RoomsPerNetwork: story.Config.RoomsPerNetwork}
	steps, err := story.Replay(relay.New(config, rand.NewChaCha8([32]byte{})))
	for _, row := range story.Differences {
		if explains := departures[row]; errors.Is(err, relaytest.ErrDiffers) && explains != nil && explains(steps) {
			t.Skipf("the same for %d steps, then departs at line %d because of %s", len(steps)-1, last(steps).Line, row)
		}
	}
	require.NoError(t, err)
}

func last(steps []relaytest.Step) relaytest.Step { return steps[len(steps)-1] }

func refusedWith(step relaytest.Step, reason wire.Reason) bool {
	return slices.ContainsFunc(step.Recorded, func(o relaytest.Output) bool { return o.Reason == reason })
}

// The Python relay's refusal has side effects, which may show at any later step.
func metAFullRoom(steps []relaytest.Step) bool {
	return slices.ContainsFunc(steps, func(s relaytest.Step) bool { return refusedWith(s, wire.RoomFull) })
}

func leftARepeatUnanswered(steps []relaytest.Step) bool {
	step := last(steps)
	return len(step.Sent) == 0 && len(step.Recorded) == 1 && step.Recorded[0].Type == wire.TypeJoined.String()
}

func servedDespiteTheBudgets(steps []relaytest.Step) bool {
	step := last(steps)
	return step.From.IsValid() && len(step.Sent) > 0 && (len(step.Recorded) == 0 || refusedWith(step, wire.NetworkLimit))
}

func ignoredABar(steps []relaytest.Step) bool { return refusedWith(last(steps), wire.Removed) }

func cleanedLikeTheGame(steps []relaytest.Step) bool {
	d, _ := wire.Parse(last(steps).Datagram)
	connect, err := wire.ParseConnect(d.Payload)
	return err == nil && strings.ContainsRune(connect.Name, utf8.RuneError)
}
