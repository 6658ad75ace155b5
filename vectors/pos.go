package vectors

import (
	"fmt"
	"math"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

type posFile struct {
	Poses     []parsed[poseFields] `json:"poses"`
	Freshness []story              `json:"freshness"`
}

func pos() posFile { return posFile{Poses: poses(), Freshness: stories()} }

// floatBits is written as its bit pattern, since JSON readers disagree on negative zero and on rounding.
type floatBits float32

func (f floatBits) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%08x", math.Float32bits(float32(f))), nil
}

type poseFields struct {
	Counter message.PoseCounter `json:"counter"`
	Clock   message.Millis      `json:"clock_ms"`
	Flags   message.PoseFlags   `json:"flags"`
	Area    hexBytes            `json:"area"`
	X       floatBits           `json:"x"`
	Y       floatBits           `json:"y"`
	Z       floatBits           `json:"z"`
	Yaw     floatBits           `json:"yaw"`
	Slots   []slotFields        `json:"slots"`
}

type slotFields struct {
	Animation hexBytes  `json:"animation"`
	Frame     floatBits `json:"frame"`
}

func posed(what about, p message.Pose) parsed[poseFields] {
	slots := make([]slotFields, len(p.Slots))
	for i, s := range p.Slots {
		slots[i] = slotFields{hexBytes(s.Animation), floatBits(s.Frame)}
	}
	return parsed[poseFields]{about: what, Bytes: p.Append(nil), Fields: &poseFields{
		p.Counter, p.Clock, p.Flags, hexBytes(p.Area), floatBits(p.X), floatBits(p.Y), floatBits(p.Z), floatBits(p.Yaw), slots,
	}}
}

func poses() []parsed[poseFields] {
	fails := func(name, rule string, failure wire.Fault, p message.Pose) parsed[poseFields] {
		return posed(about{}, p).rejected(bad(name, rule, failure))
	}
	long, tooLong := string(counting('0', message.MaxPoseName)), string(counting('0', message.MaxPoseName+1))
	nan, infinity := math.Float32frombits(0x7fc00000), float32(math.Inf(1))
	swim := posed(good("an adult who swims", "pos.layout"), message.Pose{
		Counter: 0x01020304, Clock: 90_500, Flags: message.Adult | message.InWorld, Area: "Lake",
		X: -320.5, Y: 16, Z: 4096.25, Yaw: -0.75, Slots: []message.Slot{{Animation: "Swim", Frame: 7.5}, {Animation: "Look up"}},
	})
	return []parsed[poseFields]{
		swim,
		posed(good("28 bytes", "pos.exact-size"), message.Pose{}),
		posed(good("283 bytes: 4 slots, and names of 47 bytes", "pos.slots"), message.Pose{
			Counter: math.MaxUint32, Clock: math.MaxUint32, Flags: 0xff, Area: long,
			Slots: []message.Slot{{Animation: long, Frame: 1}, {Animation: long, Frame: 2}, {Animation: long, Frame: 3}, {Animation: long, Frame: 4}},
		}),
		posed(good("the first and last printable bytes", "pos.names"), message.Pose{Area: " ~", Slots: []message.Slot{{Animation: "~ "}, {}}}),
		posed(good("the edges of the finite numbers", "pos.finite"), message.Pose{
			X: math.Float32frombits(1 << 31), Y: math.SmallestNonzeroFloat32, Z: -math.MaxFloat32, Yaw: math.MaxFloat32,
		}),
		swim.changed(0, 1, bad("version 1", "pos.version", message.ErrVersion)),
		swim.changed(0, 3, bad("version 3", "pos.version", message.ErrVersion)),
		swim.resized(0, bad("empty", "pos.exact-size", wire.ErrTooShort)),
		posed(about{}, message.Pose{}).resized(27, bad("27 bytes", "pos.exact-size", wire.ErrTooShort)),
		swim.resized(len(swim.Bytes)-1, bad("cut in a frame", "pos.exact-size", wire.ErrTooShort)),
		swim.resized(len(swim.Bytes)+1, bad("a trailing byte", "pos.exact-size", wire.ErrTooLong)),
		fails("an area of 48 bytes", "pos.names", wire.ErrNameTooLong, message.Pose{Area: tooLong}),
		fails("an animation of 48 bytes", "pos.names", wire.ErrNameTooLong, message.Pose{Slots: []message.Slot{{Animation: tooLong}}}),
		fails("1f in the area", "pos.names", message.ErrUnprintable, message.Pose{Area: "Lake\x1f"}),
		fails("UTF-8 in the area", "pos.names", message.ErrUnprintable, message.Pose{Area: "Forêt"}),
		fails("7f in an animation", "pos.names", message.ErrUnprintable, message.Pose{Slots: []message.Slot{{Animation: "\x7fSwim"}}}),
		fails("5 slots", "pos.slots", wire.ErrTooMany, message.Pose{Slots: make([]message.Slot, message.MaxSlots+1)}),
		fails("x is infinite", "pos.finite", message.ErrNotFinite, message.Pose{X: infinity}),
		fails("y is not a number", "pos.finite", message.ErrNotFinite, message.Pose{Y: nan}),
		fails("z is minus infinity", "pos.finite", message.ErrNotFinite, message.Pose{Z: -infinity}),
		fails("the yaw is not a number", "pos.finite", message.ErrNotFinite, message.Pose{Yaw: nan}),
		fails("a frame is infinite", "pos.finite", message.ErrNotFinite, message.Pose{Slots: []message.Slot{{}, {Frame: infinity}}}),
	}
}

type story struct {
	about
	Arrivals []arrival `json:"arrivals"`
}

type arrival struct {
	At      message.Millis      `json:"at_ms"`
	Session hex64               `json:"session"`
	Counter message.PoseCounter `json:"counter"`
	Fate    message.PoseFate    `json:"fate"`
}

func stories() []story {
	const (
		one, two             = hex64(theSession), hex64(theSession) ^ 1<<63
		dropped, taken, anew = message.PoseDropped, message.PoseTaken, message.PoseTakenAnew
	)
	return []story{
		{good("repeated and overtaken poses", "pos.freshness"), []arrival{
			{0, one, 0, anew}, {50, one, 1, taken}, {60, one, 1, dropped}, {100, one, 5, taken},
			{110, one, 3, dropped}, {120, one, 4, dropped}, {150, one, 6, taken},
		}},
		{good("the counter is unsigned and does not wrap", "pos.freshness"), []arrival{
			{0, one, 1, anew}, {50, one, math.MaxUint32, taken}, {100, one, 0, dropped},
		}},
		{good("another session", "pos.fresh-start"), []arrival{
			{0, one, 900, anew}, {50, two, 1, anew}, {100, two, 1, dropped}, {150, one, 1, anew},
		}},
		{good("3000 ms after the last pose taken", "pos.fresh-start"), []arrival{
			{0, one, 10, anew}, {1000, one, 4_000_000, taken}, {3999, one, 11, dropped}, {4000, one, 12, anew},
			{6999, one, 13, taken}, {9999, one, 14, anew},
		}},
	}
}
