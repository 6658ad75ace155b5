package socket

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPausesComeOnlyWhereTheyGatherSomething(t *testing.T) {
	const pause, reads = 500 * time.Microsecond, 10_000
	for name, traffic := range map[string]struct {
		count       int
		every       time.Duration
		least, most int
	}{
		"a few rooms":                       {1, time.Millisecond, 0, 0},
		"rare bursts":                       {20, time.Second, 0, 0},
		"a busy relay":                      {5, pause, reads * 9 / 10, reads},
		"a peer that waits for each answer": {1, 30 * time.Microsecond, 0, reads / 100},
	} {
		var m meter
		now, pauses := time.Now(), 0
		for range reads {
			now = now.Add(traffic.every)
			if m.add(traffic.count, func() time.Time { return now }); m.worthPausing(pause) {
				pauses++
			}
		}
		assert.GreaterOrEqual(t, pauses, traffic.least, name)
		assert.LessOrEqual(t, pauses, traffic.most, name)
	}
}
