package subject

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/node"
)

// gameStopTime lets a real game finish writing its save.
const gameStopTime = 10 * time.Second

// ClientOptions are the user's choices on how to reach a game.
type ClientOptions struct {
	Wait             time.Duration
	Ini              string // may have {dir} in it
	ProfileFrom      string
	AllowSaveChanges bool
	Jobs             int
}

// ExecGame starts an unmodified game from a shell command, in which {dir} stands for a throwaway profile folder.
func ExecGame(command string, options ClientOptions) (*Client, error) {
	throwaway := strings.Contains(command, dirPlaceholder)
	switch ownIni := options.Ini == "" || strings.Contains(options.Ini, dirPlaceholder); {
	case !throwaway && (options.ProfileFrom != "" || strings.Contains(options.Ini, dirPlaceholder)):
		return nil, fmt.Errorf("the command has no %s, so there is no throwaway profile; write it like 'game --profile %[1]s'", dirPlaceholder)
	case !ownIni && options.Jobs > 1:
		return nil, errors.New("several games cannot share one ini file; leave --jobs out, or put {dir} into --ini")
	}
	can := func(c adapter.Capability) bool {
		switch c {
		case adapter.Ini, adapter.Accept, adapter.Remove, adapter.Reset:
			return throwaway || options.Ini != ""
		case adapter.Profile:
			return throwaway
		case adapter.Exit: // Windows has no way to ask that of a process
			return runtime.GOOS != "windows"
		}
		return c == adapter.Log || c == adapter.Offer
	}
	return &Client{
		Name: command, newNetwork: overLoopback, address: netip.AddrPortFrom(loopback, 0), can: can,
		mayChangeSave: throwaway || options.AllowSaveChanges, startTime: options.Wait,
		newDriver: func(node.Network, *catalog.Scenario, *rand.ChaCha8) (scripted.Driver, func() error, error) {
			f, err := newFiles(options, throwaway)
			g := &execGame{gameProcess: gameProcess{files: f, command: command, can: can}, decisions: map[string]string{}}
			return g, g.free, err
		},
	}, nil
}

// gameProcess is a game that conform starts from a command.
type gameProcess struct {
	files
	*output
	command string
	can     func(adapter.Capability) bool
	process *process // nil while it is stopped
}

func (g *gameProcess) Can(c adapter.Capability) bool { return g.can(c) }
func (g *gameProcess) Tell(string)                   {}

// start leaves out the user's own variables of co-op, which could make a real game accept a room.
func (g *gameProcess) start(variables map[string]string, connect func(*launch)) (err error) {
	g.output = &output{}
	l := launch{line: strings.ReplaceAll(g.command, dirPlaceholder, g.dir), stdout: g.output, stderr: g.output, stopTime: gameStopTime}
	l.environment = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), adapter.Prefix) })
	for name, value := range variables {
		l.environment = append(l.environment, name+"="+value)
	}
	connect(&l)
	if g.process, err = l.start(); err != nil {
		return catalog.Unreachable("the command did not start: " + err.Error())
	}
	return nil
}

func (g *gameProcess) Stop() {
	if g.process != nil {
		g.process.stop()
	}
	g.process = nil
}

func (g *gameProcess) Kill() {
	if g.process != nil {
		g.process.kill()
	}
	g.process = nil
}

func (g *gameProcess) Ended() error {
	if g.process == nil {
		return nil
	}
	return g.process.ended(g.output)
}

// execGame is driven as the real game must be: by its variables, its ini file and its log.
type execGame struct {
	gameProcess
	decisions map[string]string // by the ini file's key
	resets    int
}

func (g *execGame) Start(_ context.Context, settings adapter.Settings) error {
	variables := settings.Variables()
	variables["NX2NAVI_TRACE"] = "" // which would log the relay's address
	return g.start(variables, func(*launch) {})
}

func (g *execGame) Do(c adapter.Command) (adapter.Reply, error) {
	switch c.Do {
	case adapter.Offer:
		shown, err := offerIn(g.Log())
		return adapter.Reply{OK: true, Offer: &shown}, err
	case adapter.Accept:
		g.decisions["coop_accept"] = c.Number
	case adapter.Remove:
		g.decisions["coop_remove"] = c.Key
	case adapter.Reset:
		g.resets++
		g.decisions["coop_reset_pools"] = strconv.Itoa(1_000_000 + g.resets) // unlike any value that the file had
	default:
		return adapter.Reply{}, fmt.Errorf("a game without an adapter cannot be told to %s", c.Do)
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(g.decisions)) {
		lines = append(lines, key+" = "+g.decisions[key])
	}
	return adapter.Reply{OK: true}, g.WriteIni(strings.Join(lines, "\n"))
}
