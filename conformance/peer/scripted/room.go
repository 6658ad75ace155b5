package scripted

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/wire"
)

const (
	// DigestTime is how long a game's next digest may take. Upstream's period is 2 to 2.4 s.
	DigestTime = 3500 * time.Millisecond
	// settleTime lets a game act on what it gives no sign of.
	settleTime = 50 * time.Millisecond
	// againTime is just over the 500 ms in which upstream's game answers a member once.
	againTime = 550 * time.Millisecond
	// charterTime covers the 5 s for which a game waits for a member's first digest.
	charterTime = 9 * time.Second
)

// ErrNoDigest is the error of a game that is in the room and takes no part in sync.
const ErrNoDigest catalog.OutOfReach = "needs the game's digests, and it sends none; see digest.period"

// Enter admits the game if it is asking, with the number that it had or else the lowest free one.
func (s *Stage) Enter() error {
	if s.Game.InRoom {
		return nil
	}
	number := s.Game.Seat.Member
	if number == 0 || slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Seat.Member == number }) {
		number = s.FreeNumber()
	}
	return s.Admit(number)
}

// AwaitDigest waits until the game has said who it is, and in which schema.
func (s *Stage) AwaitDigest() error {
	if !s.await(&s.Habits.digests, func() bool { return s.Game.Digest != nil }) {
		if *s.Habits.digests.known.Load() {
			return s.Missing("a DIGEST")
		}
		return ErrNoDigest
	}
	if !s.Game.settled { // a headless host loads its save right after it has entered
		s.Wait(s.Playing, 1500*time.Millisecond)
		s.Game.settled = true
	}
	return nil
}

// Playing reports whether the game has played a save since its start.
func (s *Stage) Playing() bool { return s.Game.Digest != nil && s.Game.Digest.Schema != 0 }

// AwaitPlay waits until the game plays a save. Before that its table is empty.
func (s *Stage) AwaitPlay() error {
	if err := s.AwaitDigest(); err != nil {
		return err
	}
	if known := s.Habits.plays.known.Load(); !s.Playing() && (known == nil || *known) {
		s.Driver.Tell(fmt.Sprintf("Load your save now, and stay in the game without pausing. conform waits for up to %v.", s.StartTime))
	}
	doubt := s.doubt
	if !s.await(&s.Habits.plays, s.Playing) {
		return catalog.OutOfReach("needs a game that plays a save; give it one with --profile-from, load it, or raise --wait")
	}
	s.doubt = doubt
	return nil
}

// GameID returns the id of the game's key.
func (s *Stage) GameID() message.KeyID { return message.IDOf(s.Game.Digest.Identity.Key) }

// Carried returns the charter in the game's latest digest, or the zero one.
func (s *Stage) Carried() message.Charter {
	return *cmp.Or(cmp.Or(s.Game.Digest, &message.Digest{}).Charter, &message.Charter{})
}

// Sign returns a charter as Mira's, with a later epoch than any before.
func (s *Stage) Sign(c message.Charter) *message.Charter {
	s.guardSave(len(c.Admitted) > 0)
	s.epoch++
	c.Epoch = s.epoch
	return c.Sign(s.context, s.Mira.Key)
}

// Decree has Mira sign the room's charter again, with a change if there is one. It returns when the game carries it,
// and so has also handled all that was sent before.
func (s *Stage) Decree(change func(*message.Charter)) error {
	next := *s.Charter
	next.Admitted, next.Removed = slices.Clone(next.Admitted), slices.Clone(next.Removed)
	if change != nil {
		change(&next)
	}
	s.Charter = s.Sign(next)
	return s.awaitCharter()
}

func (s *Stage) awaitCharter() error {
	// A faster pace would use up the 48 KB a second that a game takes from one member.
	defer s.Pass(20 * time.Millisecond)
	carried := func() bool { c := s.Carried(); return c.Maker == s.Charter.Maker && c.Epoch >= s.Charter.Epoch }
	decree := func() bool {
		return s.Insist(func() { s.Mira.SendDigest(s.Mira.Digest()) }, againTime, carried, charterTime)
	}
	if carried() || s.timed(decree) {
		return nil
	}
	expected := fmt.Sprintf("a DIGEST with Mira's charter of epoch %d", s.Charter.Epoch)
	if s.Game.InRoom && s.Game.Digest != nil {
		return Unsure(expected, "digests with %s", s.DescribeCarried())
	}
	return s.Missing(expected)
}

// DescribeCarried puts the game's charter into words.
func (s *Stage) DescribeCarried() string {
	c := s.Carried()
	if c.Epoch == 0 {
		return "no charter"
	}
	signer := "key " + message.IDOf(c.Maker).String()
	for _, m := range append([]*Member{s.Mira}, s.Members...) {
		if m.Key.Public() == c.Maker {
			signer = m.Name
		}
	}
	if c.Maker == s.Game.Digest.Identity.Key {
		signer = "the game"
	}
	return fmt.Sprintf("the charter of epoch %d by %s, which admits %d and removes %d", c.Epoch, signer, len(c.Admitted), len(c.Removed))
}

// Introduce has members say who they are, and waits until the game has heard that.
func (s *Stage) Introduce(members ...*Member) error {
	for _, m := range members {
		m.SendDigest(m.Digest())
	}
	return s.Refresh()
}

// Refresh waits for a digest that the game has made after all that was sent so far.
func (s *Stage) Refresh() error {
	if s.Mira.Listed() && s.Mira.Marks.Has(wire.Maker) {
		return s.Decree(nil)
	}
	return s.Look()
}

// Look is a Refresh that leaves the charter alone. Upstream's game answers sums that differ with a digest, so the
// member who came last shows such sums. Another game may let its period pass.
func (s *Stage) Look() error {
	s.Pass(settleTime + s.RoundTrip())
	since := len(s.Heard)
	differ := func() {
		if len(s.Members) > 0 {
			s.Members[len(s.Members)-1].Ask(0)
		}
	}
	came := func() bool {
		return slices.ContainsFunc(s.Heard[since:], func(h *Heard) bool { return h.Digest != nil })
	}
	if !s.Insist(differ, againTime, came, DigestTime) {
		return s.Missing("the game's next DIGEST")
	}
	return nil
}
