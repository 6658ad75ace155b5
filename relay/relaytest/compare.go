package relaytest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/netip"

	"example.com/coopspec/reference/wire"
)

// compare checks that each address got the recorded datagrams in their order, and that nothing else was sent.
func (r *replay) compare(step Step) error {
	unmatched := maps.Clone(step.Sent)
	for _, out := range step.Recorded {
		for i, to := range out.To {
			to = unmap(to)
			if len(unmatched[to]) == 0 {
				return fmt.Errorf("%s got no %s", to, out.Type)
			}
			got := unmatched[to][0]
			unmatched[to] = unmatched[to][1:]
			want, err := r.expected(step, out, i, got)
			if err != nil {
				return fmt.Errorf("%s to %s: %w", out.Type, to, err)
			}
			if !bytes.Equal(want, got) {
				return fmt.Errorf("%s to %s:\nwant %x\n got %x", out.Type, to, want, got)
			}
		}
	}
	for to, rest := range unmatched {
		if len(rest) > 0 {
			return fmt.Errorf("%s also got %x", to, rest[0])
		}
	}
	return nil
}

// expected returns the bytes recorded for one receiver, with the values that a relay draws itself taken from got.
func (r *replay) expected(step Step, out Output, receiver int, got []byte) ([]byte, error) {
	if out.Type == "FORWARD" {
		return step.Datagram, nil
	}
	actual, err := wire.Parse(got)
	if err != nil {
		return nil, err
	}
	if actual.Type.String() != out.Type {
		return nil, fmt.Errorf("got a %s instead", actual.Type)
	}
	room, roomErr := r.bindRoom(out.Room, actual.Room)
	payload, payloadErr := r.expectedPayload(out, actual)
	want := wire.Datagram{
		Header:  wire.Header{Version: wire.ProtocolVersion, Type: actual.Type, Room: room, Sequence: actual.Sequence},
		Payload: payload,
	}
	if receiver < len(out.Dst) {
		want.Destination = out.Dst[receiver]
	}
	if out.Loc != nil {
		want.Tag = wire.NewTagger(locator(*out.Loc)).Tag(want)
	}
	return want.Append(nil), errors.Join(roomErr, payloadErr, r.checkSequence(out.To[receiver], actual))
}

func (r *replay) expectedPayload(out Output, actual wire.Datagram) ([]byte, error) {
	var roster wire.Roster
	for _, e := range out.Roster {
		roster = append(roster, wire.Entry(e))
	}
	switch actual.Type {
	case wire.TypeChallenge:
		challenge, err := wire.ParseChallenge(actual.Payload)
		if r.secrets[out.Cookie] = challenge.Cookie; err == nil && challenge.Cookie == (wire.Cookie{}) {
			err = errors.New("the cookie is all zeros")
		}
		return wire.Challenge{Nonce: out.Nonce, Cookie: challenge.Cookie}.Append(nil), err
	case wire.TypeJoined:
		joined, err := wire.ParseJoined(actual.Payload)
		r.secrets[out.Token] = joined.Token // a rejoin may renew the token, and its symbol follows
		err = errors.Join(err, checkFresh(r, out.Token, joined.Token))
		return wire.Joined{Member: out.Member, Nonce: out.Nonce, Token: joined.Token, Roster: roster}.Append(nil), err
	case wire.TypeError:
		return wire.Refusal{Reason: out.Reason, Nonce: out.Nonce, Text: out.Text}.Append(nil), nil
	case wire.TypeRoster:
		return roster.Append(nil), nil
	default:
		return out.Payload, nil
	}
}

func (r *replay) bindRoom(v value, actual wire.RoomID) (wire.RoomID, error) {
	if _, bound := r.rooms[v]; bound || !v.symbol() {
		return r.roomOf(v)
	}
	r.rooms[v] = actual
	return actual, checkFresh(r, v, actual)
}

// checkFresh refuses zeros, and a value that the relay gave for another symbol before.
func checkFresh[Drawn wire.RoomID | wire.Token](r *replay, symbol value, drawn Drawn) error {
	var zero Drawn
	key := fmt.Sprint(drawn)
	if earlier, taken := r.drawn[key]; drawn == zero || taken && earlier != symbol {
		return fmt.Errorf("%s is %v, which is zero or was given before", symbol, drawn)
	}
	r.drawn[key] = symbol
	return nil
}

func (r *replay) checkSequence(to netip.AddrPort, d wire.Datagram) error {
	last := r.sequences[to]
	if d.Type == wire.TypeJoined || d.Type == wire.TypeRoster {
		r.sequences[to] = d.Sequence
	}
	if d.Type == wire.TypeRoster && !d.Sequence.Follows(last) {
		return fmt.Errorf("its sequence %d does not follow %d", d.Sequence, last)
	}
	return nil
}
