package vectors_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// TestInteropVectors checks the codecs against upstream's own vectors, which are not part of this project.
func TestInteropVectors(t *testing.T) {
	const name = "upstream-vectors.txt"
	dir := os.Getenv("COOPSPEC_INTEROP")
	if dir == "" {
		t.Skip("COOPSPEC_INTEROP is not set")
	}
	content, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s has no %s", dir, name)
	}
	require.NoError(t, err)

	t.Run(name, func(t *testing.T) {
		checked := 0
		for i, text := range strings.Split(string(content), "\n") {
			text = strings.TrimSuffix(text, "\r")
			if strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "#") {
				(&line{t: t, where: fmt.Sprintf("line %d", i+1), rest: text}).check()
				checked++
			}
		}
		require.NotZero(t, checked, "the file has no data line")
		t.Logf("checked %d lines", checked)
	})
}

// line hands out the tokens of one data line in order.
type line struct {
	t     *testing.T
	where string
	rest  string
}

func (l *line) check() {
	kinds := map[string]func(){
		"hmac": l.hmac, "secret": l.spelling, "keys": l.keys, "dgram": l.datagram, "badtag": l.badTag,
		"connect": l.connect, "challenge": l.challenge, "roster": l.roster, "joined": l.joined, "error": l.refusal,
		"kick": l.kick, "sealed": l.sealed, "pos": l.pose, "reject": l.reject,
	}
	kind := l.word()
	require.NotNil(l.t, kinds[kind], "%s: unknown kind %q", l.where, kind)
	if kind != "secret" && kind != "keys" && kind != "reject" {
		l.where += ", " + kind + " " + l.word()
	}
	kinds[kind]()
	assert.Empty(l.t, l.rest, "%s: tokens left over", l.where)
}

func (l *line) word() (word string) {
	word, l.rest, _ = strings.Cut(l.rest, " ")
	require.NotEmpty(l.t, word, "%s: a token is missing", l.where)
	return word
}

// parts takes a token of the form a:b:c, as a line of its own.
func (l *line) parts() *line {
	return &line{t: l.t, where: l.where, rest: strings.ReplaceAll(l.word(), ":", " ")}
}

func (l *line) bytes() []byte {
	b, err := hex.AppendDecode([]byte{}, []byte(strings.TrimPrefix(l.word(), "-")))
	require.NoError(l.t, err, l.where)
	return b
}

func (l *line) block() [16]byte {
	b := l.bytes()
	require.Len(l.t, b, 16, l.where)
	return [16]byte(b)
}

func (l *line) number(base, bits int) uint64 {
	n, err := strconv.ParseUint(l.word(), base, bits)
	require.NoError(l.t, err, l.where)
	return n
}

func (l *line) uint8() uint8   { return uint8(l.number(10, 8)) }
func (l *line) uint32() uint32 { return uint32(l.number(10, 32)) }
func (l *line) uint64() uint64 { return l.number(16, 64) }

func (l *line) float() float32 {
	f, err := strconv.ParseFloat(l.word(), 32)
	require.NoError(l.t, err, l.where)
	return float32(f)
}

func (l *line) secret() secret.Secret {
	s, err := secret.Parse(l.word())
	require.NoError(l.t, err, l.where)
	return s
}

// bothWays checks that b parses to want, and that want is written as b.
func bothWays[P appender](l *line, parse func([]byte) (P, error), b []byte, want P) {
	got, err := parse(b)
	require.NoError(l.t, err, l.where)
	assert.Equal(l.t, want, got, l.where)
	assert.Equal(l.t, b, want.Append(nil), l.where)
}

// These lines have keys and messages that no datagram has, so they can only show that both sides mean the same HMAC.
func (l *line) hmac() {
	mac := hmac.New(sha256.New, l.bytes())
	mac.Write(l.bytes())
	assert.Equal(l.t, l.bytes(), mac.Sum(nil), l.where)
}

func (l *line) spelling() {
	want, got := l.word(), "-"
	if s, err := secret.Parse(l.rest); err == nil {
		got = s.Reveal()
	}
	l.rest = ""
	assert.Equal(l.t, want, got, l.where)
}

func (l *line) keys() {
	s := l.secret()
	assert.Equal(l.t, wire.Locator(l.block()), s.Locator(), l.where)
	assert.Equal(l.t, l.bytes(), s.MessageKey().Reveal(), l.where)
}

func (l *line) datagram() {
	var (
		tagger   *wire.Tagger
		untagged bool
	)
	if l.rest, untagged = strings.CutPrefix(l.rest, "- "); !untagged {
		tagger = wire.NewTagger(l.secret().Locator())
	}
	d := wire.Datagram{Header: wire.Header{
		Version: wire.Version(l.uint8()), Type: wire.Type(l.uint8()), Room: wire.RoomID(l.uint32()),
		Source: wire.MemberID(l.uint8()), Destination: wire.MemberID(l.uint8()), Sequence: wire.Sequence(l.uint32()),
	}, Payload: l.bytes()}
	b := l.bytes()
	if !untagged {
		packed, err := tagger.Pack(nil, d.Header, d.Payload)
		require.NoError(l.t, err, l.where)
		assert.Equal(l.t, b, packed, l.where)
		d.Tag = tagger.Tag(d)
		assert.True(l.t, tagger.Verify(d), l.where)
	}
	bothWays(l, wire.Parse, b, d)
}

