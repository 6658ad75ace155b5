package capture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/charter"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// sealed is what a listener with the secret holds of a room: all that passes its signatures, from anyone.
type sealed struct {
	*Sealed
	room    *room
	key     secret.Key
	context secret.Context

	kinds     [256]int
	holders   map[message.KeyID]*player
	book      *charter.Book
	byMaker   bool              // the charter in force is signed by a member whom the relay marked
	rivals    []eddsa.PublicKey // other signers of charters
	removedAt map[message.KeyID]Moment
	flags     map[message.Hash]*heldFlag
	pools     []*heldPool
}

type heldFlag struct {
	message.Flag
	Moment
	from *player
}

func newSealed(r *room, s secret.Secret) *sealed {
	r.Sealed = &Sealed{Kinds: map[string]int{}, Charters: []Charter{}, Flags: []*Flag{}, Pools: []*Pool{}}
	return &sealed{
		Sealed: r.Sealed, room: r, key: s.MessageKey(), context: s.Context(), book: charter.NewBook(),
		holders: map[message.KeyID]*player{}, removedAt: map[message.KeyID]Moment{}, flags: map[message.Hash]*heldFlag{},
	}
}

// unseal reads a message, once.
func (a *analysis) unseal(s *seat, d datagram, e envelope.Envelope) {
	x := s.player.room.sealed
	m, err := envelope.Open(x.key, envelope.Route{Source: d.Source, Destination: d.Destination}, e)
	if err != nil {
		s.bye = Moment{}
		a.accuse("send.sealed", s.player.party(), "message %d does not open with the room's key", e.Counter)
		return
	}
	if x.kinds[m.Kind]++; m.Kind != message.KindBye {
		s.bye = Moment{}
	}
	switch m.Kind {
	case message.KindDigest:
		a.digest(s, m.Body)
	case message.KindSection:
		a.section(s, m.Body, d.Destination == wire.Everyone)
	case message.KindPos:
		a.accuse("check.pos", s.player.party(), "it sends a POS")
	}
}

func (a *analysis) section(s *seat, body []byte, pushed bool) {
	x, by := s.player.room.sealed, s.player.party()
	section, err := message.ParseSection(body)
	switch {
	case err != nil:
		a.accuse("layout.section", by, "a SECTION does not parse: %v", err)
		return
	case s.signer == nil || s.signer.disputed: // nothing says whose signature it should have
		return
	case !eddsa.Verify(s.signer.Key, section.Signed(x.context, message.Seat{Member: s.member, Session: s.session}), section.Signature):
		a.accuse("section.own", by, "a SECTION lacks the signature of key %s for this seat", s.signer.id)
		return
	case s.signer.repeats(section.Counter):
		a.accuse("section.once", by, "SECTION %d comes again in a new envelope", section.Counter)
		return
	case x.book.Removed(s.signer.id):
		return
	}
	entries, err := section.Entries()
	if err != nil {
		a.accuse("layout.section", by, "entry %d of a SECTION does not parse: %v", len(entries)+1, err)
	}
	var risen []message.Entry
	for _, entry := range entries {
		switch entry := entry.(type) {
		case message.Flag:
			if a.flag(s.player, entry) {
				risen = append(risen, entry)
			}
		case message.Record:
			a.record(s, entry)
		}
	}
	if pushed && len(risen) > 0 { // an answer does not say who set a flag, or when
		a.tell(x.room, Flagged, s.player, "sets %s", someOf(risen))
	}
	a.stepPools(x)
}

func someOf(entries []message.Entry) string {
	const shown = 4
	var words []string
	for _, entry := range entries[:min(shown, len(entries))] {
		words = append(words, trace.Entry(entry))
	}
	if len(entries) > shown {
		words = append(words, fmt.Sprintf("and %d more", len(entries)-shown))
	}
	return strings.Join(words, ", ")
}

// flag reports whether a flag is higher than any seen before.
func (a *analysis) flag(from *player, f message.Flag) bool {
	flags := from.room.sealed.flags
	held := flags[f.Hash]
	if f.Value == 0 || held != nil && f.Value <= held.Value || held == nil && !a.limits.flags.take() {
		return false
	}
	flags[f.Hash] = &heldFlag{f, a.now, from}
	return true
}

func (x *sealed) finish() {
	for kind, count := range x.kinds {
		if count > 0 {
			x.Kinds[message.Kind(kind).String()] = count
		}
	}
	var sums message.Sums
	byPlace := func(a, b *heldFlag) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Hash, b.Hash))
	}
	for _, f := range slices.SortedFunc(maps.Values(x.flags), byPlace) {
		x.Flags = append(x.Flags, &Flag{f.Moment, f.Category.String(), f.Hash.String(), uint32(f.Value), f.from.Label})
		if x.book.Modes[f.Category] == message.Shared {
			sums[f.Section()] += f.Sum()
		}
	}
	for _, p := range x.pools {
		for _, r := range x.admitted(p) {
			sums[r.Section()] += r.Sum()
		}
		if len(p.Steps) > 0 {
			x.Pools = append(x.Pools, p.Pool)
		}
	}
	slices.SortFunc(x.Pools, func(a, b *Pool) int { return cmp.Compare(a.Hash, b.Hash) })
	for _, p := range x.room.players {
		if p.sums != nil {
			p.LastDigest.sumUp(p.sums, sums)
		}
	}
}

func (d *Digest) sumUp(own *message.Sums, captured message.Sums) {
	var total message.Sum
	for _, sum := range own {
		if total += sum; sum != 0 {
			d.Sums++
		}
	}
	d.Total, d.Explained = fmt.Sprintf("%08x", total), *own == captured
}
