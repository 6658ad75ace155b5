package capture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/wire"
)

// finish completes the report.
func (a *analysis) finish(reader *packets.Reader) error {
	report := a.report
	report.Began, report.Frames, report.Seconds = reader.Began, reader.Frames, seconds(reader.Elapsed)
	a.now = Moment{report.Frames, report.Seconds}
	for t, count := range a.types {
		if count > 0 {
			report.Types[wire.Type(t).String()] = count
		}
	}
	for _, r := range a.rooms {
		if len(r.players) > 0 {
			a.finishRoom(r)
			report.Rooms = append(report.Rooms, r.Room)
		}
	}
	a.listOutsiders()
	a.nameFindings()
	for _, link := range slices.Sorted(maps.Keys(reader.Unreadable)) {
		a.note("%d frames have the link type %d, which conform cannot read. Capture on an Ethernet, loopback or \"any\" interface.",
			reader.Unreadable[link], link)
	}
	a.noteOmissions()
	return a.shortfall()
}

func (a *analysis) shortfall() error {
	switch {
	case a.report.Datagrams == a.limits.foreign:
		return fmt.Errorf("%w, version %d, in this file's %d frames. Capture while a game is in a room, on the interface "+
			"that leads to the relay", ErrNoTraffic, wire.ProtocolVersion, a.report.Frames)
	case !a.Secret.IsZero() && !a.secretAsked && !slices.ContainsFunc(a.rooms, func(r *room) bool { return r.sealed != nil }):
		return fmt.Errorf("%w: no room in this capture has it, so the report has only what needs none. Copy it again "+
			"from the room's maker", ErrWrongSecret)
	}
	return nil
}

// called returns a player's name for a text that is written before the labels are known.
func (p *player) called() string { return cmp.Or(p.Name, fmt.Sprintf("member %d", p.seat().member)) }

func (a *analysis) finishRoom(r *room) {
	taken := map[string]bool{}
	for _, p := range r.players {
		p.Label = p.called()
		for n := 2; taken[p.Label]; n++ {
			p.Label = fmt.Sprintf("%s (%d)", p.called(), n)
		}
		taken[p.Label] = true
		r.Players = append(r.Players, p.Player)
		a.finishSeat(p.seat())
	}
	for _, p := range r.players {
		for _, s := range p.seats {
			if s.over() {
				r.Disconnects = append(r.Disconnects, explain(s))
			}
			s.window = window{}
		}
	}
	slices.SortStableFunc(r.Disconnects, func(a, b Disconnect) int { return cmp.Compare(a.Frame, b.Frame) })
	for i, e := range r.Events {
		if e.who != nil {
			r.Events[i].Player, r.Events[i].who = e.who.Label, nil
		}
	}
	if r.sealed != nil {
		r.sealed.finish()
	}
}

// finishSeat ends a stay that has been silent up to the capture's end, of which no roster may tell.
func (a *analysis) finishSeat(s *seat) {
	if s.over() {
		return
	}
	if l := s.link; l != nil && l.pings[0].Seen() && !l.pings[0].answered && a.now.since(l.pings[0].Moment) < transit {
		s.player.Pings.expect(-1) // its PONG may come after the end
	}
	silent := s.link != nil && a.now.since(cmp.Or(s.sent, s.From)) > silence
	if silent && !s.away.Seen() {
		a.tell(s.player.room, Silent, s.player, "has sent nothing for %v when the capture ends", a.now.since(cmp.Or(s.sent, s.From)))
	}
	unheard := s.away.Seen() && (s.ignored || !s.sent.after(s.away))
	if silent || unheard || s.opening.lost.Seen() || s.unanswered(a.now) && a.now.since(s.lastGot()) > silence {
		s.faded = true
		a.end(s)
	}
	s.closeAway(a.now)
}

func (a *analysis) listOutsiders() {
	more := 0
	for _, address := range a.attemptAt.Keys() {
		t, _ := a.attemptAt.Peek(address)
		switch l := a.links[address]; {
		case t.admitted || t.player != nil || t.address != address || l != nil && l.seat.From.after(t.began):
		case len(a.report.Outsiders) == maxOutsiders:
			more++
		default:
			a.report.Outsiders = append(a.report.Outsiders, Outsider{t.began, t.name, t.address, t.relay, t.connects, a.obstacle(t)})
		}
	}
	if more > 0 {
		a.note("At least %d more games that did not get in are left out.", more)
	}
}

var refusalAdvice = map[wire.Reason]string{
	wire.NoSuchRoom:   "The secret is mistyped, the room is on another relay, or its maker has not made it yet.",
	wire.RoomFull:     "The room has eight members.",
	wire.OtherVersion: "The game and the relay speak different versions of the protocol.",
	wire.NetworkLimit: "Its network has used up its joins, or has too many rooms open.",
	wire.RelayFull:    "The relay has as many rooms as it allows.",
	wire.RoomExists:   "The room is open already, and must be joined.",
	wire.Removed:      "The room's maker has removed this player.",
}

// obstacle says what kept an attempt out.
func (a *analysis) obstacle(t *attempt) string {
	closed := a.relays[t.relay].bouncedAfter(t.began)
	switch {
	case t.refused.Seen():
		return fmt.Sprintf("Frame %d refuses it with error %d, %s. %s", t.refused.Frame, t.reason, t.reason, refusalAdvice[t.reason])
	case a.now.since(t.began) < transit && !closed.Seen():
		return "The capture ends before an answer is due."
	case t.proven.Seen():
		return fmt.Sprintf("It sends the relay's cookie back in frame %d, and no answer follows.", t.proven.Frame)
	case t.challenged.Seen():
		return fmt.Sprintf("The relay challenges it in frame %d, and it never replies: the relay's datagrams do not reach it.", t.challenged.Frame)
	case closed.Seen():
		return fmt.Sprintf("Frame %d says that the port is closed (ICMP): no relay runs there.", closed.Frame)
	}
	return "It gets no answer: the address is wrong, no relay runs there, or a firewall is in the way."
}

func (a *analysis) nameFindings() {
	for _, f := range a.report.Findings {
		if f.who != nil {
			f.By, f.who = f.who.Label, nil
		}
		if i := slices.IndexFunc(a.Suite.Rules, func(r *catalog.Rule) bool { return r.Name == f.Rule }); i >= 0 {
			f.Level, f.Sentence = a.Suite.Rules[i].Level(), a.Suite.Rules[i].Sentence
		}
	}
}
