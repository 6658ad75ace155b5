package screen

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node/sim"
	"example.com/coopspec/reference/profile"
	"example.com/coopspec/reference/progress"
	"example.com/coopspec/relay"
)

var relayAddress = netip.MustParseAddrPort("192.0.2.1:24680")

// oddNames fill a room. The last would clear a terminal.
var oddNames = []string{"ミラミラミラミラ", "👩‍👩‍👧 🇸🇪", "WWWWWWWWWWWWWWWWWWWWWWWW", "e\u0301\u0301 a-b", "שלום\u202e", "%s %d", "\x1b[2J\x1b]0;x\a"}

// rig is the screen of a room's maker, on the simulated network.
type rig struct {
	*Screen
	t       testing.TB
	network *sim.Network
	own     *game.Game
	others  []*game.Game
}

func newRig(t testing.TB, table *game.Table, saved profile.Values, others ...string) *rig {
	r := &rig{Screen: &Screen{}, t: t, network: &sim.Network{}}
	_, err := r.network.Attach(relayAddress, relay.New(relay.Config{MaxRooms: 1, RoomsPerNetwork: 1}, rand.NewChaCha8([32]byte{})))
	require.NoError(t, err)
	start := func(i int, name, auto, accept string, config game.Config) *game.Game {
		config.Table, config.Random = table, rand.NewChaCha8([32]byte{1, byte(i)})
		config.Environment = map[string]string{
			"NX2NAVI_COOP": "1", "NX2NAVI_COOP_SERVER": relayAddress.String(), "NX2NAVI_COOP_ROOM": "K7M3PR-BCDFGH-234567",
			"NX2NAVI_COOP_NAME": name, "NX2NAVI_COOP_AUTO": auto, "NX2NAVI_COOP_ACCEPT": accept,
		}
		g, err := game.New(config)
		require.NoError(t, err)
		require.NoError(t, g.Attach(r.network, netip.AddrFrom4([4]byte{10, 0, byte(i), 1})))
		return g
	}
	r.own = start(0, "Mira", "create", "ask", game.Config{Profile: &profile.Memory{Saved: saved}, Observe: r.Observe})
	r.open(Config{Network: r.network, Tab: r.own.Tab(), World: Playing(r.own, table)})
	r.update(tea.WindowSizeMsg{Width: 80, Height: 24})
	for i, name := range others {
		r.pass(time.Second)
		r.others = append(r.others, start(i+1, name, "join", "always", game.Config{Profile: profile.NewMemory()}))
	}
	return r
}

func newRoom(t testing.TB, others ...string) *rig {
	r := newRig(t, game.BuiltinTable(), profile.Values{}, others...)
	r.pass(3 * time.Second)
	return r
}

func (r *rig) pass(d time.Duration) {
	r.network.RunUntil(r.t.Context(), func() bool { return false }, d)
	r.update(refresh{})
}

func (r *rig) hit(keys ...rune) (last tea.Cmd) {
	for _, code := range keys {
		key := tea.KeyPressMsg{Code: code}
		if code >= ' ' && code <= '~' {
			key.Text = string(code)
		}
		last = r.update(key)
	}
	return last
}

func (r *rig) text() string { return ansi.Strip(r.frame) }

func TestEveryFrameFitsAndHoldsNoEscapeButItsStyles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := newRoom(t, oddNames...)
	keys := []rune{tea.KeyDown, tea.KeyDown, tea.KeyDown, tea.KeyUp, tea.KeyEnter, tea.KeyEnter, tea.KeyEscape, tea.KeyTab, tea.KeyPgDown, tea.KeyHome, '/', '?', 'q', 'x'}
	for i := range 600 {
		if i%10 == 0 {
			r.update(tea.WindowSizeMsg{Width: minWidth - 5 + random.IntN(100), Height: minHeight - 2 + random.IntN(30)})
		}
		if r.hit(keys[random.IntN(len(keys))]); i%25 == 0 {
			r.update(tea.PasteMsg{Content: oddNames[random.IntN(len(oddNames))]})
			r.pastedAt = time.Time{}
		}
		lines := strings.Split(r.frame, "\n")
		require.LessOrEqual(t, len(lines), r.height, r.text())
		for _, line := range lines {
			require.LessOrEqual(t, ansi.StringWidthWc(line), r.width, r.text())
		}
		require.NotRegexp(t, `[\x00-\x09\x0b-\x1a\x{202e}]|\x1b[^\[]|\x1b\[[0-9;]*[^0-9;m]`, r.frame)
	}
	assert.Equal(t, progress.OfferPending, r.own.View().Offer.State, "no key was Right")
}

