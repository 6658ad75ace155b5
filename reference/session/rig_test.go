package session_test

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

const (
	ms      = time.Millisecond
	second  = time.Second
	roomID  = wire.RoomID(0x1a2b3c4d)
	ownSeat = wire.MemberID(2)
	// joinedNumber is the sequence of every JOINED.
	joinedNumber = wire.Sequence(100)
)

var (
	relayAddress = netip.MustParseAddrPort("127.0.0.1:24680")
	room         = must(secret.Parse("KT4RZ9MW2XCHP7VB6N"))
	otherRoom    = must(secret.Parse("D8GY3SJF5NRW2TZK7C"))
	token        = wire.Token{7, 7, 7}
	cookie       = wire.Cookie{9, 9, 9}
	tomas        = wire.Entry{Member: 1, Marks: wire.Maker, Session: 0x1111, Name: "Tomas"}
	ines         = wire.Entry{Member: 3, Session: 0x3333, Name: "Ines"}
	greeting     = message.Message{Kind: message.FirstTestKind, Body: []byte("good morning")}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is Mira's client, with the test as its relay and its clock. Nothing takes time unless the test waits.
type rig struct {
	*session.Client
	t      testing.TB
	now    node.Time
	sent   []sent
	events []session.Event
	react  func(session.Event)

	request wire.Connect  // the latest CONNECT
	number  wire.Sequence // of the latest JOINED or ROSTER
}

type sent struct {
	wire.Datagram
	at time.Duration
	to netip.AddrPort
}

type option func(*session.Config)

func persistent(c *session.Config) { c.Persistent = true }

func idle(t testing.TB, options ...option) *rig {
	r := &rig{t: t}
	config := session.Config{Name: "Mira", Relay: node.At(relayAddress), Random: rand.NewChaCha8([32]byte{1})}
	config.Observe = func(_ node.Time, e session.Event) {
		if r.events = append(r.events, e); r.react != nil {
			r.react(e)
		}
	}
	for _, set := range options {
		set(&config)
	}
	r.Client = session.New(config)
	return r
}

// asking returns a client that has sent its first CONNECT.
func asking(t testing.TB, intent wire.Intent, options ...option) *rig {
	r := idle(t, options...)
	if intent == wire.Create {
		require.NoError(t, r.Create(room))
	} else {
		require.NoError(t, r.Join(room))
	}
	r.wait(0)
	return r
}

// seated returns a client in a room with Tomas and Ines, with nothing noted yet.
func seated(t testing.TB, intent wire.Intent, options ...option) *rig {
	r := asking(t, intent, options...)
	r.admit()
	require.Equal(t, session.InRoom, r.state())
	return r.forget()
}

// rejoining returns a client that has sent the first CONNECT of a rejoin.
func rejoining(t testing.TB, intent wire.Intent, options ...option) *rig {
	r := seated(t, intent, options...)
	r.wait(8 * second)
	require.Equal(t, session.Rejoining, r.state())
	return r.forget()
}

func (r *rig) forget() *rig {
	r.sent, r.events = nil, nil
	return r
}

func (r *rig) state() session.State { return r.View().State }

// tap is the client's way out.
type tap struct{ *rig }

func (r tap) Send(to node.Endpoint, datagram []byte) {
	d, err := wire.Parse(bytes.Clone(datagram))
	require.NoError(r.t, err)
	r.sent = append(r.sent, sent{d, time.Duration(r.now), to.Remote})
	if d.Type == wire.TypeConnect {
		r.request = must(wire.ParseConnect(d.Payload))
	}
}

// wait wakes the client whenever it is due, up to and including the end.
func (r *rig) wait(d time.Duration) {
	end := r.now.Add(d)
	for wakes := 0; r.Due() <= end; wakes++ {
		require.Less(r.t, wakes, 10_000, "the client is due again and again")
		r.now = max(r.now, r.Due())
		r.Wake(r.now, tap{r})
	}
	r.now = end
}

// waitAlive waits while the relay gives a sign of life each second.
func (r *rig) waitAlive(d time.Duration) {
	for ; d > 0; d -= second {
		r.hear(pong(wire.Ping{}))
		r.wait(min(d, second))
	}
}

// hear gives the client a datagram from the relay, and lets it do what is then due.
func (r *rig) hear(d wire.Datagram) { r.hearFrom(relayAddress, d.Append(nil)) }

func (r *rig) hearFrom(from netip.AddrPort, datagram []byte) {
	r.Receive(r.now, node.Endpoint{Remote: from}, datagram, tap{r})
	r.wait(0)
}

func tagged(d wire.Datagram) wire.Datagram {
	d.Tag = wire.NewTagger(room.Locator()).Tag(d)
	return d
}

// changed returns the datagram with a right tag after the change.
func changed(d wire.Datagram, change func(*wire.Datagram)) wire.Datagram {
	d.Payload = bytes.Clone(d.Payload)
	change(&d)
	return tagged(d)
}

func mistagged(d wire.Datagram) wire.Datagram {
	d.Tag[0] ^= 1
	return d
}

func inOtherRoom(d *wire.Datagram) { d.Room++ }
func cutShort(d *wire.Datagram)    { d.Payload = d.Payload[:len(d.Payload)-1] }
func lengthened(d *wire.Datagram)  { d.Payload = append(d.Payload, 0) }

func fromRelay(t wire.Type, number wire.Sequence, payload []byte) wire.Datagram {
	return tagged(wire.Datagram{Header: wire.Header{Version: 2, Type: t, Room: roomID, Sequence: number}, Payload: payload})
}

func pong(echo wire.Ping) wire.Datagram { return fromRelay(wire.TypePong, 0, echo[:]) }

func versionError() wire.Datagram {
	return wire.Datagram{Header: wire.Header{Version: 3, Type: wire.TypeError}}
}

func (r *rig) challenge() wire.Datagram {
	return fromRelay(wire.TypeChallenge, 0, wire.Challenge{Nonce: r.request.Nonce, Cookie: cookie}.Append(nil))
}

func (r *rig) refusal(reason wire.Reason) wire.Datagram {
	return fromRelay(wire.TypeError, 0, wire.Refusal{Reason: reason, Nonce: r.request.Nonce, Text: "no"}.Append(nil))
}

// own is Mira's entry for her latest attempt.
func (r *rig) own() wire.Entry {
	return wire.Entry{Member: ownSeat, Session: r.request.Session, Name: r.request.Name}
}

func (r *rig) joined(member wire.MemberID, entries ...wire.Entry) wire.Datagram {
	r.number = joinedNumber
	return fromRelay(wire.TypeJoined, r.number, wire.Joined{Member: member, Nonce: r.request.Nonce, Token: token, Roster: entries}.Append(nil))
}

func (r *rig) admit() { r.hear(r.joined(ownSeat, tomas, r.own(), ines)) }

func numbered(number wire.Sequence, entries ...wire.Entry) wire.Datagram {
	return fromRelay(wire.TypeRoster, number, wire.Roster(entries).Append(nil))
}

// list gives the client the next roster.
func (r *rig) list(entries ...wire.Entry) {
	r.number++
	r.hear(numbered(r.number, entries...))
}

func sealed(from wire.Entry, to wire.MemberID, counter envelope.Counter, m message.Message) wire.Datagram {
	route, stamp := envelope.Route{Source: from.Member, Destination: to}, envelope.Stamp{Session: from.Session, Counter: counter}
	d := fromRelay(wire.TypeData, 0, must(envelope.Seal(nil, room.MessageKey(), route, stamp, m)))
	d.Source, d.Destination = from.Member, to
	return tagged(d)
}

func broadcast(from wire.Entry, counter envelope.Counter) wire.Datagram {
	return sealed(from, wire.Everyone, counter, greeting)
}

func (s sent) open(t testing.TB) (envelope.Stamp, message.Message) {
	e, err := envelope.Parse(s.Payload)
	require.NoError(t, err)
	m, err := envelope.Open(room.MessageKey(), envelope.Route{Source: s.Source, Destination: s.Destination}, e)
	require.NoError(t, err)
	return e.Stamp, m
}

// causes reports whether the datagram makes the client report an event of this type.
func causes[Event session.Event](r *rig, d wire.Datagram) bool {
	before := len(r.events)
	r.hear(d)
	return len(only[Event](r.events[before:])) > 0
}

func (r *rig) delivers(d wire.Datagram) bool { return causes[session.Delivered](r, d) }

// requireIgnored checks that a datagram has no effect that anyone could see at once.
func (r *rig) requireIgnored(d wire.Datagram, what string) {
	r.t.Helper()
	view, due := r.View(), r.Due()
	r.forget().hear(d)
	require.Empty(r.t, r.sent, what)
	require.Empty(r.t, r.events, what)
	require.Equal(r.t, view, r.View(), what)
	require.Equal(r.t, due, r.Due(), what)
}

func (r *rig) requireEnded(was session.State, cause session.Cause) {
	r.t.Helper()
	require.Equal(r.t, []session.Ended{{Was: was, Cause: cause}}, only[session.Ended](r.events))
	require.Zero(r.t, r.View())
	require.Equal(r.t, node.Never, r.Due())
}

func only[Event session.Event](events []session.Event) (found []Event) {
	for _, e := range events {
		if e, ok := e.(Event); ok {
			found = append(found, e)
		}
	}
	return found
}

func (r *rig) types() (types []wire.Type) {
	for _, s := range r.sent {
		types = append(types, s.Type)
	}
	return types
}

// times returns when datagrams of one type left, in seconds.
func (r *rig) times(t wire.Type) (times []float64) {
	for _, s := range r.sent {
		if s.Type == t {
			times = append(times, s.at.Seconds())
		}
	}
	return times
}
