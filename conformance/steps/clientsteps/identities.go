package clientsteps

import (
	"fmt"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// identities is what the steps remember of sessions and seats.
type identities struct {
	sender   *scripted.Member                      // of "it"
	sessions map[string]wire.Session               // by their letters
	befores  map[wire.Session]wire.Session         // as each one's identity says
	voices   map[*scripted.Member]*scripted.Member // the member in whose messages an impostor's digests travel
}

func (w *world) defineIdentities(sc *godog.ScenarioContext) {
	w.sessions, w.befores = map[string]wire.Session{}, map[wire.Session]wire.Session{}
	w.voices = map[*scripted.Member]*scripted.Member{}

	steps.Define(sc, `the game's identity is signed for its number and session in this room, under the name that it joined with`, w.identityIsSigned)
	steps.Define(sc, `within `+number+` s the game's identity has the same key, and names its last session as the one before`, w.namesLastSession)
	steps.Define(sc, `the game's identity has (another|the same) key`, func(key string) error {
		now, old := w.Game.Digest.Identity, w.before.digest.Identity
		if (now.Key == old.Key) != (key == "the same") {
			return wrong(fmt.Sprintf("%s key (it had %s)", key, message.IDOf(old.Key)), "key %s", w.GameID())
		}
		return nil
	})

	steps.Define(sc, name+` presents an identity `+oneOf(oddIdentities), func(name, flaw string) error {
		m := w.member(name)
		return w.sayDigest(m, func(d *message.Digest) { oddIdentities[flaw](w, m, &d.Identity) }, nil)
	})
	steps.Define(sc, name+` takes `+name+`'s key and name`, func(name, other string) {
		w.member(name).Key, w.member(name).Name = w.member(other).Key, other
	})
	steps.Define(sc, name+` takes the name `+quoted, func(name, other string) {
		w.member(name).ListedAs, w.member(name).Name = name, other
	})

	const inSession = ` in session ([A-Z])(?:, naming ([A-Z]) as the one before)?`
	steps.Define(sc, name+` is identified`+inSession, func(name, letter, before string) error {
		w.listIn(name, letter, before)
		return w.isIdentified(w.member(name))
	})
	steps.Define(sc, name+` comes`+inSession, w.listIn)
	steps.Define(sc, `the relay (?:lists|has listed) `+name+` in session ([A-Z])(?: again)?`, func(name, letter string) { w.listIn(name, letter, "") })
	steps.Define(sc, name+` has rejoined `+number+` times`, w.rejoinOften)

	steps.Define(sc, name+` presents (?:his|her) own key for `+name+`'s seat`, func(name, owner string) error {
		w.present(w.member(name), w.member(owner))
		return w.Refresh()
	})
	steps.Define(sc, names+` presents? (?:his own key|their keys) for `+name+`'s seat for `+number+` s`, func(list, owner string, wait int) {
		w.Insist(func() {
			for _, m := range w.members(list) {
				w.present(m, w.member(owner))
			}
		}, time.Second/2, func() bool { return false }, seconds(wait))
	})
}

func (w *world) identityIsSigned() error {
	if err := w.AwaitDigest(); err != nil {
		return err
	}
	i, joined := w.Game.Digest.Identity, wire.CleanName(w.Game.Attempt.Name)
	if i.Name != joined {
		return wrong(fmt.Sprintf("the name %q", joined), "%q", i.Name)
	}
	if !eddsa.Verify(i.Key, i.Signed(w.Secret.Context(), w.Game.Seat), i.Signature) {
		return wrong(fmt.Sprintf("an identity that is signed for member %d and its session", w.Game.Seat.Member), "one whose signature does not pass for that")
	}
	return nil
}

func (w *world) namesLastSession(limit int) error {
	w.Wait(func() bool { return w.Game.Digest != nil }, w.Game.EnteredAt.Add(seconds(limit)).Sub(w.Now()))
	first := w.recent(func(h *scripted.Heard) bool { return h.Digest != nil && h.Stamp.Session == w.Game.Seat.Session })
	if len(first) == 0 || first[0].At.Sub(w.Game.EnteredAt) > seconds(limit) {
		return w.Missing(fmt.Sprintf("a DIGEST within %d s of the JOINED", limit))
	}
	if i := first[0].Digest.Identity; i.Key != w.before.digest.Identity.Key || i.Before != w.before.connect.Session {
		return wrong(fmt.Sprintf("key %s, after session %016x", message.IDOf(w.before.digest.Identity.Key), uint64(w.before.connect.Session)), "%s", first[0])
	}
	return nil
}

func (w *world) otherRoom() secret.Context { return scripted.Draw[secret.Context](w.Stage) }

// elsewhere returns a room and a seat that differ from the member's in one way.
var elsewhere = map[string]func(*world, message.Seat) (secret.Context, message.Seat){
	"signed for another room": func(w *world, seat message.Seat) (secret.Context, message.Seat) { return w.otherRoom(), seat },
	"signed for another number": func(w *world, seat message.Seat) (secret.Context, message.Seat) {
		return w.Secret.Context(), message.Seat{Member: w.FreeNumber(), Session: seat.Session}
	},
	"signed for another session": func(w *world, seat message.Seat) (secret.Context, message.Seat) {
		return w.Secret.Context(), message.Seat{Member: seat.Member, Session: seat.Session + 1}
	},
}

var oddIdentities = func() map[string]func(*world, *scripted.Member, *message.Identity) {
	odd := map[string]func(*world, *scripted.Member, *message.Identity){
		"whose name was changed":           func(_ *world, _ *scripted.Member, i *message.Identity) { i.Name = "Olle" },
		"whose session before was changed": func(_ *world, _ *scripted.Member, i *message.Identity) { i.Before++ },
		"whose key was changed":            func(w *world, _ *scripted.Member, i *message.Identity) { i.Key = w.NewKey().Public() },
	}
	for words, place := range elsewhere {
		odd[words] = func(w *world, m *scripted.Member, i *message.Identity) {
			room, seat := place(w, m.Seat)
			*i = i.Sign(room, seat, m.Key)
		}
	}
	return odd
}()

func (w *world) session(letter string) wire.Session {
	if w.sessions[letter] == 0 && letter != "" {
		w.sessions[letter] = scripted.Draw[wire.Session](w.Stage)
	}
	return w.sessions[letter]
}

// listIn lets the member's counter run on, so that no replay window refuses what the identity alone should.
func (w *world) listIn(name, letter, before string) {
	m, session := w.member(name), w.session(letter)
	if before != "" {
		w.befores[session] = w.session(before)
	}
	m.Seat.Session, m.Before = session, w.befores[session]
	w.List(m)
}

func (w *world) isIdentified(m *scripted.Member) error {
	if err := w.say(m, nil); err != nil {
		return err
	}
	return w.itIs(true, "the game to take "+m.Name+"'s identity", "")
}

func (w *world) rejoinOften(name string, times int) error {
	m := w.member(name)
	for i := range times {
		m.NewSession()
		w.List(m)
		if i == 0 || i == times-1 {
			if err := w.isIdentified(m); err != nil {
				return err
			}
			continue
		}
		m.SendDigest(m.Digest())
		w.Pass(scripted.BeatTime)
	}
	return nil
}

// present sends a member's identity for the owner's seat, which takes only the secret.
func (w *world) present(m, owner *scripted.Member) {
	m.Seat, w.voices[m] = owner.Seat, owner
	owner.SendDigest(m.Digest())
}
