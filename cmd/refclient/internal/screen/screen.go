// Package screen shows a [menu.Tab] and a game side by side in a terminal. It decides nothing about a room: it hands
// keys to the tab, and draws the tab's page.
package screen

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/coopspec/reference/menu"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
)

const (
	// framesPerSecond is the most that are drawn. At 60, a key could wait for 17 ms.
	framesPerSecond = 120
	// idleGap is the time between two frames while nothing happens, and busyGap the least while something does.
	idleGap = time.Second
	busyGap = 50 * time.Millisecond
)

// Config is what the screen shows.
type Config struct {
	Network node.Network // which the screen runs while it is open
	Tab     *menu.Tab
	World   World
	// Watching is for a world that cannot be played, and whose things are known by their hashes alone.
	Watching bool

	// Turn, if set, is called after each turn of the network.
	Turn func()
	// Guide, if set, is shown each page, and returns advice for the top of the screen. It may use the tab.
	Guide func(menu.Page) string
}

// Screen is a Bubble Tea model. Give its Observe to the game, and then call Run.
type Screen struct {
	Config
	// WantsMirror says that the player quit in order to come back as a mirror.
	WantsMirror bool

	runner
	changed chan struct{}

	width, height int
	frame         string
	page          menu.Page

	inGame   bool // the game pane has the keys
	helping  bool
	pastedAt time.Time
	coop     scroller
	window   int // lines scrolled
	game     gamePane
}

// Observe takes a game's events, and has the screen drawn again soon.
func (s *Screen) Observe(event player.Event) {
	if write, is := event.(player.Write); is {
		s.game.arrived(s.Network.Now(), write.Hash, write.Value)
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Run shows the screen until the player quits or ctx ends.
func (s *Screen) Run(ctx context.Context, config Config, options ...tea.ProgramOption) error {
	s.open(config)
	s.resume()
	defer s.pause()
	options = append(options, tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler())
	_, err := tea.NewProgram(s, options...).Run()
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (s *Screen) open(config Config) {
	s.Config, s.changed = config, make(chan struct{}, 1)
	s.runner = runner{network: config.Network, turn: config.Turn}
	s.game.world, s.game.watching = config.World, config.Watching
}

type refresh struct{}

// Init implements [tea.Model].
func (s *Screen) Init() tea.Cmd { return s.awaitChange }

func (s *Screen) awaitChange() tea.Msg {
	time.Sleep(busyGap)
	select {
	case <-s.changed:
	case <-time.After(idleGap - busyGap):
	}
	return refresh{}
}

// Update implements [tea.Model].
func (s *Screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	s.pause()
	defer s.resume()
	return s, s.update(msg)
}

func (s *Screen) update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case refresh:
		cmd = s.awaitChange
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		cmd = s.key(msg)
	case tea.PasteMsg:
		s.paste(msg.Content)
	default:
		return nil
	}
	s.settle()
	s.frame = s.draw()
	return cmd
}

// View implements [tea.Model].
func (s *Screen) View() tea.View {
	return tea.View{Content: s.frame, AltScreen: true, WindowTitle: "refclient"}
}
