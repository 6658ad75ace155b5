package capture_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node/impair"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

func retag(s secret.Secret, datagram []byte) []byte {
	d, err := wire.Parse(datagram)
	if err != nil {
		return datagram
	}
	d.Tag = wire.NewTagger(s.Locator()).Tag(d)
	return d.Append(nil)
}

// forgery is an honest capture at the relay, to whose end a test adds frames.
type forgery struct {
	*trio
	packets []capturetest.Packet
	guilty  packets.Frame // the last that was added
}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// last returns the latest datagram of a type from Tomas, or to him.
func (f *forgery) last(t wire.Type, fromTomas bool) wire.Datagram {
	for _, p := range slices.Backward(f.Seen["relay"]) {
		if d := ok(wire.Parse(p.Payload)); d.Type == t && (fromTomas && p.From == f.tomas.Address() || !fromTomas && p.To == f.tomas.Address()) {
			d.Payload = slices.Clone(d.Payload)
			return d
		}
	}
	panic("no " + t.String())
}

func (f *forgery) add(fromTomas bool, datagram []byte) {
	p := capturetest.Packet{At: f.packets[len(f.packets)-1].At + 3*sec, From: capturetest.Relay, To: f.tomas.Address(), Payload: datagram}
	if fromTomas {
		p.From, p.To = p.To, p.From
	}
	f.packets = append(f.packets, p)
	f.guilty = packets.Frame(len(f.packets))
}

const up, down = true, false

// change adds the latest datagram of a type again, changed and with a good tag.
func change(t wire.Type, fromTomas bool, edit func(*forgery, *wire.Datagram)) func(*forgery) {
	return func(f *forgery) {
		d := f.last(t, fromTomas)
		edit(f, &d)
		f.add(fromTomas, retag(f.Secret, d.Append(nil)))
	}
}

func cutShort(t wire.Type, fromTomas bool) func(*forgery) {
	return change(t, fromTomas, func(_ *forgery, d *wire.Datagram) { d.Payload = d.Payload[:3] })
}

func mistag(t wire.Type, fromTomas bool) func(*forgery) {
	return func(f *forgery) {
		d := f.last(t, fromTomas)
		d.Tag[0]++
		f.add(fromTomas, d.Append(nil))
	}
}

func connect(edit func(*forgery, *wire.Datagram, *wire.Connect)) func(*forgery) {
	return change(wire.TypeConnect, up, func(f *forgery, d *wire.Datagram) {
		c := ok(wire.ParseConnect(d.Payload))
		edit(f, d, &c)
		d.Payload = c.Append(nil)
	})
}

func roster(edit func(wire.Roster)) func(*forgery) {
	return change(wire.TypeRoster, down, func(_ *forgery, d *wire.Datagram) {
		r := ok(wire.ParseRoster(d.Payload))
		edit(r)
		d.Payload, d.Sequence = r.Append(nil), d.Sequence+100
	})
}

// misdeliver has a copy go to Tomas, and then a roster show that he still has his seat.
func misdeliver(edit func(*forgery, *wire.Datagram)) func(*forgery) {
	return func(f *forgery) {
		change(wire.TypeData, down, edit)(f)
		guilty := f.guilty
		roster(func(wire.Roster) {})(f)
		f.guilty = guilty
	}
}

// speaker is a member with a key that the test holds. It takes the seat of Tomas, in a new session.
type speaker struct {
	*forgery
	key     eddsa.PrivateKey
	seat    message.Seat
	counter envelope.Counter
}

func speak(act func(*speaker)) func(*forgery) {
	return func(f *forgery) {
		s := &speaker{forgery: f, key: eddsa.NewKey(eddsa.Seed{1}), seat: message.Seat{Member: 2, Session: 77}}
		roster(func(r wire.Roster) { r[1].Session = s.seat.Session })(f)
		s.say(message.KindDigest, s.digest("Tomas", s.key).Append(nil))
		act(s)
	}
}

func (s *speaker) say(kind message.Kind, body []byte) {
	s.counter++
	change(wire.TypeData, up, func(f *forgery, d *wire.Datagram) {
		d.Destination = wire.Everyone
		d.Payload = ok(envelope.Seal(nil, f.Secret.MessageKey(), envelope.Route{Source: d.Source, Destination: d.Destination},
			envelope.Stamp{Session: s.seat.Session, Counter: s.counter}, message.Message{Kind: kind, Body: body}))
	})(s.forgery)
}

