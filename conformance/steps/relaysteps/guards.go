package relaysteps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// Offsets in the header, for spoiling it.
const (
	versionOffset  = 2
	roomOffset     = 4
	sourceOffset   = 8
	lengthOffset   = 10
	sequenceOffset = 12
	tagOffset      = 16
)

func spoilTag(datagram []byte) []byte { return flip(datagram, wire.HeaderSize-1) }

func flip(datagram []byte, offset int) []byte { return set(datagram, offset, datagram[offset]^1) }

func set(datagram []byte, offset int, value byte) []byte {
	datagram[offset] = value
	return datagram
}

// spoil gives the datagram one flaw. Unless that is about the tag, the tag is right for the flawed bytes.
func (w *world) spoil(b []byte, room *peer.Room, flaw string) ([]byte, error) {
	if digits, ok := strings.CutPrefix(flaw, "version "); ok {
		return room.Retag(set(b, versionOffset, byte(atoi(digits)))), nil
	}
	if source, ok := strings.CutSuffix(flaw, " as source"); ok {
		id := wire.MemberID(atoi(source))
		if source == "a free number" {
			id = w.freeNumber()
		}
		return room.Retag(set(b, sourceOffset, byte(id))), nil
	}
	if rest, ok := strings.CutPrefix(flaw, "a wrong bit in byte "); ok {
		return flip(b, tagOffset+atoi(strings.TrimSuffix(rest, " of the tag"))-1), nil
	}
	switch flaw {
	case "a wrong first byte of the magic":
		return room.Retag(flip(b, 0)), nil
	case "a wrong second byte of the magic":
		return room.Retag(flip(b, 1)), nil
	case "a length field one too high":
		return room.Retag(set(b, lengthOffset, b[lengthOffset]+1)), nil
	case "a byte too many that the tag covers":
		return room.Retag(append(b, 0)), nil
	case "a byte too many that the tag leaves out":
		return append(b, 0), nil
	case "a wrong room id":
		return room.Retag(flip(b, roomOffset+3)), nil
	case "a tag of zeros":
		clear(b[tagOffset:wire.HeaderSize])
		return b, nil
	case "another room's tag":
		return w.NewRoom().Retag(b), nil
	case "the sequence changed after tagging":
		return flip(b, sequenceOffset+3), nil
	case "a tag over the header alone":
		room.Retag(b[:wire.HeaderSize])
		return b, nil
	}
	return nil, fmt.Errorf("no datagram can be made with %q", flaw)
}

func (w *world) defineGuards(sc *godog.ScenarioContext) {
	const types = `(a [A-Z]+(?:(?:, | and )a [A-Z]+)*)`
	steps.Define(sc, types+` are sent, each (intact|with .+|from .+)`, w.sendEachType)
	steps.Define(sc, types+` (?:is|are) sent, with payloads cut to `+numbers+` bytes`, w.sendCut)
	steps.Define(sc, `the relay acts on none of them`, w.actsOnNone)
	steps.Define(sc, `the relay acts on all of them`, w.actsOnAll)
	steps.Define(sc, name+` sends everyone a datagram of each of the types `+numbers, func(who, list string) {
		p := w.player(who)
		for _, kind := range steps.Split(list) {
			w.send(p.NewExchange(wire.Type(atoi(kind)), wire.Everyone, w.Bytes(32)))
		}
	})
	steps.Define(sc, `nobody is sent anything but rosters`, w.onlyRosters)
	steps.Define(sc, `a game could read (everything|every roster) that the relay sent`, w.allReadable)
	steps.Define(sc, `each datagram of the relay's own has source 0 and its receiver as destination`, w.allAddressed)
}

// exampleOf returns the datagram of this type that features/relay/05-guards.feature describes.
func (w *world) exampleOf(typeName string) *peer.Exchange {
	kind, _ := wire.TypeNamed(strings.TrimPrefix(typeName, "a "))
	mira, tomas, ines := w.player("Mira"), w.player("Tomas"), w.player("Ines")
	switch kind {
	case wire.TypeConnect:
		noor := w.player("Noor")
		return noor.NewConnect(noor.NewRequest(wire.Join, w.room))
	case wire.TypePing:
		return tomas.NewPing()
	case wire.TypeData:
		return w.message(tomas, "", "everyone")
	case wire.TypeKick:
		return mira.NewExchange(kind, wire.Relay, kickFor(ines.Seat).Append(nil))
	default:
		return tomas.NewExchange(kind, wire.Relay, nil)
	}
}

