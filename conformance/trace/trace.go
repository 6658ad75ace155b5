// Package trace records datagrams and puts them into words.
package trace

import (
	"slices"
	"strings"
	"time"

	"example.com/coopspec/reference/wire"
)

// Frame is one datagram between a scripted player and the relay.
type Frame struct {
	At      time.Duration // since the attempt began
	Player  string
	Sent    bool // by the player
	Bytes   []byte
	Note    string // what is odd about it
	Routine bool   // a keep-alive or a roster that says nothing new
}

// Relay is the relay's name in a Line.
const Relay = "relay"

const kept = 4096

// Recorder keeps the latest frames. The zero value is empty.
type Recorder struct {
	frames []Frame
}

// Add records a frame, whose bytes it keeps.
func (r *Recorder) Add(f Frame) {
	if len(r.frames) == 2*kept {
		r.frames = slices.Delete(r.frames, 0, kept)
	}
	r.frames = append(r.frames, f)
}

// Frames returns all that is kept, routine frames too.
func (r *Recorder) Frames() []Frame { return r.frames }

// Line is a frame in words.
type Line struct {
	Seconds  float64 `json:"seconds"`
	From     string  `json:"from"`
	To       string  `json:"to"`
	Member   string  `json:"member,omitempty"` // the scripted one whose message the relay hands on
	Datagram string  `json:"datagram"`
	More     int     `json:"more,omitempty"` // later frames of the same kind, which it stands for
}

// Last returns up to count of the latest lines. It leaves out routine frames, and lets the first of a kind stand for
// the rest once a flood has filled the record.
func (r *Recorder) Last(count int) []Line {
	type kind struct {
		player, note string
		sent         bool
		size         int
	}
	var (
		shown  []Frame
		more   []int
		places = map[kind][]int{}
	)
	const floodFrom = 8
	for _, f := range r.frames {
		k := kind{f.Player, f.Note, f.Sent, len(f.Bytes)}
		switch earlier := places[k]; {
		case f.Routine:
		case len(earlier) == floodFrom:
			more[earlier[floodFrom-1]]++
		default:
			places[k], shown, more = append(earlier, len(shown)), append(shown, f), append(more, 0)
		}
	}
	var lines []Line
	for i := max(0, len(shown)-count); i < len(shown); i++ {
		line := shown[i].Line()
		line.More = more[i]
		lines = append(lines, line)
	}
	return lines
}

// Line puts the frame into words.
func (f Frame) Line() Line {
	l := Line{Seconds: f.At.Round(time.Millisecond).Seconds(), From: Relay, To: f.Player, Datagram: Describe(f.Bytes)}
	if f.Sent {
		l.From, l.To = l.To, l.From
	} else if name, _, spoken := strings.Cut(f.Note, ": session "); spoken { // a scripted member's name, then [Sealed]
		l.Member = wire.CleanName(name)
	}
	if f.Note != "" {
		l.Datagram += " [" + wire.Clean(f.Note, wire.MaxDatagram) + "]"
	}
	return l
}
