package menu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	fuzz "github.com/google/gofuzz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/wire"
)

const (
	stories     = 80
	storyLength = 400
)

var withoutRight = []menu.Input{
	menu.Up, menu.Down, menu.Down, menu.Down, menu.Left, menu.First, menu.Last, menu.Cancel, menu.Erase, menu.Clear, menu.Quit,
	menu.Confirm, menu.Confirm, menu.Confirm, menu.Confirm, menu.Confirm, "tab",
}

// move is one random step of the player or of the room.
type move struct {
	Kind, Pick uint8
	Text       string
	Undrawn    bool
}

func (m move) changeRoom(f *menu.Facts) {
	switch small := m.Pick / 8 % 3; m.Pick % 8 {
	case 0, 1:
		f.Offer.State, f.Offer.Number = progress.OfferPending, f.Offer.Number+2
	case 2:
		f.Offer.State = []progress.OfferState{progress.NoOffer, progress.OfferBlocked, progress.OfferAccepted}[small]
	case 3:
		f.Members = []player.Member{member(2, 20, message.KeyID(small)), member(3, wire.Session(m.Pick/32), 0)}
	case 4:
		f.IsMaker = small > 0
	case 5:
		f.State = []session.State{session.Idle, session.Connecting, session.Rejoining}[small]
	default:
		f.State, f.Offer.State = session.InRoom, progress.OfferPending
	}
}

// act is a guarded action, with what led to it.
type act struct {
	call  string
	page  menu.Page  // as drawn last
	facts menu.Facts // at that time
	// armedBy is the offer that was drawn when Right was last pressed in this window; 0 if it was not pressed.
	armedBy progress.OfferNumber
}

// tell plays a random story, in which the room changes and some frames are never drawn.
func tell(t *testing.T, seed int64, inputs []menu.Input) (acts []act, windows int) {
	var moves [storyLength]move
	fuzz.NewWithSeed(seed).Fuzz(&moves)
	r := newRig(t, madeRoom())
	drawn := act{page: r.page, facts: r.facts}
	for _, m := range moves {
		r.calls = nil
		switch m.Kind % 16 {
		case 0:
			m.changeRoom(&r.facts)
		case 1:
			r.Type(m.Text)
			r.Paste(m.Text + "\x1b[C\r\n")
		case 2, 3:
			r.Press(r.now, menu.First)
			for range m.Pick % 13 {
				r.Press(r.now, menu.Down)
			}
		default:
			input := inputs[int(m.Pick)%len(inputs)]
			if effect := r.Press(r.now, input); effect.Quit && drawn.page.Screen == menu.InRoom {
				r.calls = append(r.calls, "quit")
			}
			if input == menu.Right && drawn.page.Window != nil {
				drawn.armedBy = drawn.facts.Offer.Number
			}
		}
		for _, call := range r.calls {
			if verb, _, _ := strings.Cut(call, " "); slices.Contains([]string{"accept", "remove", "kick", "reset", "leave", "quit"}, verb) {
				drawn.call = call
				acts = append(acts, drawn)
			}
		}
		if !m.Undrawn || m.Kind%16 > 0 && m.Kind < 224 {
			r.pass(time.Duration(m.Pick) * 2 * time.Millisecond)
			if drawn.page, drawn.facts = r.page, r.facts; r.page.Window == nil {
				drawn.armedBy = 0
			} else {
				windows++
			}
		}
	}
	return acts, windows
}

func TestNoGuardedActionWithoutRight(t *testing.T) {
	shown := 0
	for seed := range int64(stories) {
		acts, windows := tell(t, seed, withoutRight)
		require.Empty(t, acts, "seed %d", seed)
		shown += windows
	}
	assert.Greater(t, shown, 10*stories, "the stories hardly reach a window")
}

func TestAnActionIsTheOneThatWasDrawn(t *testing.T) {
	done := map[string]int{}
	for seed := range int64(stories) {
		acts, _ := tell(t, seed, append(slices.Repeat([]menu.Input{menu.Right}, 6), withoutRight...))
		for _, a := range acts {
			verb, argument, _ := strings.Cut(a.call, " ")
			done[verb]++
			require.NotNil(t, a.page.Window, "seed %d: %s", seed, a.call)
			require.NotZero(t, a.armedBy, "seed %d: %s", seed, a.call)
			require.EqualValues(t, strings.Replace(verb, "kick", "remove", 1), a.page.Window.Kind, "seed %d", seed)
			switch verb {
			case "accept":
				require.Equal(t, progress.OfferPending, a.facts.Offer.State, "seed %d", seed)
				require.Equal(t, a.facts.Offer.Number.String(), argument, "seed %d", seed)
				require.Equal(t, a.facts.Offer.Number, a.armedBy, "seed %d: Right was for another offer", seed)
			case "remove":
				require.Contains(t, fmt.Sprint(a.page.Window.Lines), argument, "seed %d", seed)
			case "kick":
				require.True(t, slices.ContainsFunc(a.facts.Members, func(m player.Member) bool { return fmt.Sprint(m.Seat()) == argument }), "seed %d", seed)
			}
			if verb == "remove" || verb == "kick" || verb == "reset" {
				require.True(t, a.facts.IsMaker, "seed %d", seed)
			}
		}
	}
	assert.Len(t, done, 6, "the stories miss an action: %v", done)
}

func FuzzAFieldHoldsOnlyText(f *testing.F) {
	f.Add("Mira\x1b[2J\r\n", []byte{0, 2, 1})
	f.Add("ミラミラミラミラミラ\u202e\xff", []byte{0, 0, 2, 3})
	f.Fuzz(func(t *testing.T, text string, keys []byte) {
		e := menu.Entry{Limit: wire.MaxName}
		for _, key := range keys {
			e.Type(text)
			e.Press([]menu.Input{menu.Left, menu.Right, menu.Erase, menu.First, menu.Last, menu.Clear}[key%6])
			require.LessOrEqual(t, len(e.Text()), wire.MaxName)
			require.True(t, utf8.ValidString(e.Before) && utf8.ValidString(e.After))
			require.False(t, strings.ContainsFunc(e.Text(), unicode.IsControl))
		}
	})
}