func TestTheOfferOfAFullRoomFitsIn80By24(t *testing.T) {
	r := newRoom(t, oddNames...)
	r.hit(tea.KeyEnter)
	require.Len(t, r.own.View().Members, 7)
	for _, m := range r.own.View().Members {
		assert.Contains(t, r.text(), m.Key.String()+"  "+m.Name)
	}
	assert.Contains(t, r.text(), "Compare each key")
	assert.Contains(t, r.text(), "▸[ Not now ]")
	assert.NotContains(t, r.text(), "more")
}

func TestTheRestOfAPasteThatEndsItselfIsNoKey(t *testing.T) {
	r := newRoom(t, "Eve")
	r.hit(tea.KeyEnter)
	r.update(tea.PasteMsg{Content: "x"})
	r.pastedAt = r.pastedAt.Add(time.Hour) // however late the test runs
	r.hit(tea.KeyRight)
	assert.False(t, r.page.Window.OnActing)
}

func TestAScreenTooSmallToReadTakesNoKey(t *testing.T) {
	r := newRoom(t, "Eve")
	r.hit(tea.KeyEnter, tea.KeyRight)
	r.update(tea.WindowSizeMsg{Width: 20, Height: 5})
	r.hit(tea.KeyEnter, tea.KeyRight, tea.KeyEnter)
	r.update(tea.WindowSizeMsg{Width: 80, Height: 24})
	assert.Nil(t, r.page.Window)
	assert.Equal(t, progress.OfferPending, r.own.View().Offer.State)
}

func TestTheGamePanePlaysSearchesAndShowsWhatArrives(t *testing.T) {
	r := newRoom(t, "Tomas")
	r.hit(tea.KeyEnter, tea.KeyRight, tea.KeyEnter, tea.KeyTab, tea.KeyEnter, tea.KeyEnter, tea.KeyLeft)
	r.hit([]rune("/RUP")...)
	r.hit(tea.KeyEnter, tea.KeyRight, tea.KeyLeft, tea.KeyLeft, tea.KeyRight)
	assert.Equal(t, profile.Values{0x10000001: 1, 0x10000002: 1, 0xa77921d7: 10}, r.own.Values())
	assert.Regexp(t, `/RUP +1 found`, r.text())

	require.NoError(t, r.others[0].Set(0x100000c8, 1))
	r.pass(3 * time.Second)
	assert.Regexp(t, `From the room.*\n.*Chest 200 +opened`, r.text())
	assert.Nil(t, r.hit('q'), "it asks first")
	assert.IsType(t, tea.QuitMsg{}, r.hit(tea.KeyRight, tea.KeyEnter)())
}

// realSize returns the text of a table of 12,000 flags, and a save with half of them.
func realSize() (string, profile.Values) {
	var text strings.Builder
	saved := profile.Values{}
	fmt.Fprintln(&text, "version 111")
	for hash := range message.Hash(12000) {
		fmt.Fprintln(&text, hash+1, "progress on/off")
		saved[hash+1] = int32(hash % 2)
	}
	return text.String(), saved
}

func bigRig(b *testing.B, text string, saved profile.Values, others ...string) *rig {
	table, err := game.ParseTable(text)
	require.NoError(b, err)
	return newRig(b, table, saved, others...)
}

// BenchmarkFirstFrame reads the table, starts the game and makes the first frame.
func BenchmarkFirstFrame(b *testing.B) {
	text, saved := realSize()
	for b.Loop() {
		bigRig(b, text, saved)
	}
}

// BenchmarkKey makes the frame that follows a key, in a room of three.
func BenchmarkKey(b *testing.B) {
	text, saved := realSize()
	for name, keys := range map[string][3]rune{
		"co-op": {tea.KeyHome, tea.KeyDown, tea.KeyUp}, "game": {tea.KeyTab, tea.KeyEnd, tea.KeyHome}, "search": {'/', '7', tea.KeyBackspace},
	} {
		b.Run(name, func(b *testing.B) {
			r := bigRig(b, text, saved, "Tomas", "Ines")
			r.pass(time.Minute)
			r.hit(keys[0])
			for i := 0; b.Loop(); i++ {
				r.hit(keys[1+i%2])
			}
		})
	}
}
