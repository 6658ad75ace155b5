package relaytest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// Step is one datagram or tick of a story, with what was recorded for it and what the relay sent.
type Step struct {
	Line     int
	At       node.Time
	From     netip.AddrPort // zero for a tick
	Datagram []byte
	Recorded []Output
	Sent     map[netip.AddrPort][][]byte
}

// Send collects what the relay sends during the step.
func (s *Step) Send(to node.Endpoint, datagram []byte) {
	s.Sent[to.Remote] = append(s.Sent[to.Remote], bytes.Clone(datagram))
}

// ErrDiffers marks the error of a story that the relay does not follow. Other errors are faults of the file.
var ErrDiffers = errors.New("differs from the recording")

type replay struct {
	relay     node.Node
	steps     []Step
	rooms     map[value]wire.RoomID
	secrets   map[value][16]byte
	drawn     map[string]value // room ids and tokens so far, by the symbol that they were bound to
	sequences map[netip.AddrPort]wire.Sequence
}

// Replay runs the story against a fresh relay, up to the first step that differs, and returns the steps that it ran.
func (s *Story) Replay(relay node.Node) ([]Step, error) {
	r := replay{
		relay: relay, rooms: map[value]wire.RoomID{}, secrets: map[value][16]byte{},
		drawn: map[string]value{}, sequences: map[netip.AddrPort]wire.Sequence{},
	}
	for i, text := range s.lines {
		number := i + 2
		if err := r.runLine(number, text); err != nil {
			return r.steps, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return r.steps, nil
}

func (r *replay) runLine(number int, text []byte) error {
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return err
	}
	if l.Repeat == 0 {
		l.Repeat, l.Runs = 1, []run{{N: 1, Out: l.Out}}
	}
	index := 0
	for _, run := range l.Runs {
		for indexInRun := range run.N {
			step := Step{Line: number, At: node.Time(time.Duration(l.T+int64(index)*l.Every) * time.Millisecond)}
			if err := decodeAt(run.Out, indexInRun, &step.Recorded); err != nil {
				return err
			}
			if err := r.runStep(l, index, step); err != nil {
				return fmt.Errorf("step %d of %d: %w", index+1, l.Repeat, err)
			}
			index++
		}
	}
	if index != l.Repeat {
		return fmt.Errorf("its runs hold %d steps, not %d", index, l.Repeat)
	}
	return nil
}

func (r *replay) runStep(l line, index int, step Step) (err error) {
	step.Sent = map[netip.AddrPort][][]byte{}
	if l.Tick {
		r.relay.Wake(step.At, &step)
	} else {
		var in input
		if err := errors.Join(decodeAt(l.From, index, &step.From), decodeAt(l.In, index, &in)); err != nil {
			return err
		}
		if step.Datagram, err = r.build(in); err != nil {
			return err
		}
		r.relay.Receive(step.At, node.Endpoint{Remote: unmap(step.From)}, bytes.Clone(step.Datagram), &step)
	}
	r.steps = append(r.steps, step)
	if err := r.compare(step); err != nil {
		return fmt.Errorf("%w: %w", ErrDiffers, err)
	}
	return nil
}

// unmap does for a recorded address what the socket does for a real one.
func unmap(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}
