package scripted

import (
	"cmp"
	"slices"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Member is a scripted player.
type Member struct {
	script
	Name   string
	Key    eddsa.PrivateKey
	Seat   message.Seat
	Before wire.Session // as its identity says

	Counter        envelope.Counter // the last that it used
	SectionCounter message.SectionCounter

	stage  *Stage
	signed struct { // its identity, since signing costs most of a digest
		message.Identity
		seat message.Seat
	}
}

// script is what a scenario has made of a member.
type script struct {
	Marks wire.Marks
	// ListedAs is its name in a roster, if that is not the one that it signs.
	ListedAs string
	// Carries is in its digests in place of the room's charter, and Bare leaves that out.
	Carries *message.Charter
	Bare    bool
}

// NewMember returns a player with a new key and session, whom no roster lists yet.
func (s *Stage) NewMember(name string) *Member {
	m := &Member{Name: name, Key: s.NewKey(), stage: s}
	m.NewSession()
	return m
}

// NewKey returns a key that the game has never seen.
func (s *Stage) NewKey() eddsa.PrivateKey { return eddsa.NewKey(Draw[eddsa.Seed](s)) }

// NewSession gives the member another session, whose identity names the last one.
func (m *Member) NewSession() {
	m.Before, m.Seat.Session, m.Counter = m.Seat.Session, Draw[wire.Session](m.stage), 0
}

// ID returns its key's id.
func (m *Member) ID() message.KeyID { return message.IDOf(m.Key.Public()) }

// Listed reports whether it is in the room.
func (m *Member) Listed() bool { return slices.Contains(m.stage.Members, m) }

// Entry returns its entry in a roster.
func (m *Member) Entry() wire.Entry {
	return wire.Entry{Member: m.Seat.Member, Marks: m.Marks, Session: m.Seat.Session, Name: wire.CleanName(cmp.Or(m.ListedAs, m.Name))}
}

// Digest returns its digest, with the game's own schema and sums, so that the game has nothing to answer.
func (m *Member) Digest() message.Digest {
	s := m.stage
	if i := &m.signed; i.seat != m.Seat || i.Name != m.Name || i.Before != m.Before || i.Key != m.Key.Public() {
		i.Identity, i.seat = message.Identity{Name: m.Name, Before: m.Before}.Sign(s.context, m.Seat, m.Key), m.Seat
	}
	d := message.Digest{Identity: m.signed.Identity, Charter: s.Charter}
	if game := s.Game.Digest; game != nil {
		d.Schema, d.Sums = game.Schema, game.Sums
		if s.Ahead {
			d.Sums[message.Sections-1]++
		}
		if s.MarksGame {
			d.Charter = game.Charter
		}
	}
	if m.Carries != nil || m.Bare {
		d.Charter = m.Carries
	}
	return d
}

// Section returns its next section, not yet signed.
func (m *Member) Section(entries ...message.Entry) message.Section {
	m.stage.guardSave(len(entries) > 0)
	m.SectionCounter++
	section := message.Section{Schema: m.Digest().Schema, Counter: m.SectionCounter}
	for _, entry := range entries {
		if !section.Add(entry) {
			panic("too many entries for one section")
		}
	}
	return section
}

// Sign returns a section as the member's.
func (m *Member) Sign(section message.Section) message.Section {
	return section.Sign(m.stage.context, m.Seat, m.Key)
}

// SendDigest sends a digest to everyone.
func (m *Member) SendDigest(d message.Digest) { m.Letter(message.KindDigest, d.Append(nil)).Send() }

// SendSection sends a section to everyone.
func (m *Member) SendSection(s message.Section) { m.Letter(message.KindSection, s.Append(nil)).Send() }

// Push signs and sends entries.
func (m *Member) Push(entries ...message.Entry) { m.SendSection(m.Sign(m.Section(entries...))) }

// Letter is a message that is not yet sealed. A step may change any part of it.
type Letter struct {
	message.Message
	envelope.Stamp
	Header envelope.Route // where the datagram says it goes
	Sealed envelope.Route // what the seal covers
	Key    secret.Key
	// Spoil, if set, changes the envelope after the sealing.
	Spoil func(*envelope.Envelope)

	from *Member
}

// Letter returns the member's next message to everyone.
func (m *Member) Letter(kind message.Kind, body []byte) *Letter {
	m.Counter++
	route := envelope.Route{Source: m.Seat.Member, Destination: wire.Everyone}
	return &Letter{
		Message: message.Message{Kind: kind, Body: body}, Stamp: envelope.Stamp{Session: m.Seat.Session, Counter: m.Counter},
		Header: route, Sealed: route, Key: m.stage.key, from: m,
	}
}

// Send seals the letter, and hands it to the game as a relay would.
func (l *Letter) Send() {
	s := l.from.stage
	payload, err := envelope.Seal(nil, l.Key, l.Sealed, l.Stamp, l.Message)
	if err != nil {
		panic(err)
	}
	note := l.from.Name + ": " + trace.Sealed(l.Stamp, l.Message)
	if l.Spoil != nil {
		e, _ := envelope.Parse(payload) // just sealed
		l.Spoil(&e)
		payload, note = e.Append(nil), note+", changed after the sealing"
	}
	d := s.Datagram(wire.TypeData, payload)
	d.Source, d.Destination, d.Sequence = l.Header.Source, l.Header.Destination, wire.Sequence(l.Counter)
	s.send(s.Retag(d), trace.Frame{Note: note})
}
