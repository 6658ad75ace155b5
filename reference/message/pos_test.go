package message_test

import (
	"math"
	"strings"
	"testing"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

func validPoses() *fuzz.Fuzzer {
	return fuzz.NewWithSeed(1).NumElements(1, message.MaxSlots).Funcs(
		func(name *string, c fuzz.Continue) {
			b := make([]byte, c.Intn(message.MaxPoseName+1))
			for i := range b {
				b[i] = byte(0x20 + c.Intn(0x5f))
			}
			*name = string(b)
		},
		func(f *float32, c fuzz.Continue) {
			const infinity = 0x7f800000 // every smaller bit pattern is finite
			*f = math.Float32frombits(uint32(c.Intn(infinity)) | uint32(c.Intn(2))<<31)
		},
	)
}

func TestAValidPoseParsesWholeAndOnlyWhole(t *testing.T) {
	fuzzer := validPoses()
	for range 200 {
		var pose message.Pose
		fuzzer.Fuzz(&pose)
		body := pose.Append(nil)

		parsed, err := message.ParsePose(body)
		require.NoError(t, err)
		require.Equal(t, pose, parsed)
		for size := range body {
			_, err = message.ParsePose(body[:size])
			require.ErrorIs(t, err, wire.ErrTooShort, "%d of %d bytes", size, len(body))
		}
		_, err = message.ParsePose(append(body, 0))
		require.ErrorIs(t, err, wire.ErrTooLong)
	}
}

func TestParsePoseNamesTheFault(t *testing.T) {
	nan, infinity, long := float32(math.NaN()), float32(math.Inf(1)), strings.Repeat("a", message.MaxPoseName+1)
	for name, c := range map[string]struct {
		pose  message.Pose
		fault wire.Fault
	}{
		"long area":             {message.Pose{Area: long}, wire.ErrNameTooLong},
		"long animation":        {message.Pose{Slots: []message.Slot{{Animation: long}}}, wire.ErrNameTooLong},
		"unprintable area":      {message.Pose{Area: "a\x1f"}, message.ErrUnprintable},
		"unprintable last slot": {message.Pose{Slots: []message.Slot{3: {Animation: "\x7f"}}}, message.ErrUnprintable},
		"x":                     {message.Pose{X: nan}, message.ErrNotFinite},
		"y":                     {message.Pose{Y: infinity}, message.ErrNotFinite},
		"z":                     {message.Pose{Z: -infinity}, message.ErrNotFinite},
		"yaw":                   {message.Pose{Yaw: nan}, message.ErrNotFinite},
		"frame":                 {message.Pose{Slots: []message.Slot{{Frame: nan}}}, message.ErrNotFinite},
		"five slots":            {message.Pose{Slots: make([]message.Slot, 5)}, wire.ErrTooMany},
		"the first of two":      {message.Pose{Area: "\n", X: nan}, message.ErrUnprintable},
	} {
		t.Run(name, func(t *testing.T) {
			pose, err := message.ParsePose(c.pose.Append(nil))
			require.ErrorIs(t, err, c.fault)
			require.Zero(t, pose)
		})
	}
}

func FuzzParsePose(f *testing.F) {
	fuzzer := validPoses()
	for range 5 {
		var pose message.Pose
		fuzzer.Fuzz(&pose)
		f.Add(pose.Append(nil))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		pose, err := message.ParsePose(body)
		if err != nil {
			require.ErrorAs(t, err, new(wire.Fault))
			return
		}
		require.Equal(t, body, pose.Append(nil))
	})
}
