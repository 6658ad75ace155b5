// Package mirror is a member that keeps a room's progress while its players come and go, and needs no game's table.
// It learns the schema, holds the flags and pool records, and passes them on. It originates nothing: see docs/mirror.md.
//
// Make one with [New], put it on a network with [Mirror.Attach], and run the network. It joins by itself, waits for a
// missing room, and never makes one. While its view's State is [progress.Unconfirmed], show the user the view's Signer
// and give what they confirm to [Mirror.Confirm]. To end it, call [Mirror.Exit] and run the network until
// [Mirror.Exited], for at most [game.Goodbye].
package mirror

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/netip"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

// DefaultName is the same at every start, since another name would be a new offer to every player.
const DefaultName = "Mirror"

// ErrNoProfile is why [New] fails without a profile.
var ErrNoProfile = errors.New("a mirror needs a profile for its key, or each start is a new offer to every player")

// Config is what one start of a mirror begins with.
type Config struct {
	Name  string      // DefaultName unless set
	Relay node.Finder // such as a settings.Server's Find
	Room  secret.Secret
	// Maker is the key that signs the room's rules, if the user has given it in advance: see [message.ParseFingerprint].
	Maker message.KeyID
	// Profile keeps the mirror's key for each room. Its save is never touched.
	Profile profile.Profile
	Log     io.Writer // gets one whole line with each Write; nil for none

	// Random is crypto/rand's and Verify is [eddsa.Verify], unless set. Set them only in a simulation.
	Random io.Reader
	Verify progress.Verifier
}

// Mirror is a [node.Node]. It is not safe for concurrent use.
type Mirror struct {
	client *session.Client
	sync   *progress.Mirror
	port   node.Port // nil unless attached by Attach
	log    journal
	ended  session.Cause
	now    node.Time
}

// New returns a mirror that joins its room as soon as a network runs it. It fails without a relay or a secret, and if
// its key can be neither read nor kept.
func New(config Config) (*Mirror, error) {
	if config.Profile == nil {
		return nil, ErrNoProfile
	}
	m := &Mirror{log: journal{Log: game.NewLog(config.Log)}}
	m.client = session.New(session.Config{
		Name: cmp.Or(config.Name, DefaultName), Relay: config.Relay, Persistent: true, Random: config.Random, Observe: m.onSession,
	})
	if err := m.client.Join(config.Room); err != nil {
		return nil, err
	}
	seed, err := lastingSeed(config)
	if err != nil {
		return nil, err
	}
	m.sync = progress.NewMirror(seed, config.Verify, func(event progress.Event) { m.log.Sync(m.now, event) })
	if config.Maker != 0 {
		return m, m.sync.Confirm(config.Maker)
	}
	return m, nil
}

func lastingSeed(config Config) (eddsa.Seed, error) {
	fresh, err := player.DrawSeed(cmp.Or(config.Random, rand.Reader))
	if err != nil {
		return fresh, err
	}
	seed, err := config.Profile.MirrorSeed(config.Room, fresh)
	if errors.Is(err, profile.ErrDamaged) {
		return seed, fmt.Errorf("%w; move it aside for a new one, which every player then has to accept", err)
	}
	return seed, err
}

// Attach puts the mirror on a network, and has every later command reschedule it there. The zero address is every one
// of the machine, and port 0 any free one.
func (m *Mirror) Attach(network node.Network, address netip.AddrPort) (node.Port, error) {
	port, err := network.Attach(address, m)
	if err == nil {
		m.port = port
	}
	return port, err
}

// Receive implements [node.Node].
func (m *Mirror) Receive(now node.Time, from node.Endpoint, datagram []byte, out node.Sender) {
	m.now = now
	m.client.Receive(now, from, datagram, out)
	m.log.follow(now, m.sync.View())
}

// Due implements [node.Node].
func (m *Mirror) Due() node.Time { return min(m.client.Due(), m.sync.Due(), m.log.due()) }

// Wake implements [node.Node].
func (m *Mirror) Wake(now node.Time, out node.Sender) {
	m.now = now
	m.client.Wake(now, out)
	m.sync.Wake(now, func(to wire.MemberID, sent message.Message) { _ = m.client.Send(to, sent) }) // digests repair a refusal
	m.client.Wake(now, out)
	m.log.follow(now, m.sync.View())
}

func (m *Mirror) onSession(now node.Time, event session.Event) {
	m.log.Session(now, event)
	switch event := event.(type) {
	case session.RosterTaken:
		m.sync.SetRoster(now, player.RosterOf(event.View))
	case session.Delivered:
		m.sync.Receive(now, event.From, event.Message)
	case session.RoomGone:
		m.sync.Leave()
	case session.Ended:
		m.ended = event.Cause
		m.sync.Leave()
	}
}

// Confirm names the maker's key: the one that the user was shown or typed, never simply the latest view's. It stands
// until the mirror exits.
func (m *Mirror) Confirm(maker message.KeyID) error { return m.sync.Confirm(maker) }

// Exit says goodbye, the next time that the network runs.
func (m *Mirror) Exit() {
	m.client.TurnOff()
	if m.port != nil {
		m.port.Reschedule()
	}
}

// Exited reports whether the mirror has nothing left to do: after an Exit, or because the room is full or its maker
// has removed the mirror. The view's Ended says which.
func (m *Mirror) Exited() bool { return m.client.Due() == node.Never }
