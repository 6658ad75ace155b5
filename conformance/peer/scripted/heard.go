package scripted

import (
	"bytes"
	"fmt"
	"time"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// Game is what the stage knows of one start of the game.
type Game struct {
	EnteredAt node.Time
	// PlayingSince is the earliest that it can have begun to play.
	PlayingSince node.Time
	Attempt      *Attempt // the latest
	InRoom       bool     // that attempt was admitted
	Seat         message.Seat
	Token        wire.Token
	// Digest is its latest in this session.
	Digest *message.Digest
	// Records has the latest that it has sent of each key and pool, in any start.
	Records map[RecordName]message.Record

	// Strangers has the locators of some CONNECTs for other rooms.
	Strangers []wire.Locator

	counter   envelope.Counter // the highest in this session
	lastHeard node.Time
	started   bool
	address   node.Endpoint
	oldNonces map[wire.Nonce]bool
	settled   bool // it has had its moment to load a save
}

// RecordName tells pool records apart.
type RecordName struct {
	Key  message.KeyID
	Hash message.Hash
}

// Heard is one datagram of the game, decoded as far as it goes.
type Heard struct {
	wire.Datagram
	At    node.Time
	Bytes []byte
	Flaw  string // why a relay or a member would drop it

	Connect *wire.Connect
	Stamp   envelope.Stamp
	Message *message.Message
	Digest  *message.Digest
	Section *message.Section
	Entries []message.Entry
}

// For reports whether a relay would hand the datagram to this member.
func (h *Heard) For(m *Member) bool {
	return h.Destination == m.Seat.Member || h.Destination == wire.Everyone
}

func (h *Heard) String() string {
	if note := h.note(); note != "" {
		return trace.Describe(h.Bytes) + " [" + note + "]"
	}
	return trace.Describe(h.Bytes)
}

func (h *Heard) note() string {
	if h.Message != nil && h.Flaw == "" {
		return trace.Sealed(h.Stamp, *h.Message)
	}
	return h.Flaw
}

// maxHeard bounds an attempt's memory. A relay would let a member send that many in four minutes.
const maxHeard = 50_000

func (s *Stage) flooded() bool { return len(s.Heard) == maxHeard }

// hear records a datagram. It returns nil for one that is not of the game's present attempt or place.
func (s *Stage) hear(now node.Time, from node.Endpoint, datagram []byte) *Heard {
	if s.flooded() {
		return nil
	}
	h := &Heard{At: now, Bytes: bytes.Clone(datagram)}
	var err error
	if h.Datagram, err = wire.Parse(h.Bytes); err != nil {
		h.Flaw = err.Error()
	}
	if h.Type == wire.TypeConnect && h.Flaw == "" {
		if !s.hearConnect(h, from) {
			return nil
		}
	} else if from.Remote != s.Game.address.Remote {
		return nil
	}
	if h.Flaw == "" {
		h.Flaw = s.flawOf(h)
	}
	s.Heard, s.Game.lastHeard = append(s.Heard, h), now
	s.note(trace.Frame{Sent: true, Bytes: h.Bytes, Note: h.note(), Routine: h.Type == wire.TypePing && h.Flaw == ""})
	return h
}

func (s *Stage) flawOf(h *Heard) string {
	switch {
	case h.Version != wire.ProtocolVersion:
		return "another protocol version"
	case !s.Tagger.Verify(h.Datagram):
		return "a wrong tag"
	case h.Connect != nil || !s.Game.InRoom:
		return ""
	case h.Room != s.Room || h.Source != s.Game.Seat.Member:
		return fmt.Sprintf("not from member %d of room %s", s.Game.Seat.Member, s.Room)
	case h.Type == wire.TypeData:
		if err := s.open(h); err != nil {
			return err.Error()
		}
	}
	return ""
}

func (s *Stage) open(h *Heard) error {
	sealed, err := envelope.Parse(h.Payload)
	if err != nil {
		return err
	}
	if h.Stamp = sealed.Stamp; h.Stamp.Session != s.Game.Seat.Session {
		return fmt.Errorf("sealed for another session than it joined with")
	}
	opened, err := envelope.Open(s.key, envelope.Route{Source: h.Source, Destination: h.Destination}, sealed)
	if err != nil {
		return err
	}
	s.noteCounter(h.Stamp.Counter)
	switch h.Message = &opened; opened.Kind {
	case message.KindDigest:
		return s.hearDigest(h)
	case message.KindSection:
		return s.hearSection(h)
	default:
		return nil
	}
}

func (s *Stage) hearDigest(h *Heard) error {
	digest, _, err := message.ParseDigest(h.Message.Body)
	if err != nil {
		return fmt.Errorf("a DIGEST that does not parse: %w", err)
	}
	if last := s.Game.Digest; last != nil && last.Schema != digest.Schema {
		if s.Game.PlayingSince = h.At; s.Game.settled {
			s.doubt = "the game began to play a save in the middle of the scenario"
		}
	}
	h.Digest, s.Game.Digest = &digest, &digest
	return nil
}

func (s *Stage) hearSection(h *Heard) error {
	section, err := message.ParseSection(h.Message.Body)
	if err == nil {
		h.Entries, err = section.Entries()
	}
	if err != nil {
		return fmt.Errorf("a SECTION that does not parse: %w", err)
	}
	h.Section = &section
	for _, entry := range h.Entries {
		if r, isRecord := entry.(message.Record); isRecord {
			s.keep(r)
		}
	}
	return nil
}

func (s *Stage) keep(r message.Record) {
	if s.Game.Records == nil {
		s.Game.Records = map[RecordName]message.Record{}
	}
	name := RecordName{message.IDOf(r.Key), r.Hash}
	if old := s.Game.Records[name]; r.PoolsEpoch > old.PoolsEpoch || r.PoolsEpoch == old.PoolsEpoch && r.Sequence >= old.Sequence {
		s.Game.Records[name] = r
	}
}

// Await returns the first datagram from now on that matches, or nil after limit.
func (s *Stage) Await(match func(*Heard) bool, limit time.Duration) *Heard {
	return s.AwaitSince(len(s.Heard), match, limit)
}

// AwaitSince also looks at what has come since Heard had this length.
func (s *Stage) AwaitSince(next int, match func(*Heard) bool, limit time.Duration) (found *Heard) {
	s.Wait(func() bool {
		for ; found == nil && next < len(s.Heard); next++ {
			if match(s.Heard[next]) {
				found = s.Heard[next]
			}
		}
		return found != nil
	}, limit)
	return found
}