func (l *line) badTag() {
	tagger := wire.NewTagger(l.secret().Locator())
	d, err := wire.Parse(l.bytes())
	require.NoError(l.t, err, l.where)
	assert.False(l.t, tagger.Verify(d), l.where)
}

func (l *line) connect() {
	want := wire.Connect{
		Intent: wire.Intent(l.uint8()), Flags: l.uint8(), Locator: l.block(),
		Client: wire.ClientID(l.uint64()), Session: wire.Session(l.uint64()), Nonce: wire.Nonce(l.uint64()),
		Name: string(l.bytes()), Cookie: l.block(), Token: l.block(),
	}
	bothWays(l, wire.ParseConnect, l.bytes(), want)
}

func (l *line) challenge() {
	bothWays(l, wire.ParseChallenge, l.bytes(), wire.Challenge{Nonce: wire.Nonce(l.uint64()), Cookie: l.block()})
}

func (l *line) entries() wire.Roster {
	roster := wire.Roster{}
	for l.rest != "" {
		e := l.parts()
		roster = append(roster, wire.Entry{
			Member: wire.MemberID(e.uint8()), Marks: wire.Marks(e.uint8()), Session: wire.Session(e.uint64()), Name: string(e.bytes()),
		})
	}
	return roster
}

func (l *line) roster() { bothWays(l, wire.ParseRoster, l.bytes(), l.entries()) }

func (l *line) joined() {
	bothWays(l, wire.ParseJoined, l.bytes(), wire.Joined{
		Member: wire.MemberID(l.uint8()), Nonce: wire.Nonce(l.uint64()), Token: l.block(), Roster: l.entries(),
	})
}

func (l *line) refusal() {
	bothWays(l, wire.ParseRefusal, l.bytes(), wire.Refusal{
		Reason: wire.Reason(l.uint8()), Nonce: wire.Nonce(l.uint64()), Text: string(l.bytes()),
	})
}

func (l *line) kick() {
	bothWays(l, wire.ParseKick, l.bytes(), wire.Kick{Member: wire.MemberID(l.uint8()), Session: wire.Session(l.uint64())})
}

func (l *line) sealed() {
	key := l.secret().MessageKey()
	route := envelope.Route{Source: wire.MemberID(l.uint8()), Destination: wire.MemberID(l.uint8())}
	stamp := envelope.Stamp{Session: wire.Session(l.uint64()), Counter: envelope.Counter(l.uint32())}
	m := message.Message{Kind: message.Kind(l.uint8()), Body: l.bytes()}
	payload := l.bytes()

	e, err := envelope.Parse(payload)
	require.NoError(l.t, err, l.where)
	assert.Equal(l.t, stamp, e.Stamp, l.where)
	opened, err := envelope.Open(key, route, e)
	require.NoError(l.t, err, l.where)
	assert.Equal(l.t, m, opened, l.where)
	sealed, err := envelope.Seal(nil, key, route, stamp, m)
	require.NoError(l.t, err, l.where)
	assert.Equal(l.t, payload, sealed, l.where)
}

func (l *line) pose() {
	body := l.bytes()
	want := message.Pose{
		Counter: message.PoseCounter(l.uint32()), Clock: message.Millis(l.uint32()), Flags: message.PoseFlags(l.uint8()),
		Area: string(l.bytes()), X: l.float(), Y: l.float(), Z: l.float(), Yaw: l.float(),
	}
	for l.rest != "" {
		s := l.parts()
		want.Slots = append(want.Slots, message.Slot{Animation: string(s.bytes()), Frame: s.float()})
	}
	bothWays(l, message.ParsePose, body, want)
}

func errorOf[P any](parse func([]byte) (P, error)) func([]byte) error {
	return func(b []byte) error {
		_, err := parse(b)
		return err
	}
}

func (l *line) reject() {
	parsers := map[string]func([]byte) error{
		"dgram": errorOf(wire.Parse), "connect": errorOf(wire.ParseConnect), "challenge": errorOf(wire.ParseChallenge),
		"roster": errorOf(wire.ParseRoster), "joined": errorOf(wire.ParseJoined), "error": errorOf(wire.ParseRefusal),
		"kick": errorOf(wire.ParseKick), "sealed": errorOf(envelope.Parse), "pos": errorOf(message.ParsePose),
	}
	kind, name := l.word(), l.word()
	require.NotNil(l.t, parsers[kind], "%s: unknown parser %q", l.where, kind)
	assert.Error(l.t, parsers[kind](l.bytes()), "%s, reject %s %s", l.where, kind, name)
}