func (s *speaker) digest(name string, key eddsa.PrivateKey) message.Digest {
	return message.Digest{Identity: message.Identity{Name: name}.Sign(s.Secret.Context(), s.seat, key)}
}

func (s *speaker) section(key eddsa.PrivateKey, entry message.Entry) {
	section := message.Section{Counter: 1}
	section.Add(entry)
	s.say(message.KindSection, section.Sign(s.Secret.Context(), s.seat, key).Append(nil))
}

var (
	otherKey = eddsa.NewKey(eddsa.Seed{2})
	chest    = message.Flag{Hash: capturetest.Chest, Value: 1}
)

var breaches = map[string]func(*forgery){
	"datagram.framing":   func(f *forgery) { f.add(up, append(f.last(wire.TypePing, up).Append(nil), 0)) },
	"datagram.types":     change(wire.TypePing, up, func(_ *forgery, d *wire.Datagram) { d.Type = 40 }),
	"payload.connect":    cutShort(wire.TypeConnect, up),
	"payload.challenge":  cutShort(wire.TypeChallenge, down),
	"payload.joined":     cutShort(wire.TypeJoined, down),
	"payload.roster":     cutShort(wire.TypeRoster, down),
	"payload.ping":       cutShort(wire.TypePing, up),
	"payload.error":      change(wire.TypePong, down, func(_ *forgery, d *wire.Datagram) { d.Type = wire.TypeError }),
	"payload.kick":       change(wire.TypePing, up, func(_ *forgery, d *wire.Datagram) { d.Type = wire.TypeKick }),
	"envelope.malformed": cutShort(wire.TypeData, up),

	"connect.request":      mistag(wire.TypeConnect, up),
	"connect.same-attempt": connect(func(_ *forgery, _ *wire.Datagram, c *wire.Connect) { c.Nonce++ }),
	"connect.fresh-ids":    connect(func(_ *forgery, d *wire.Datagram, c *wire.Connect) { c.Nonce++; d.Sequence++ }),
	"send.no-secret":       connect(func(f *forgery, _ *wire.Datagram, c *wire.Connect) { c.Name = f.Secret.RevealGrouped() }),
	"join.answers":         mistag(wire.TypeChallenge, down),
	"connect.bad-joined":   change(wire.TypeJoined, down, func(_ *forgery, d *wire.Datagram) { d.Room = 0 }),
	"roster.contents":      change(wire.TypeJoined, down, func(_ *forgery, d *wire.Datagram) { d.Payload[0] = 8 }),

	"payload.roster-numbers": roster(func(r wire.Roster) { r[2].Member = 1 }),
	"roster.maker":           roster(func(r wire.Roster) { r[2].Marks = wire.Maker }),
	"roster.clean-names":     roster(func(r wire.Roster) { r[2].Name = "\x1b[2J" }),
	"roster.sequence":        change(wire.TypeRoster, down, func(_ *forgery, d *wire.Datagram) { d.Sequence-- }),
	"guard.readable":         mistag(wire.TypePong, down),
	"guard.tag": func(f *forgery) {
		d := f.last(wire.TypeData, down)
		d.Payload[10]++ // a counter that nobody has sent
		f.add(down, d.Append(nil))
	},
	"forward.unchanged": change(wire.TypeData, down, func(_ *forgery, d *wire.Datagram) { d.Sequence++ }),
	"forward.everyone":  misdeliver(func(f *forgery, d *wire.Datagram) { *d = f.last(wire.TypeData, up) }),
	"forward.one": misdeliver(func(f *forgery, d *wire.Datagram) {
		e := ok(envelope.Parse(d.Payload))
		e.Counter++
		d.Destination = 8
		d.Payload = ok(envelope.Seal(nil, f.Secret.MessageKey(), envelope.Route{Source: d.Source, Destination: 8}, e.Stamp, message.Message{Kind: 240}))
	}),
	"removal.refused-again": func(f *forgery) {
		change(wire.TypePong, down, func(_ *forgery, d *wire.Datagram) {
			d.Type, d.Payload = wire.TypeError, wire.Refusal{Reason: wire.Removed}.Append(nil)
		})(f)
		connect(func(_ *forgery, _ *wire.Datagram, c *wire.Connect) { c.Session = 77 })(f)
		roster(func(r wire.Roster) { r[1].Session = 77 })(f)
	},

	"send.sealed":   mistag(wire.TypePing, up),
	"send.counter":  change(wire.TypeData, up, func(_ *forgery, d *wire.Datagram) { d.Payload[len(d.Payload)-1]++ }),
	"replay.repeat": change(wire.TypeData, up, func(*forgery, *wire.Datagram) {}),
	"replay.lone-older": speak(func(s *speaker) {
		first := s.packets[len(s.packets)-1].Payload
		s.counter += 63
		s.say(240, nil)
		s.add(up, first)
	}),

	"check.pos":         speak(func(s *speaker) { s.say(message.KindPos, message.Pose{}.Append(nil)) }),
	"layout.digest":     speak(func(s *speaker) { s.say(message.KindDigest, []byte{message.SyncVersion}) }),
	"layout.section":    speak(func(s *speaker) { s.say(message.KindSection, []byte{message.SyncVersion}) }),
	"identity.dispute":  speak(func(s *speaker) { s.say(message.KindDigest, s.digest("Tomas", otherKey).Append(nil)) }),
	"identity.one-name": speak(func(s *speaker) { s.say(message.KindDigest, s.digest("Olle", s.key).Append(nil)) }),
	"identity.own": speak(func(s *speaker) {
		d := s.digest("Tomas", s.key)
		d.Identity.Before++
		s.say(message.KindDigest, d.Append(nil))
	}),
	"charter.signature": speak(func(s *speaker) {
		d := s.digest("Tomas", s.key)
		d.Charter = message.Charter{Epoch: 1}.Sign(secret.Context{}, s.key)
		s.say(message.KindDigest, d.Append(nil))
	}),
	"section.own":  speak(func(s *speaker) { s.section(otherKey, chest) }),
	"section.once": speak(func(s *speaker) { s.section(s.key, chest); s.section(s.key, chest) }),
	"pool.bounds": speak(func(s *speaker) {
		s.section(s.key, message.Record{Category: message.Keys, Hash: capturetest.Keys, Gains: 1 << 21}.Sign(s.Secret.Context(), s.key))
	}),
}

