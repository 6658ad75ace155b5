package peer

import (
	"slices"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// maxChallenges ends an attempt with a relay that never takes its own cookie.
const maxChallenges = 4

// Request is a CONNECT before it is packed.
type Request struct {
	wire.Connect
	Header wire.Header
	Room   *Room
	// Spoil, if set, changes the packed bytes, and Note says how.
	Spoil func(datagram []byte) []byte
	Note  string
}

// NewRequest returns the first CONNECT of a new attempt, as a game makes it.
func (p *Player) NewRequest(intent wire.Intent, room *Room) Request {
	p.sequence++
	return Request{
		Room:   room,
		Header: wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeConnect, Sequence: p.sequence},
		Connect: wire.Connect{
			Intent: intent, Locator: room.Locator, Client: p.Client, Name: p.Name,
			Session: wire.Session(p.stage.Random.Uint64()), Nonce: wire.Nonce(p.stage.Random.Uint64()),
		},
	}
}

// Pack returns the request's bytes.
func (r Request) Pack() []byte {
	d := wire.Datagram{Header: r.Header, Payload: r.Append(make([]byte, 0, 128))}
	d.Tag = r.Room.Tagger.Tag(d)
	datagram := d.Append(make([]byte, 0, d.Size()))
	if r.Spoil != nil {
		return r.Spoil(datagram)
	}
	return datagram
}

// NewConnect prepares one CONNECT whose answers change nothing in the player.
func (p *Player) NewConnect(r Request) *Exchange {
	e := &Exchange{From: p, Room: r.Room, Bytes: r.Pack(), Note: r.Note, Reply: wire.TypeChallenge, Receivers: []*Player{p}}
	p.stage.exchanges[echo{nonce: r.Nonce}] = e
	return e
}

// Manner says how an attempt meets a CHALLENGE.
type Manner uint8

// The two manners.
const (
	AnswerChallenges Manner = iota
	StopAtChallenge
)

// Attempt is one try at getting into a room. It sends its CONNECT up to three times.
type Attempt struct {
	Player *Player
	// Request has the latest cookie that the attempt was given.
	Request Request
	// Answer is nil if none came that a game would take.
	Answer *Arrival
	// LastSent is when the CONNECT that was answered went out.
	LastSent node.Time

	manner     Manner
	exchange   *Exchange
	challenges int
	due        node.Time
}

// Ask makes one attempt, within the budgets of the player's network, and waits for its end.
func (p *Player) Ask(r Request, manner Manner) *Attempt {
	if p.stage.Lends {
		return p.askPaced(r, manner)
	}
	a := p.Start(r, manner)
	p.stage.Finish(a)
	return a
}

// Start begins an attempt, which goes on while the network runs.
func (p *Player) Start(r Request, manner Manner) *Attempt {
	p.stage.pace(p.Site.challenges)
	p.remember(r.Room)
	p.attempt = &Attempt{Player: p, Request: r, manner: manner}
	p.attempt.connect()
	return p.attempt
}

// Finish waits for the end of the attempts.
func (s *Stage) Finish(attempts ...*Attempt) {
	ended := func() bool {
		return !slices.ContainsFunc(attempts, func(a *Attempt) bool { return a.Player.attempt == a })
	}
	s.Wait(ended, (maxChallenges+1)*(tries+1)*s.Patience())
}

// Is reports whether the attempt was answered with this type.
func (a *Attempt) Is(kind wire.Type) bool { return a.Answer != nil && a.Answer.Type == kind }

// RefusedFor reports whether the attempt was refused for this reason.
func (a *Attempt) RefusedFor(reason wire.Reason) bool {
	return a.Is(wire.TypeError) && a.Answer.Reason == reason
}

func (a *Attempt) connect() {
	a.exchange = a.Player.NewConnect(a.Request)
	a.exchange.attempt = a
	a.send()
}

func (a *Attempt) send() {
	s := a.Player.stage
	a.LastSent, a.due = s.Now(), s.Now().Add(s.Patience())
	if s.Far() && a.exchange.Sends == 0 { // where loss is likely, the first repeat comes soon
		a.due = s.Now().Add(s.RoundTrip*3/2 + 50*time.Millisecond)
	}
	a.exchange.Send()
	a.Player.port.Reschedule()
}

func (a *Attempt) timeOut() {
	if a.exchange.Sends < tries {
		a.send()
	} else {
		a.Player.attempt = nil
	}
}

func (a *Attempt) take(answer *Arrival) {
	p := a.Player
	if p.attempt != a || answer.To != p || answer.Old {
		return
	}
	if a.exchange.Sends > 1 {
		p.stage.noteLoss()
	}
	switch answer.Type {
	case wire.TypeChallenge:
		a.Request.Cookie = answer.Cookie
		if a.challenges++; a.manner == AnswerChallenges && a.challenges <= maxChallenges {
			a.connect()
			return
		}
	case wire.TypeJoined:
		p.Former, p.Seat = p.Seat, Seat{
			Room: a.Request.Room, RoomID: answer.Room, Member: answer.Member, Session: a.Request.Session, Token: answer.Token, Request: a.Request,
		}
		p.Present, p.Roster = true, answer.Roster
		p.KeepAlive()
	default:
	}
	a.Answer, p.attempt = answer, nil
}
