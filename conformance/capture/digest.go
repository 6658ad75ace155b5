package capture

import (
	"fmt"
	"slices"
	"strings"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

// signer is a seat's identity.
type signer struct {
	message.Identity
	id       message.KeyID
	at       Moment
	disputed bool
	schema   message.Schema
	removal  message.KeyID // the last in the charter that it carries

	highest  message.SectionCounter
	sections uint64 // bit n is the counter highest-n
}

// repeats reports whether a SECTION's counter is among the last 64 that were seen, and notes it.
func (s *signer) repeats(counter message.SectionCounter) bool {
	if counter > s.highest {
		s.highest, s.sections = counter, s.sections<<(counter-s.highest)
	}
	bit := uint64(1) << (s.highest - counter)
	seen := s.sections&bit != 0
	s.sections |= bit
	return seen
}

func (a *analysis) digest(s *seat, body []byte) {
	d, reach, err := message.ParseDigest(body)
	if err != nil {
		a.accuse("layout.digest", s.player.party(), "a DIGEST does not parse: %v", err)
	}
	if reach < message.ReachIdentity || !a.identify(s, d.Identity) {
		return
	}
	p := s.player
	if d.Schema != s.signer.schema && d.Schema != 0 && (p.LastDigest == nil || p.LastDigest.Schema != d.Schema.String()) {
		a.tell(p.room, Playing, p, "plays a save, with the schema %s", d.Schema)
	}
	if p.LastDigest == nil || d.Schema != s.signer.schema {
		p.LastDigest, p.sums = &Digest{Schema: d.Schema.String()}, new(message.Sums)
	}
	s.signer.schema, p.LastDigest.Moment, *p.sums = d.Schema, a.now, d.Sums
	if d.Charter != nil {
		s.signer.removal = lastRemoval(d.Charter)
		a.judgeClaims(p, d.Charter)
		a.charter(s, d.Charter)
	}
}

// identify reports whether the identity is the seat's.
func (a *analysis) identify(s *seat, i message.Identity) bool {
	p, x, held := s.player, s.player.room.sealed, s.signer
	switch {
	case held != nil && held.Identity == i:
		return true
	case !eddsa.Verify(i.Key, i.Signed(x.context, message.Seat{Member: s.member, Session: s.session}), i.Signature):
		a.accuse("identity.own", p.party(), "an identity is not signed for this room, number and session")
		return false
	case held != nil && held.Key != i.Key:
		held.disputed = true
		a.accuse("identity.dispute", p.party(), "key %s presents itself for the seat that key %s has since frame %d",
			message.IDOf(i.Key), held.id, held.at.Frame)
		return false
	case held != nil && held.Name != i.Name:
		a.accuse("identity.one-name", p.party(), "it signs another name than in frame %d, for the same session", held.at.Frame)
		return false
	case held != nil:
		return true
	}
	s.signer = &signer{Identity: i, id: message.IDOf(i.Key), at: a.now}
	x.holders[s.signer.id], p.SignedName = p, a.censor.name(i.Name)
	if key := s.signer.id.String(); !slices.Contains(p.Keys, key) {
		p.Keys = append(p.Keys, key)
	}
	a.tell(p.room, Identified, p, "signs as %q with key %s%s", p.SignedName, s.signer.id, sessionBefore(p, i))
	return true
}

func sessionBefore(p *player, i message.Identity) string {
	if i.Before == 0 {
		return ""
	}
	for _, s := range p.seats {
		if s.session == i.Before {
			return fmt.Sprintf(", and names its session from frame %d as the one before", s.From.Frame)
		}
	}
	return ", and names a session before"
}

// called returns the name of a key's holder, or else its fingerprint.
func (x *sealed) called(key message.KeyID) string {
	if p := x.holders[key]; p != nil {
		return p.called()
	}
	return "key " + key.String()
}

// charter follows the first signer that it sees. Another takes over only as the member whom the relay marks, and
// never from one who was marked.
func (a *analysis) charter(from *seat, c *message.Charter) {
	x := from.player.room.sealed
	fromMaker := from.marks.Has(wire.Maker) && from.signer.Key == c.Maker
	inForce := x.book.InForce
	if inForce != nil && inForce.Maker == c.Maker {
		x.byMaker = x.byMaker || fromMaker
	}
	switch {
	case x.book.Outdates(c):
	case !eddsa.Verify(c.Maker, c.Signed(x.context), c.Signature):
		a.accuse("charter.signature", from.player.party(), "it carries a charter that its maker has not signed for this room")
	case inForce == nil || inForce.Maker == c.Maker || fromMaker && !x.byMaker:
		x.byMaker = x.byMaker || fromMaker
		a.adopt(x, c)
	case !slices.Contains(x.rivals, c.Maker) && len(x.rivals) < message.MaxAdmitted:
		x.rivals = append(x.rivals, c.Maker)
		a.tell(x.room, Chartered, from.player, "carries a charter of another key, %s, which this report does not follow", message.IDOf(c.Maker))
	}
}

func (a *analysis) adopt(x *sealed, c *message.Charter) {
	old := x.book.InForce
	x.book.Adopt(c)
	words := []string{"admits " + x.list(c.Admitted)}
	if len(c.Removed) > 0 {
		words = append(words, "removes "+x.list(c.Removed))
	}
	if old != nil && old.PoolsEpoch != c.PoolsEpoch {
		words = append(words, fmt.Sprintf("resets the pools to epoch %d", c.PoolsEpoch))
	}
	if old == nil || old.Modes != c.Modes {
		words = append(words, x.book.Modes.String())
	}
	a.tell(x.room, Chartered, nil, "charter %d of %s: %s", c.Epoch, x.called(x.book.Signer), strings.Join(words, "; "))
	for _, key := range c.Removed {
		if x.holders[key] != nil && !x.removedAt[key].Seen() {
			x.removedAt[key] = a.now
		}
	}
	if a.limits.events.take() {
		x.Charters = append(x.Charters, Charter{
			a.now, uint32(c.Epoch), uint32(c.PoolsEpoch), x.book.Signer.String(), x.book.Modes.String(), fingerprints(c.Admitted), fingerprints(c.Removed),
		})
	}
	a.revaluePools(x)
}

func (x *sealed) list(keys []message.KeyID) string {
	if len(keys) == 0 {
		return "nobody"
	}
	var names []string
	for _, key := range keys {
		names = append(names, x.called(key))
	}
	return strings.Join(names, ", ")
}

func fingerprints(keys []message.KeyID) []string {
	all := make([]string, len(keys))
	for i, key := range keys {
		all[i] = key.String()
	}
	return all
}
