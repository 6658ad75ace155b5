package vectors_test

// These tests know the files only from README.md, and share no type with the code that writes them.

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

type hexed []byte

func (h *hexed) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode([]byte{}, text)
	return err
}

func (h hexed) number() uint64 { return binary.BigEndian.Uint64(h) }

func (h hexed) float() float32 { return math.Float32frombits(binary.BigEndian.Uint32(h)) }

// vector has every member that the README names.
type vector struct {
	syncMembers
	Name, Rule, Failure        string
	Text, Secret, Shown, Label string
	Bytes, Random, Cleaned     hexed
	Locator                    hexed
	MessageKey                 hexed `json:"message_key"`
	Trailing, Limit            int
	Source, Destination        wire.MemberID
	Fields                     *fields
	Arrivals                   []struct {
		At      time.Duration `json:"at_ms"`
		Session hexed
		Counter message.PoseCounter
		Fate    message.PoseFate
	}
}

type fields struct {
	syncFields
	Version, Type, Intent, Flags, Reason, Kind uint8
	Source, Destination, Member                wire.MemberID
	Room, Sequence, Counter                    uint32
	Clock                                      message.Millis `json:"clock_ms"`
	Tag, Payload, Locator, Cookie, Token, Echo hexed
	Client, Session, Nonce                     hexed
	Name, Text, Body, Area, Animation          hexed
	X, Y, Z, Yaw, Frame                        hexed
	Entries, Slots                             []fields
}

func lists(t *testing.T, file string) map[string][]vector {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(contentOf(t, file)))
	decoder.DisallowUnknownFields()
	var all map[string][]vector
	require.NoError(t, decoder.Decode(&all))
	return all
}

// checks holds a check for each list of each file. A check returns the error that a codec gave.
// The tests of reference/session check session.json.
var checks = map[string]map[string]func(*testing.T, vector) error{
	"secrets.json":   {"spellings": checkSpelling, "draws": checkDraw, "keys": checkKeys},
	"datagrams.json": {"framing": parser(wire.Parse, fields.datagram), "tags": checkTag},
	"payloads.json": {
		"connect":   parser(wire.ParseConnect, fields.connect),
		"challenge": parser(wire.ParseChallenge, fields.challenge),
		"joined":    parser(wire.ParseJoined, fields.joined),
		"error":     parser(wire.ParseRefusal, fields.refusal),
		"roster":    parser(wire.ParseRoster, fields.roster),
		"ping":      parser(wire.ParsePing, fields.ping),
		"kick":      parser(wire.ParseKick, fields.kick),
	},
	"names.json":      {"cleaning": checkCleaning},
	"envelopes.json":  {"envelopes": checkEnvelope},
	"pos.json":        {"poses": parser(message.ParsePose, fields.pose), "freshness": checkFreshness},
	"signatures.json": {"keys": checkPlayerKey, "fingerprints": checkFingerprint, "signing": checkSigning, "checks": checkSignature},
	"sync.json": {
		"digests": checkDigest, "charters": parser(parseCharter, fields.charter),
		"sections": checkSection, "entries": parser(parseEntry, fields.entry), "signed": checkSigned,
	},
	"sums.json": {"mix": checkMix, "sections": checkSum, "schemas": checkSchema},
}

func TestCodecsAgreeWithTheCommittedFiles(t *testing.T) {
	for file, ofList := range checks {
		all := lists(t, file)
		require.Len(t, all, len(ofList), "lists in %s", file)
		for list, check := range ofList {
			require.NotEmpty(t, all[list], "%s in %s", list, file)
			for _, v := range all[list] {
				t.Run(list+"/"+v.Name, func(t *testing.T) {
					if err := check(t, v); v.Failure == "" {
						require.NoError(t, err)
					} else {
						require.ErrorIs(t, err, wire.Fault(v.Failure))
					}
				})
			}
		}
	}
}

func TestEveryVectorCanBeLookedUp(t *testing.T) {
	paths, err := filepath.Glob("../features/wire/*.feature")
	require.NoError(t, err)
	var words []string
	for _, path := range paths {
		words = append(words, strings.Fields(contentOf(t, path))...)
	}
	readme := contentOf(t, "README.md")
	for file := range checks {
		for list, all := range lists(t, file) {
			seen := map[string]bool{"": true}
			for _, v := range all {
				assert.False(t, seen[v.Name], "%s: the name %q is empty or taken", list, v.Name)
				seen[v.Name] = true
				assert.True(t, slices.Contains(words, "@"+v.Rule), "%s: there is no rule %q", list, v.Rule)
				assert.True(t, v.Failure == "" || strings.Contains(readme, "| `"+v.Failure+"` |"), "the README lacks %q", v.Failure)
			}
		}
	}
}

func checkSpelling(t *testing.T, v vector) error {
	t.Helper()
	s, err := secret.Parse(v.Text)
	if err == nil {
		assert.Equal(t, v.Secret, s.Reveal())
		assert.Equal(t, v.Shown, s.RevealGrouped())
	}
	return err
}

func checkDraw(t *testing.T, v vector) error {
	t.Helper()
	random := bytes.NewReader(v.Random)
	s, err := secret.Draw(random)
	if err == nil {
		assert.Equal(t, v.Secret, s.Reveal())
		assert.Zero(t, random.Len())
	}
	return err
}

