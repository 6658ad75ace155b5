package clientsteps

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

func (w *world) defineMessages(sc *godog.ScenarioContext) {
	steps.Define(sc, `the game (hears|does not hear) `+name, func(verdict, name string) error {
		if err := w.say(w.member(name), nil); err != nil {
			return err
		}
		return w.itIs(verdict == "hears", "the game to take "+name+"'s digest", "the game to refuse "+name+"'s digest")
	})
	steps.Define(sc, `within `+number+` s the game hears `+name, w.hearsWithin)
	steps.Define(sc, `the game (takes|refuses) it`, func(verdict string) error {
		return w.itIs(verdict == "takes", "the game to take the message", "the game to refuse the message")
	})
	steps.Define(sc, name+` sends a message `+oneOf(oddLetters), func(name, how string) error {
		return w.say(w.member(name), oddLetters[how])
	})
	steps.Define(sc, name+` sends a message in the game's own name`, func(name string) error {
		m := w.member(name)
		m.Seat, m.Counter = w.Game.Seat, 1_000_000
		return w.say(m, nil)
	})
	steps.Define(sc, name+`'s messages (?:fare|have fared) like this:`, w.messagesFare)

	steps.Define(sc, name+` sends a message of kind `+number+` with `+number+` bytes`, func(name string, kind, size int) {
		w.sender = w.member(name)
		w.sender.Letter(message.Kind(kind), make([]byte, size)).Send()
	})
	steps.Define(sc, `it has used up its counter`, func() error {
		w.sender.Counter--
		if err := w.say(w.sender, nil); err != nil {
			return err
		}
		return w.itIs(false, "", "the game to refuse another message under that counter")
	})
	steps.Define(sc, name+` sends a POS`, func(name string) {
		w.member(name).Letter(message.KindPos, message.Pose{Counter: 1, Flags: message.InWorld, Area: "field"}.Append(nil)).Send()
	})
}

// say has a member send a digest as a probe, in a letter that vary may change. "It" is then that message.
func (w *world) say(m *scripted.Member, vary func(*world, *scripted.Letter)) error {
	return w.sayDigest(m, func(*message.Digest) {}, vary)
}

func (w *world) sayDigest(m *scripted.Member, change func(*message.Digest), vary func(*world, *scripted.Letter)) (err error) {
	if m.Seat.Member == 0 { // no roster lists it
		m.Seat.Member = w.FreeNumber()
	}
	w.sender = m
	w.taken, err = w.Probe(m, func(d message.Digest) {
		change(&d)
		letter := cmp.Or(w.voices[m], m).Letter(message.KindDigest, d.Append(nil))
		if vary != nil {
			vary(w, letter)
		}
		letter.Send()
	})
	return err
}

// itIs compares the latest probe's fate with the expected one.
func (w *world) itIs(taken bool, ifTaken, ifRefused string) error {
	switch {
	case taken && !w.taken:
		return unsure(ifTaken, "a refusal: the game's digest has the charter that Mira sent behind it, and not the later one in it")
	case !taken && w.taken:
		return unsure(ifRefused, "the game's digest with the charter that only that message carried")
	}
	return nil
}

func (w *world) hearsWithin(limit int, name string) error {
	for end := w.Now().Add(seconds(limit)); w.Now() < end; w.Pass(seconds(1)) {
		if err := w.say(w.member(name), nil); err != nil || w.taken {
			return err
		}
	}
	return w.itIs(true, fmt.Sprintf("the game to take %s's digest within %d s", name, limit), "")
}

func breakSeal(_ *world, l *scripted.Letter) {
	l.Spoil = func(e *envelope.Envelope) { e.Sealed[len(e.Sealed)-1] ^= 1 }
}

func address(l *scripted.Letter, to wire.MemberID) {
	l.Header.Destination, l.Sealed.Destination = to, to
}

var oddLetters = map[string]func(*world, *scripted.Letter){
	"for the game":  func(w *world, l *scripted.Letter) { address(l, w.Game.Seat.Member) },
	"for everyone":  func(_ *world, l *scripted.Letter) { address(l, wire.Everyone) },
	"for Mira":      func(w *world, l *scripted.Letter) { address(l, w.Mira.Seat.Member) },
	"for the relay": func(_ *world, l *scripted.Letter) { address(l, wire.Relay) },

	"sealed for his last session":  func(w *world, l *scripted.Letter) { l.Session, l.Counter = w.sender.Before, 1000 },
	"sealed for a made-up session": func(w *world, l *scripted.Letter) { l.Session = scripted.Draw[wire.Session](w.Stage) },

	"sealed with another room's key": func(w *world, l *scripted.Letter) {
		l.Key = secret.NewKey(scripted.Draw[[secret.KeySize]byte](w.Stage))
	},
	"with one bit changed": breakSeal,
	"with its counter raised after the sealing": func(_ *world, l *scripted.Letter) {
		l.Spoil = func(e *envelope.Envelope) { e.Counter++ }
	},
	"sealed for Mira and readdressed":            func(w *world, l *scripted.Letter) { l.Sealed.Destination = w.Mira.Seat.Member },
	"sealed under Mira's number and readdressed": func(w *world, l *scripted.Letter) { l.Sealed.Source = w.Mira.Seat.Member },
}

// fate is one row of a table of counters.
type fate struct {
	counter uint64
	broken  bool
	taken   bool
	words   string
}

// fates reads such a table. Its other columns are for the reader.
func fates(table *godog.Table) ([]fate, error) {
	rows, err := steps.RowsOf(table, "counter", "the game")
	var all []fate
	for i, row := range rows {
		digits, _, broken := strings.Cut(row["counter"], ", with a broken ")
		counter, err := strconv.ParseUint(digits, 10, 32)
		if verdict := row["the game"]; err != nil || verdict != "takes it" && verdict != "refuses it" {
			return nil, fmt.Errorf("row %d needs a counter, and \"takes it\" or \"refuses it\"", i+1)
		}
		all = append(all, fate{counter, broken, row["the game"] == "takes it", fmt.Sprintf("row %d, counter %s", i+1, row["counter"])})
	}
	return all, err
}

func (w *world) messagesFare(name string, table *godog.Table) error {
	w.Once = true // a repeat below the window would begin a new row of four
	defer func() { w.Once = false }()
	rows, err := fates(table)
	for _, row := range rows {
		err := w.say(w.member(name), func(w *world, l *scripted.Letter) {
			if l.Counter = envelope.Counter(row.counter); row.broken {
				breakSeal(w, l)
			}
		})
		if err == nil {
			err = w.itIs(row.taken, "the game to take "+row.words, "the game to refuse "+row.words)
		}
		if err != nil {
			return err
		}
	}
	return err
}
