package peer

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

const pingInterval = 2 * time.Second

// Room is a secret with what follows from it. It need not be open on the relay.
type Room struct {
	Locator wire.Locator
	Tagger  *wire.Tagger
	key     secret.Key
}

// NewRoom draws a secret.
func (s *Stage) NewRoom() *Room {
	drawn, _ := secret.Draw(s.Random) // reading it never fails
	return &Room{Locator: drawn.Locator(), Tagger: wire.NewTagger(drawn.Locator()), key: drawn.MessageKey()}
}

// Retag gives the bytes of a datagram the tag that they should have, however they are framed.
func (r *Room) Retag(datagram []byte) []byte {
	const tagOffset = wire.HeaderSize - len(wire.Tag{})
	mac := hmac.New(sha256.New, r.Locator[:])
	mac.Write(datagram[:tagOffset])
	mac.Write(datagram[wire.HeaderSize:])
	copy(datagram[tagOffset:wire.HeaderSize], mac.Sum(nil))
	return datagram
}

// Seat is what a JOINED gave a player.
type Seat struct {
	Room    *Room
	RoomID  wire.RoomID
	Member  wire.MemberID
	Session wire.Session
	Token   wire.Token
	// Request is the CONNECT that earned it.
	Request Request
}

// Player is a scripted game. While it is present and not silent, it pings as a game does.
type Player struct {
	Name   string
	Client wire.ClientID
	Site   *Site

	// Seat is from its latest JOINED and Former from the one before. Both outlast its stay.
	Seat, Former Seat
	// Present says that, as far as the script knows, it is a member.
	Present bool
	// Roster is the latest that it got for its seat.
	Roster wire.Roster
	// BytesSent counts whole datagrams.
	BytesSent int

	stage    *Stage
	port     node.Port
	oldPort  node.Port
	rooms    []*Room // all that it has asked for
	attempt  *Attempt
	sequence wire.Sequence
	counter  envelope.Counter
	nextPing node.Time
	flawed   int // arrivals
}

// NewPlayer returns a player at a new address of the site.
func (s *Stage) NewPlayer(name string, site *Site) *Player {
	p := &Player{Name: name, Client: wire.ClientID(s.Random.Uint64()), stage: s, nextPing: node.Never}
	p.MoveTo(site, s.NewHost(site))
	s.players = append(s.players, p)
	return p
}

// MoveTo gives the player a new port at this address. Its old one stays open, to show what still goes there.
func (p *Player) MoveTo(site *Site, host netip.Addr) {
	s := &socket{player: p}
	port, err := p.stage.Network.Attach(netip.AddrPortFrom(host, 0), s)
	if err != nil {
		p.stage.broken, port = fmt.Errorf("the tester could not open a socket: %w", err), noPort{}
	}
	s.port, p.oldPort, p.port = port, p.port, port
	p.Site, p.nextPing = site, node.Never
}

// Address returns where the player is now.
func (p *Player) Address() netip.AddrPort { return p.port.Address() }

// Close frees the socket of a player that has served its purpose.
func (p *Player) Close() {
	p.Present = false
	p.port.Close()
}

// Restart makes it a new start of the game, on the same port.
func (p *Player) Restart() {
	p.Client = wire.ClientID(p.stage.Random.Uint64())
	p.Gone()
}

// Gone notes that the player should no longer be a member.
func (p *Player) Gone() {
	p.Present = false
	p.FallSilent()
}

// FallSilent ends its pings, until it is admitted again or told to KeepAlive.
func (p *Player) FallSilent() { p.pingAt(node.Never) }

// KeepAlive starts its pings.
func (p *Player) KeepAlive() { p.pingAt(p.stage.Now().Add(pingInterval)) }

// Silent reports whether it sends no pings.
func (p *Player) Silent() bool { return p.nextPing == node.Never }

func (p *Player) pingAt(next node.Time) {
	p.nextPing = next
	p.port.Reschedule()
}

// Send sends bytes to the relay as they are, and keeps them. The note says in a trace what is odd about them.
func (p *Player) Send(datagram []byte, note string) {
	p.send(trace.Frame{Bytes: datagram, Note: note}, false)
}

// label names the player in a trace.
func (p *Player) label(atOldAddress bool) string {
	if atOldAddress {
		return p.Name + " (old address)"
	}
	return p.Name
}

func (p *Player) send(f trace.Frame, fromOldAddress bool) {
	s, port := p.stage, p.port
	if fromOldAddress {
		port = p.oldPort
	}
	f.At, f.Player, f.Sent = s.Now().Sub(s.began), p.label(fromOldAddress), true
	s.record.Add(f)
	p.BytesSent += len(f.Bytes)
	port.Send(node.Endpoint{Remote: s.Relay}, f.Bytes)
}

func (p *Player) remember(room *Room) {
	if !slices.Contains(p.rooms, room) {
		p.rooms = append(p.rooms, room)
	}
}

// socket is the node behind one of a player's ports.
type socket struct {
	player *Player
	port   node.Port
}

func (s *socket) Receive(now node.Time, from node.Endpoint, datagram []byte, _ node.Sender) {
	s.player.receive(&Arrival{At: now, To: s.player, Old: s.port != s.player.port}, from.Remote, datagram)
}

func (s *socket) Due() node.Time {
	p := s.player
	switch {
	case s.port == nil || s.port != p.port:
		return node.Never
	case p.attempt != nil:
		return min(p.attempt.due, p.nextPing)
	}
	return p.nextPing
}

func (s *socket) Wake(now node.Time, _ node.Sender) {
	p := s.player
	if p.attempt != nil && now >= p.attempt.due {
		p.attempt.timeOut()
	}
	if now >= p.nextPing {
		p.nextPing = now.Add(pingInterval)
		p.NewPing().Quietly().Send()
	}
}

// noPort stands in for a socket that could not be opened, until the attempt ends undecided.
type noPort struct{}

func (noPort) Send(node.Endpoint, []byte) {}
func (noPort) Address() netip.AddrPort    { return netip.AddrPort{} }
func (noPort) Reschedule()                {}
func (noPort) Close()                     {}
