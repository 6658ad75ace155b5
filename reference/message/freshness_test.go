package message_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

func TestFreshness(t *testing.T) {
	var (
		freshness message.Freshness
		now       node.Time
	)
	for _, step := range []struct {
		wait    time.Duration
		session wire.Session
		counter message.PoseCounter
		fate    message.PoseFate
		why     string
	}{
		{0, 0, 0, message.PoseTakenAnew, "the first, though all its values are zero"},
		{0, 0, 0, message.PoseDropped, "a repeat"},
		{time.Second, 0, 9, message.PoseTaken, "a higher counter"},
		{0, 0, 3, message.PoseDropped, "a lower counter"},
		{0, 0, 4, message.PoseDropped, "a dropped counter is not remembered"},
		{message.PoseMemory - 1, 0, 9, message.PoseDropped, "the wait counts from the last pose taken"},
		{1, 0, 9, message.PoseTakenAnew, "and no dropped pose prolongs it"},
		{0, 7, 0xffffffff, message.PoseTakenAnew, "another session"},
		{0, 7, 0, message.PoseDropped, "the counter does not wrap"},
		{0, 0, 1, message.PoseTakenAnew, "only the last session is remembered"},
	} {
		now = now.Add(step.wait)
		require.Equal(t, step.fate, freshness.Judge(now, step.session, step.counter), step.why)
	}
}
