package message

import (
	"encoding/binary"
	"math"

	"example.com/coopspec/reference/wire"
)

// The limits of a POS.
const (
	MaxPoseName = 47 // bytes in the name of an area or an animation
	MaxSlots    = 4
)

// The faults of a POS, besides those of package wire.
const (
	ErrVersion     wire.Fault = "wrong version"
	ErrUnprintable wire.Fault = "unprintable name"
	ErrNotFinite   wire.Fault = "not finite"
)

const poseVersion = 2

var le = binary.LittleEndian

type (
	// PoseCounter counts the poses that a player sent. It does not wrap.
	PoseCounter uint32
	// Millis is a reading of the sender's clock, in milliseconds.
	Millis uint32
	// PoseFlags say what state a player is in. Unknown bits are kept and mean nothing.
	PoseFlags uint8
)

// The two flags.
const (
	Adult   PoseFlags = 1
	InWorld PoseFlags = 2
)

// Pose is the body of a POS: where a player stands and what it is seen doing.
type Pose struct {
	Counter PoseCounter
	Clock   Millis
	Flags   PoseFlags
	Area    string
	X, Y, Z float32
	Yaw     float32 // in radians, 0 towards +z
	Slots   []Slot
}

// Slot is one animation that is playing.
type Slot struct {
	Animation string
	Frame     float32
}

// ParsePose reads the body of a POS, and reports the first fault in the order of the bytes. Rule pos.layout.
func ParsePose(body []byte) (Pose, error) {
	r := reader{rest: body}
	r.require(r.uint8() == poseVersion, ErrVersion) // Rule pos.version.
	p := Pose{
		Counter: PoseCounter(r.uint32()),
		Clock:   Millis(r.uint32()),
		Flags:   PoseFlags(r.uint8()),
		Area:    poseName(&r),
		X:       finite(&r),
		Y:       finite(&r),
		Z:       finite(&r),
		Yaw:     finite(&r),
		Slots:   slots(&r),
	}
	r.require(len(r.rest) == 0, wire.ErrTooLong) // Rule pos.exact-size.
	if r.fault != nil {
		return Pose{}, r.fault
	}
	return p, nil
}

// Rule pos.names.
func poseName(r *reader) string {
	size := int(r.uint8())
	r.require(size <= MaxPoseName, wire.ErrNameTooLong)
	name := r.bytes(size)
	for _, c := range name {
		r.require(' ' <= c && c <= '~', ErrUnprintable)
	}
	return string(name)
}

// Rule pos.finite.
func finite(r *reader) float32 {
	f := math.Float32frombits(r.uint32())
	r.require(-math.MaxFloat32 <= f && f <= math.MaxFloat32, ErrNotFinite) // false for NaN as well
	return f
}

// Rule pos.slots.
func slots(r *reader) []Slot {
	count := int(r.uint8())
	r.require(count <= MaxSlots, wire.ErrTooMany)
	var all []Slot
	for len(all) < count && r.fault == nil {
		all = append(all, Slot{Animation: poseName(r), Frame: finite(r)})
	}
	return all
}

// Append writes the body as it stands, also when [ParsePose] would reject it.
func (p Pose) Append(b []byte) []byte {
	b = append(b, poseVersion)
	b = le.AppendUint32(b, uint32(p.Counter))
	b = le.AppendUint32(b, uint32(p.Clock))
	b = appendName(append(b, byte(p.Flags)), p.Area)
	for _, f := range []float32{p.X, p.Y, p.Z, p.Yaw} {
		b = le.AppendUint32(b, math.Float32bits(f))
	}
	b = append(b, byte(len(p.Slots)))
	for _, s := range p.Slots {
		b = le.AppendUint32(appendName(b, s.Animation), math.Float32bits(s.Frame))
	}
	return b
}

func appendName(b []byte, name string) []byte { return append(append(b, byte(len(name))), name...) }
