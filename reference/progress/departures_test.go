package progress

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fault is something that the C engine does and this one does not, by its fact sheet and row. A replay can put it in.
type fault string

const (
	keepsForeignRemovals fault = "sync.md 5"
	forgetsLostRoom      fault = "pools.md 2"
	keepsRemovedGains    fault = "pools.md 4"
	joinsUnacceptedPool  fault = "pools.md 5"
	forgetsRecords       fault = "pools.md 8"
)

// compareWithC lets a recording differ only if it matches to its end once some of the faults are put in. A listed one
// must need exactly its faults. One that is not listed, as in another folder of recordings, has its faults logged.
func compareWithC(t *testing.T, listed, possible []fault, replay func([]fault) (difference string)) {
	difference := replay(nil)
	if difference == "" {
		assert.Empty(t, listed, "the recording is listed, but no longer differs")
		return
	}
	needed := possible
	require.Empty(t, replay(needed), "no departure explains the difference %s", difference)
	for _, f := range possible {
		if fewer := slices.DeleteFunc(slices.Clone(needed), func(other fault) bool { return other == f }); replay(fewer) == "" {
			needed = fewer
		}
	}
	if listed != nil {
		assert.Equal(t, listed, needed)
	} else {
		t.Logf("not listed, and differs only by %q: %s", needed, difference)
	}
}

// withFaults reports counters as the C engine does.
func withFaults(e *Engine, faults []fault, report func()) {
	if e.room != nil && e.room.accepted.signer != 0 && slices.Contains(faults, joinsUnacceptedPool) {
		accepted := e.room.accepted.modes
		e.room.accepted.modes = e.room.book.Modes
		defer func() { e.room.accepted.modes = accepted }()
	}
	for _, c := range e.counters {
		if !c.Joined() && slices.Contains(faults, keepsRemovedGains) {
			c.Unload()
		}
	}
	report()
}

// differ compares as JSON, in which a missing list is an empty one.
func differ[Result any](t *testing.T, recorded, got Result) string {
	want, err := json.Marshal(recorded)
	require.NoError(t, err)
	have, err := json.Marshal(got)
	require.NoError(t, err)
	if string(want) == string(have) {
		return ""
	}
	return fmt.Sprintf("recorded %s\n     got %s", want, have)
}