func (w *world) sendEachType(list, how string) (err error) {
	for _, article := range steps.Split(list) {
		e := w.exampleOf(article)
		e.Note = how
		if flaw, ok := strings.CutPrefix(how, "with "); ok {
			if e.Bytes, err = w.spoil(e.Bytes, e.Room, flaw); err != nil {
				return err
			}
		} else if where, ok := strings.CutPrefix(how, "from "); ok {
			e.From = w.impostorOf(e.From, where)
		}
		w.send(e)
		if how == "intact" && w.Complete(e) != nil { // each needs the members as they were
			if e.Reply == wire.TypePong {
				return w.missingPong(e.From)
			}
			return w.missing(e.Lacking(), fmt.Sprintf("a %s for %s", e.Reply, e.Lacking().Name))
		}
	}
	return nil
}

// sendCut leaves out the sizes at which a payload is whole.
func (w *world) sendCut(list, sizes string) {
	for _, article := range steps.Split(list) {
		e := w.exampleOf(article)
		for _, size := range steps.Split(sizes) {
			if end := wire.HeaderSize + atoi(size); end < len(e.Bytes) {
				e.From.Send(reframe(slices.Clone(e.Bytes[:end]), e.Room), "cut short")
			}
		}
	}
}

// impostorOf returns a sender at a place other than p's own address.
func (w *world) impostorOf(p *peer.Player, where string) *peer.Player {
	if owner, ok := strings.CutSuffix(where, "'s address"); ok {
		return w.player(owner)
	}
	impostor := w.NewPlayer("Eve", p.Site)
	impostor.MoveTo(p.Site, p.Address().Addr())
	w.move(impostor, where)
	return impostor
}

func (w *world) actsOnNone() error {
	w.Linger()
	if err := w.noneAnswered(); err != nil {
		return err
	}
	for _, e := range w.sent {
		if !e.From.Present && !e.From.Knock() {
			return w.missing(e.From, "a CHALLENGE for "+e.From.Name+"'s later CONNECT")
		}
	}
	if err := w.everyoneStays(); err != nil {
		return err
	}
	return w.noneAnswered()
}

func (w *world) noneAnswered() error {
	for _, e := range w.sent {
		for _, a := range e.Drew() {
			if a.Type != wire.TypeError {
				return mismatch("no answer to a datagram "+e.Note+", and no copy of one", "at %s: %s", a.To.Name, a)
			}
		}
	}
	return nil
}

// actsOnAll is about the KICK and the LEAVE: the others were seen to be answered as they were sent.
func (w *world) actsOnAll() error {
	w.player("Tomas").Gone()
	// Only a later answer to Mira shows that her KICK was handled: Ines's PING can overtake it on another connection.
	if err := w.pingAll(w.players("Mira")); err != nil {
		return err
	}
	return w.isOut("Ines")
}

func (w *world) onlyRosters() error {
	if err := w.settle(); err != nil {
		return err
	}
	if i := slices.IndexFunc(w.recent(), func(a *peer.Arrival) bool {
		return !a.Routine && (a.Type != wire.TypeRoster || a.Flaw != "")
	}); i >= 0 {
		return mismatch("nothing but rosters", "at %s: %s", w.recent()[i].To.Name, w.recent()[i])
	}
	return nil
}

func (w *world) allReadable(what string) error {
	unsettled := w.settle()
	for _, a := range w.Inbox {
		if a.Flaw != "" && (what == "everything" || a.Type == wire.TypeRoster || a.Type == wire.TypeJoined) {
			return unsure("only datagrams that a game takes", "at %s: %s", a.To.Name, a)
		}
	}
	return unsettled
}

func (w *world) allAddressed() error {
	if err := w.settle(); err != nil {
		return err
	}
	for _, a := range w.recent() {
		want := wire.Header{Room: a.To.Seat.RoomID, Destination: a.To.Seat.Member}
		if a.Type == wire.TypeChallenge {
			want = wire.Header{}
		}
		if a.Room != want.Room || a.Source != wire.Relay || a.Destination != want.Destination {
			return mismatch(fmt.Sprintf("room id %s, source 0 and destination %d", want.Room, want.Destination), "%s", a)
		}
	}
	return nil
}
