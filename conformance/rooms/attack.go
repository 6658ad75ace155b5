package rooms

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// forger has the room's secret, and a key that nobody accepts.
type forger struct {
	*rand.Rand
	context secret.Context
	sealing secret.Key
	tagger  *wire.Tagger
	key     eddsa.PrivateKey
	sent    uint32
	misled  bool // someone, about what the others hold, since the last rest
}

func newForger(room secret.Secret, seed uint64) forger {
	return forger{
		Rand: rand.New(rand.NewPCG(seed, 1)), context: room.Context(), sealing: room.MessageKey(),
		tagger: wire.NewTagger(room.Locator()), key: room.SigningKey(eddsa.Seed{1}),
	}
}

// overheard is what the forger has recorded on one player's path.
type overheard struct {
	messages [][]byte // the latest
	roster   wire.Header
}

func (o *overheard) record(datagram []byte) {
	const most = 128
	switch d, _ := wire.Parse(datagram); d.Type {
	case wire.TypeData:
		o.messages = append(o.messages[max(0, len(o.messages)-most):], bytes.Clone(datagram))
	case wire.TypeRoster:
		o.roster = d.Header
	}
}

// attack is one player's view of another's seat, through which forgeries reach it.
type attack struct {
	*forger
	from, to *actor
	seat     message.Seat
}

func (r *room) attack(step Step) bool {
	from, to := r.actor(step.Who), r.actor(step.Whom)
	view := from.View()
	if from == to || view.State != session.InRoom || to.View().State != session.InRoom {
		return false
	}
	x := attack{&r.forger, from, to, message.Seat{Member: view.Member, Session: view.Session}}
	switch step.Action {
	case Lies:
		return x.asMember(x.lie)
	case SendsRubbish:
		return x.asMember(x.rubbish)
	case ForgesSection:
		x.sendSection(x.key, message.Flag{Hash: forgedChest, Value: 1}, x.record().Sign(x.context, x.key))
	case ForgesRoster:
		return x.forgeRoster()
	case Replays:
		x.misled = true
		for _, datagram := range slices.Clone(to.messages) {
			to.Inject(datagram)
		}
	default:
		return x.forgeDigest(step.Action)
	}
	return true
}

// asMember signs with the member's true key. Mira is never hostile: the room is hers.
func (x attack) asMember(entries func(eddsa.PrivateKey) []message.Entry) bool {
	room := x.from.room.Secret
	kept, err := x.from.Profile.Pools(room)
	if err != nil || x.from.who == Mira || x.from.Offer().Signer != x.from.room.actor(Mira).key {
		return false
	}
	key := room.SigningKey(kept.Seeds[0])
	if message.IDOf(key.Public()) != x.from.key {
		return false
	}
	x.from.unwelcome = true
	x.sendSection(key, entries(key)...)
	return true
}

func (x attack) record() message.Record {
	number := func() uint32 { return []uint32{0, 1, 7, 1 << 20}[x.IntN(4)] }
	above, below := int32(number()), int32(number())
	return message.Record{
		Category: message.Keys, Hash: keys, PoolsEpoch: x.from.resets, Sequence: 1<<30 + message.RecordSequence(x.sent),
		Base: above - below, Gains: number(), Spends: number(),
	}
}

func (x attack) lie(key eddsa.PrivateKey) []message.Entry {
	x.from.books.Lies()
	return []message.Entry{x.record().Sign(x.context, key)}
}

// rubbish may be enough to get its sender ignored.
func (x attack) rubbish(key eddsa.PrivateKey) []message.Entry {
	stolen := x.record().Sign(x.context, key)
	stolen.Key = x.from.room.Secret.SigningKey(x.from.room.actor(Mira).Profile.Seeds[x.from.room.Secret]).Public()
	entries := []message.Entry{stolen, message.Flag{Hash: forgedChest, Value: 2}, message.Flag{Category: message.Items, Hash: forgedChest, Value: 1}}
	for i := range message.Hash(x.IntN(48)) {
		entries = append(entries, message.Flag{Hash: keys + i, Value: 1})
	}
	return entries
}

func (x attack) sendSection(key eddsa.PrivateKey, entries ...message.Entry) {
	s := message.Section{Schema: schema, Counter: 1<<40 + message.SectionCounter(x.sent)}
	for _, entry := range entries {
		s.Add(entry)
	}
	x.send(message.KindSection, s.Sign(x.context, x.seat, key).Append(nil))
}

// forgeDigest changes the last one that it overheard, since only parts of a digest are signed.
func (x attack) forgeDigest(action Action) bool {
	d, found := x.lastDigest()
	if !found {
		return false
	}
	switch action {
	case ForgesRules:
		d.Charter = message.Charter{
			Epoch: 1 << 20, Modes: message.DefaultModes(), PoolsEpoch: 99,
			Admitted: []message.KeyID{message.IDOf(x.key.Public()), x.to.key}, Removed: []message.KeyID{x.from.key},
		}.Sign(x.context, x.key)
	case ForgesIdentity:
		d.Identity = d.Identity.Sign(x.context, x.seat, x.key)
	default:
		d.Sums = x.to.Sums()
	}
	x.misled = true
	x.send(message.KindDigest, d.Append(nil))
	return true
}

func (x attack) lastDigest() (message.Digest, bool) {
	for _, datagram := range slices.Backward(x.to.messages) {
		d := must(wire.Parse(datagram))
		e := must(envelope.Parse(d.Payload))
		if e.Session != x.seat.Session {
			continue
		}
		if m := must(envelope.Open(x.sealing, envelope.Route{Source: d.Source, Destination: d.Destination}, e)); m.Kind == message.KindDigest {
			digest, _, err := message.ParseDigest(m.Body)
			return digest, err == nil
		}
	}
	return message.Digest{}, false
}

func (x attack) forgeRoster() bool {
	header, view := x.to.roster, x.to.View()
	header.Sequence += 1000
	x.misled = true
	x.inject(header, slices.DeleteFunc(view.Roster, func(e wire.Entry) bool { return e.Member == x.seat.Member }).Append(nil))
	return header.Room == view.Room
}

// send seals with a counter far ahead, which also costs the player the member's next three messages.
func (x attack) send(kind message.Kind, body []byte) {
	x.sent++
	route := envelope.Route{Source: x.seat.Member, Destination: wire.Everyone}
	stamp := envelope.Stamp{Session: x.seat.Session, Counter: 1<<20 + envelope.Counter(x.sent)}
	header := wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeData, Room: x.to.View().Room, Source: route.Source, Destination: route.Destination}
	x.inject(header, must(envelope.Seal(nil, x.sealing, route, stamp, message.Message{Kind: kind, Body: body})))
}

func (x attack) inject(header wire.Header, payload []byte) {
	x.to.Inject(must(x.tagger.Pack(nil, header, payload)))
}