func TestEachBreachIsNamedWithItsFrame(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	for rule, commit := range breaches {
		t.Run(rule, func(t *testing.T) {
			f := &forgery{trio: r, packets: slices.Clone(r.Seen["relay"])}
			commit(f)
			report := read(t, f.packets, r.Secret)
			require.Len(t, report.Findings, 1, "%q", broken(report))
			finding := report.Findings[0]
			assert.Equal(t, rule, finding.Rule)
			assert.Equal(t, []packets.Frame{f.guilty}, finding.Frames)
			assert.NotEmpty(t, finding.Sentence)
		})
	}
}

func TestAReplayIsNamedOnceWhereverItIsSeen(t *testing.T) {
	r := newTrio(t, 1, impair.Conditions{})
	f := &forgery{trio: r, packets: slices.Clone(r.Seen["Tomas"])}
	f.add(down, f.last(wire.TypeData, down).Append(nil))
	report := read(t, f.packets, secret.Secret{})
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "replay.repeat", report.Findings[0].Rule)

	f = &forgery{trio: r, packets: slices.Clone(r.Seen["relay"])}
	f.add(up, f.last(wire.TypeData, up).Append(nil))
	forwarded := f.packets[len(f.packets)-1]
	forwarded.From, forwarded.To = capturetest.Relay, r.mira.Address()
	report = read(t, append(f.packets, forwarded), secret.Secret{})
	require.Equal(t, []string{"replay.repeat by Tomas"}, broken(report))
	assert.Equal(t, 1, report.Findings[0].Count)
}

func TestEachRuleThatCanBeNamedIsInTheFeaturesAndTheDocs(t *testing.T) {
	docs := string(ok(os.ReadFile("../../docs/captures.md")))
	named := map[string]bool{}
	for _, path := range ok(filepath.Glob("*.go")) {
		if !strings.HasSuffix(path, "_test.go") {
			for _, match := range regexp.MustCompile(`"([a-z]+\.[a-z-]+)"`).FindAllStringSubmatch(string(ok(os.ReadFile(path))), -1) {
				named[match[1]] = true
			}
		}
	}
	for rule := range named {
		assert.True(t, slices.ContainsFunc(ok(suite()).Rules, func(r *catalog.Rule) bool { return r.Name == rule }), "features/ has no %s", rule)
		assert.Contains(t, docs, "`"+rule+"`")
	}
	for rule := range breaches {
		assert.True(t, named[rule], rule)
	}
}
