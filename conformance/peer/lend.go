package peer

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/wire"
)

// A tester with one address has one network's budgets: 20 joins and then one every 3 s, and 8 rooms, each of which
// keeps its place for ten minutes once a second player was in it. So its scenarios take turns in one room, whose
// members stay from one scenario to the next. A second room stands in if the first is spoiled. With more
// addresses a stage may lend its room too, to leave fewer rooms behind.
const (
	maxLentRooms = 2
	joinInterval = 3020 * time.Millisecond // a little slow, so that clocks may differ
	joinBurst    = 20
	// ghostTime is enough for the relay to drop a player that an earlier scenario left behind.
	ghostTime = 22 * time.Second
)

type lender struct {
	room    *Room
	members []*Player // the maker first
	used    int
}

// ghostPatience is short where another room can be had.
func (s *Stage) ghostPatience() time.Duration {
	if s.OneAddress() {
		return ghostTime
	}
	return s.Patience()
}

func (l *lender) withoutGhosts() bool {
	return !slices.ContainsFunc(l.members[0].Roster, func(e wire.Entry) bool {
		return !slices.ContainsFunc(l.members, func(p *Player) bool { return p.Seat.Session == e.Session })
	})
}

// Borrow returns the lent room with exactly these players in it. The first is its maker.
func (s *Stage) Borrow(names []string) (*Room, []*Player, error) {
	l := &s.lender
	for range maxLentRooms + 1 {
		if l.room == nil && l.used == maxLentRooms && s.OneAddress() {
			return nil, nil, catalog.Undecided("both of the rooms that one address may use are spoiled; run the rest again with --only")
		}
		if l.room == nil {
			l.room, l.members = s.NewRoom(), nil
			l.used++
		}
		refused := s.seat(names)
		switch {
		case refused == nil && s.Wait(l.withoutGhosts, s.ghostPatience()):
			s.Inbox = nil
			return l.room, slices.Clone(l.members), nil
		case refused == nil:
			s.retire()
		case len(l.members) == 0: // the room was never made, and takes no place
			l.room, l.used = nil, l.used-1
			return nil, nil, Refused{refused}
		case refused.RefusedFor(wire.Removed) && l.used == maxLentRooms:
			return nil, nil, catalog.OutOfReach("the relay bars the whole IP address of a removed player; judge it on loopback")
		case refused.RefusedFor(wire.Removed):
			s.retire()
		default:
			return nil, nil, Refused{refused}
		}
	}
	return nil, nil, catalog.Undecided("the roster of a new room lists a player who is not in it")
}

// Refused is the error of a player who could not be put into the lent room.
type Refused struct{ Attempt *Attempt }

func (r Refused) Error() string { return fmt.Sprintf("%s was not admitted", r.Attempt.Player.Name) }

// seat sends away who is not named and brings in who is missing. It returns an attempt that failed, or nil.
func (s *Stage) seat(names []string) *Attempt {
	l := &s.lender
	seated := make([]*Player, len(names))
	for i, p := range l.members {
		if place := slices.Index(names, p.Name); i == 0 || place > 0 {
			seated[max(place, 0)] = p
		} else {
			p.Leave()
		}
	}
	defer func() { l.members = slices.DeleteFunc(seated, func(p *Player) bool { return p == nil }) }()
	for i, name := range names {
		if seated[i] != nil {
			continue
		}
		p, intent := s.NewPlayer(name, s.NewSite()), wire.Join
		if i == 0 {
			intent = wire.Create
		}
		if a := p.Ask(p.NewRequest(intent, l.room), AnswerChallenges); !a.Is(wire.TypeJoined) {
			return a
		}
		seated[i] = p
	}
	return nil
}

// takeBack ends a scenario's turn. After a pass, members that are as a Given would make them stay for the next.
func (s *Stage) takeBack(passed bool) {
	l := &s.lender
	var maker *Player
	if len(l.members) > 0 {
		maker = l.members[0]
		l.members = l.members[:1]
	}
	for _, p := range s.players {
		plain := p.Seat.Room == l.room && !p.Silent() && p.Seat.Request.Name == p.Name && p.Seat.Request.Client == p.Client
		switch {
		case p == maker || !p.Present:
		case passed && plain:
			l.members = append(l.members, p)
		default:
			p.Leave()
		}
	}
	if maker != nil && (!passed || maker.Silent()) && !s.reinstate(maker) {
		s.retire()
	}
}

// reinstate reports whether the maker still is one, if need be after a rejoin.
func (s *Stage) reinstate(maker *Player) bool {
	if s.Complete(maker.NewPing().Send()) != nil {
		rejoin := maker.NewRequest(wire.Join, s.lender.room)
		rejoin.Token = maker.Seat.Token
		if !maker.Ask(rejoin, AnswerChallenges).Is(wire.TypeJoined) {
			return false
		}
	}
	maker.Present = true
	maker.KeepAlive()
	own, _ := maker.Roster.Find(maker.Seat.Member)
	return own.Marks.Has(wire.Maker)
}

func (s *Stage) retire() {
	s.Close()
	s.lender.room, s.lender.members = nil, nil
}

// askPaced keeps to the network's joins. An earlier run may have used them up, which the first ERROR 4 shows.
func (p *Player) askPaced(r Request, manner Manner) *Attempt {
	s := p.stage
	if p.Site.joins == nil {
		p.Site.joins = rate.NewLimiter(rate.Every(joinInterval), joinBurst)
	}
	mayCost := manner == AnswerChallenges || r.Cookie != wire.Cookie{} || r.Token != wire.Token{}
	for try := 1; ; try++ {
		if mayCost {
			s.pace(p.Site.joins)
		}
		a := p.Start(r, manner)
		s.Finish(a)
		if !a.RefusedFor(wire.NetworkLimit) || try > tries {
			return a
		}
		r, mayCost = a.Request, true
		p.Site.joins = rate.NewLimiter(rate.Every(joinInterval), joinBurst)
		p.Site.joins.AllowN(s.clock(), joinBurst)
	}
}