func checkKeys(t *testing.T, v vector) error {
	t.Helper()
	s, err := secret.Parse(v.Secret)
	if err == nil {
		assert.Equal(t, wire.Locator(v.Locator), s.Locator())
		assert.Equal(t, []byte(v.MessageKey), s.MessageKey().Reveal())
		assert.Equal(t, secret.Label(v.Label), s.Label())
	}
	return err
}

func checkTag(t *testing.T, v vector) error {
	t.Helper()
	d, err := wire.Parse(v.Bytes)
	require.NoError(t, err)
	if !wire.NewTagger(wire.Locator(v.Locator)).Verify(d) {
		return wire.Fault("wrong tag")
	}
	return nil
}

func checkCleaning(t *testing.T, v vector) error {
	t.Helper()
	assert.Equal(t, string(v.Cleaned), wire.Clean(string(v.Bytes), v.Limit))
	return nil
}

func checkEnvelope(t *testing.T, v vector) error {
	t.Helper()
	key, route := secret.NewKey([secret.KeySize]byte(v.MessageKey)), envelope.Route{Source: v.Source, Destination: v.Destination}
	var (
		stamp envelope.Stamp
		m     message.Message
	)
	if f := v.Fields; f != nil {
		stamp = envelope.Stamp{Session: wire.Session(f.Session.number()), Counter: envelope.Counter(f.Counter)}
		m = message.Message{Kind: message.Kind(f.Kind), Body: f.Body}
		sealed, err := envelope.Seal(nil, key, route, stamp, m)
		if err != nil {
			return err
		}
		assert.Equal(t, []byte(v.Bytes), sealed)
	}
	e, err := envelope.Parse(v.Bytes)
	if err != nil {
		return err
	}
	opened, err := envelope.Open(key, route, e)
	if err == nil {
		assert.Equal(t, stamp, e.Stamp)
		assert.Equal(t, m, opened)
	}
	return err
}

func checkFreshness(t *testing.T, v vector) error {
	t.Helper()
	var freshness message.Freshness
	for _, a := range v.Arrivals {
		fate := freshness.Judge(node.Time(a.At*time.Millisecond), wire.Session(a.Session.number()), a.Counter)
		assert.Equal(t, a.Fate, fate, "at %d ms", a.At)
	}
	return nil
}

type appender interface{ Append(b []byte) []byte }

func parser[P appender](parse func([]byte) (P, error), build func(fields) P) func(*testing.T, vector) error {
	return func(t *testing.T, v vector) error {
		t.Helper()
		read, err := parse(v.Bytes)
		if err == nil {
			require.NotNil(t, v.Fields, "it parses")
			assert.Equal(t, build(*v.Fields), read)
			assert.Equal(t, []byte(v.Bytes[:len(v.Bytes)-v.Trailing]), build(*v.Fields).Append(nil))
		}
		return err
	}
}

func (f fields) datagram() wire.Datagram {
	return wire.Datagram{Tag: wire.Tag(f.Tag), Payload: f.Payload, Header: wire.Header{
		Version: wire.Version(f.Version), Type: wire.Type(f.Type), Room: wire.RoomID(f.Room),
		Source: f.Source, Destination: f.Destination, Sequence: wire.Sequence(f.Sequence),
	}}
}

func (f fields) connect() wire.Connect {
	return wire.Connect{
		Intent: wire.Intent(f.Intent), Flags: f.Flags, Locator: wire.Locator(f.Locator),
		Client: wire.ClientID(f.Client.number()), Session: wire.Session(f.Session.number()), Nonce: wire.Nonce(f.Nonce.number()),
		Name: string(f.Name), Cookie: wire.Cookie(f.Cookie), Token: wire.Token(f.Token),
	}
}

func (f fields) challenge() wire.Challenge {
	return wire.Challenge{Nonce: wire.Nonce(f.Nonce.number()), Cookie: wire.Cookie(f.Cookie)}
}

func (f fields) joined() wire.Joined {
	return wire.Joined{Member: f.Member, Nonce: wire.Nonce(f.Nonce.number()), Token: wire.Token(f.Token), Roster: f.roster()}
}

func (f fields) refusal() wire.Refusal {
	return wire.Refusal{Reason: wire.Reason(f.Reason), Nonce: wire.Nonce(f.Nonce.number()), Text: string(f.Text)}
}

func (f fields) roster() wire.Roster {
	roster := wire.Roster{}
	for _, e := range f.Entries {
		roster = append(roster, wire.Entry{
			Member: e.Member, Marks: wire.Marks(e.Flags), Session: wire.Session(e.Session.number()), Name: string(e.Name),
		})
	}
	return roster
}

func (f fields) ping() wire.Ping { return wire.Ping(f.Echo) }

func (f fields) kick() wire.Kick {
	return wire.Kick{Member: f.Member, Session: wire.Session(f.Session.number())}
}

func (f fields) pose() message.Pose {
	pose := message.Pose{
		Counter: message.PoseCounter(f.Counter), Clock: f.Clock, Flags: message.PoseFlags(f.Flags), Area: string(f.Area),
		X: f.X.float(), Y: f.Y.float(), Z: f.Z.float(), Yaw: f.Yaw.float(),
	}
	for _, s := range f.Slots {
		pose.Slots = append(pose.Slots, message.Slot{Animation: string(s.Animation), Frame: s.Frame.float()})
	}
	return pose
}
