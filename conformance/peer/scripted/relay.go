package scripted

import (
	"net/netip"
	"slices"
	"time"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// rosterPeriod is short because a game that joined before its first frame sends no digest until another roster.
const rosterPeriod = time.Second

// BeatTime is the pace of a stream of messages.
const BeatTime = 20 * time.Millisecond

// relay is what the stage keeps as the game's relay. By itself it answers PINGs, repeats the roster, and repeats a
// JOINED. A new attempt waits for a step.
type relay struct {
	conduct
	Tagger   *wire.Tagger
	Room     wire.RoomID
	Sequence wire.Sequence // of the last roster
	Members  []*Member     // those whom the roster lists

	port       node.Port
	nextRoster node.Time
	nextBeat   node.Time
}

// conduct is how the relay differs from a plain one, until the attempt ends.
type conduct struct {
	Mute      bool         // it sends nothing by itself
	NoRosters bool         // it repeats no roster
	MarksGame bool         // as the maker
	Displaced wire.Session // listed for the game in place of its own
	// Once sends nothing twice, even on a path that loses datagrams.
	Once bool
	// Ahead makes the members show that they hold something that the game lacks.
	Ahead bool
	// Beat, if set, is called every BeatTime, whatever the step waits for.
	Beat func()
}

// relayNode keeps the methods of a node out of the steps' sight.
type relayNode Stage

func (n *relayNode) Due() node.Time {
	if n.Beat != nil {
		return min(n.nextRoster, n.nextBeat)
	}
	return n.nextRoster
}

func (n *relayNode) Wake(now node.Time, _ node.Sender) {
	s := (*Stage)(n)
	if s.Beat != nil && now >= s.nextBeat {
		s.nextBeat = now.Add(BeatTime)
		s.Beat()
	}
	if now >= s.nextRoster {
		s.nextRoster = now.Add(rosterPeriod)
		if s.Game.InRoom && !s.Mute && !s.NoRosters {
			s.Sequence++
			s.send(s.RosterDatagram(s.Sequence, s.Roster()), trace.Frame{Routine: true})
		}
	}
}

func (n *relayNode) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	s := (*Stage)(n)
	h := s.hear(now, from, datagram)
	switch {
	case h == nil || s.Mute || !s.Game.InRoom:
	case h.Connect != nil:
		s.Send(s.Game.Attempt.joined)
	case h.Type == wire.TypePing && h.Flaw == "":
		s.send(s.Datagram(wire.TypePong, h.Payload), trace.Frame{Routine: true})
	}
}

// Datagram returns one of the relay's own for the game's room, with the right tag.
func (s *Stage) Datagram(t wire.Type, payload []byte) wire.Datagram {
	header := wire.Header{Version: wire.ProtocolVersion, Type: t, Room: s.Room, Destination: s.Game.Seat.Member, Sequence: s.Sequence}
	return s.Retag(wire.Datagram{Header: header, Payload: payload})
}

// Retag returns a changed datagram with the right tag.
func (s *Stage) Retag(d wire.Datagram) wire.Datagram {
	d.Tag = s.Tagger.Tag(d)
	return d
}

// Send sends a datagram to the game as it is.
func (s *Stage) Send(d wire.Datagram) { s.send(d, trace.Frame{}) }

func (s *Stage) send(d wire.Datagram, frame trace.Frame) {
	frame.Bytes = d.Append(nil)
	s.note(frame)
	for range s.copies() {
		s.port.Send(s.Game.address, frame.Bytes)
	}
}

// SendFromAnotherPort sends a datagram from the relay's host, but not from its port.
func (s *Stage) SendFromAnotherPort(d wire.Datagram) error {
	port, err := s.Network.Attach(netip.AddrPortFrom(s.port.Address().Addr(), 0), deaf{})
	if err != nil {
		return err
	}
	defer port.Close()
	s.note(trace.Frame{Bytes: d.Append(nil), Note: "from another port"})
	port.Send(s.Game.address, d.Append(nil))
	return nil
}

type deaf struct{}

func (deaf) Receive(node.Time, node.Endpoint, []byte, node.Sender) {}
func (deaf) Due() node.Time                                        { return node.Never }
func (deaf) Wake(node.Time, node.Sender)                           {}

func (s *Stage) note(frame trace.Frame) {
	frame.At, frame.Player = s.Now().Sub(s.began), "game"
	s.record.Add(frame)
}

// Roster returns who is in the room.
func (s *Stage) Roster() wire.Roster {
	game := wire.Entry{Member: s.Game.Seat.Member, Session: s.Game.Seat.Session, Name: wire.CleanName(s.Game.Attempt.Name)}
	if s.Displaced != 0 {
		game.Session = s.Displaced
	}
	if s.MarksGame {
		game.Marks = wire.Maker
	}
	roster := wire.Roster{game}
	for _, m := range s.Members {
		roster = append(roster, m.Entry())
	}
	slices.SortFunc(roster, func(a, b wire.Entry) int { return int(a.Member) - int(b.Member) })
	return roster
}

// RosterDatagram returns a ROSTER with this number.
func (s *Stage) RosterDatagram(number wire.Sequence, roster wire.Roster) wire.Datagram {
	d := s.Datagram(wire.TypeRoster, roster.Append(nil))
	d.Sequence = number
	return s.Retag(d)
}

// SendRoster tells the game who is in the room now.
func (s *Stage) SendRoster() {
	if s.Game.InRoom {
		s.Sequence++
		s.Send(s.RosterDatagram(s.Sequence, s.Roster()))
	}
}

// FreeNumber returns the lowest member number that nobody has.
func (s *Stage) FreeNumber() wire.MemberID {
	number := wire.MemberID(1)
	for number == s.Game.Seat.Member || slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Seat.Member == number }) {
		number++
	}
	return number
}

// List gives members a place, and waits until the game can hear them.
func (s *Stage) List(members ...*Member) {
	for _, m := range members {
		if !m.Listed() {
			m.Seat.Member = s.FreeNumber()
			s.Members = append(s.Members, m)
		}
	}
	if s.Game.InRoom && len(members) > 0 {
		s.SendRoster()
		s.AwaitGreeting(members[len(members)-1])
	}
}

// AwaitGreeting waits for the digest that a game sends a newcomer. Upstream's game drops a message that comes right
// behind the roster.
func (s *Stage) AwaitGreeting(m *Member) {
	const greetingTime = 400 * time.Millisecond
	s.Await(func(h *Heard) bool { return h.Digest != nil && h.Destination == m.Seat.Member }, greetingTime+s.RoundTrip())
}

// Unlist takes a member out of the room.
func (s *Stage) Unlist(m *Member) {
	s.Members = slices.DeleteFunc(s.Members, func(listed *Member) bool { return listed == m })
	s.SendRoster()
	s.Pass(settleTime)
}
