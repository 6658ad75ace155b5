package subject

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// replyTime is how long a client may take to answer any command but the start.
const replyTime = 5 * time.Second

// AdapterGame starts a client that takes commands as JSON lines. It starts one at once, to learn its capabilities.
func AdapterGame(ctx context.Context, command string, options ClientOptions) (*Client, error) {
	var hello adapter.Hello
	can := func(c adapter.Capability) bool { return slices.Contains(hello.Capabilities, c) }
	newGame := func() (*adapterGame, error) {
		f, err := newFiles(options, true)
		return &adapterGame{gameProcess: gameProcess{files: f, command: command, can: can}, startTime: options.Wait}, err
	}
	first, err := newGame()
	if err != nil {
		return nil, err
	}
	hello, err = first.greet(ctx)
	first.Stop()
	if err = errors.Join(err, first.free()); err != nil {
		return nil, err
	}
	return &Client{
		Name: command, newNetwork: overLoopback, address: netip.AddrPortFrom(loopback, 0), can: can,
		hands: true, mayChangeSave: true, startTime: options.Wait,
		newDriver: func(node.Network, *catalog.Scenario, *rand.ChaCha8) (scripted.Driver, func() error, error) {
			g, err := newGame()
			return g, g.free, err
		},
	}, nil
}

type adapterGame struct {
	gameProcess
	startTime time.Duration
	ctx       context.Context
	input     io.WriteCloser
	lines     chan []byte // closed at the end of its output
	running   bool        // it has answered all commands since a start
}

func (g *adapterGame) greet(ctx context.Context) (hello adapter.Hello, err error) {
	theirInput, input, err := os.Pipe()
	if err != nil {
		return hello, err
	}
	defer theirInput.Close() //nolint:errcheck // the child has its own copy
	lines, theirOutput := io.Pipe()
	g.ctx, g.input, g.lines = ctx, input, make(chan []byte)
	if err := g.start(nil, func(l *launch) { l.stdin, l.stdout = theirInput, theirOutput }); err != nil {
		return hello, err
	}
	context.AfterFunc(g.process.running, func() { _ = theirOutput.Close() }) // never fails
	go forwardLines(g.process.running, lines, g.lines)

	if err := g.read("its start", g.startTime, &hello); err != nil {
		return hello, err
	}
	if hello.Adapter != adapter.Version {
		return hello, g.broken(`the adapter's first line must have "adapter": %d, and has %d`, adapter.Version, hello.Adapter)
	}
	for _, c := range hello.Capabilities {
		if !canAll(c) && c != adapter.Start {
			return hello, g.broken("the adapter declares %q, which is none of %q", c, adapter.Capabilities)
		}
	}
	return hello, nil
}

// forwardLines drops what nobody has asked for once the process has ended. A line of over 64 KB ends the output.
func forwardLines(running context.Context, from io.ReadCloser, to chan<- []byte) {
	defer close(to)
	defer from.Close() //nolint:errcheck // never fails
	for lines := bufio.NewScanner(from); lines.Scan(); {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte(byteOrderMark))); len(line) > 0 {
			select {
			case to <- bytes.Clone(line):
			case <-running.Done():
			}
		}
	}
}

// read decodes the next line, which answers what.
func (g *adapterGame) read(what string, limit time.Duration, into any) error {
	select {
	case line, open := <-g.lines:
		if !open {
			return g.noMoreLines(what)
		}
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into); err != nil {
			return g.broken("the adapter answered %s with a malformed line (%v); anything else that it prints belongs on standard error:\n  %s",
				what, wire.Clean(err.Error(), shownBytes), wire.Clean(string(line), shownBytes))
		}
		return nil
	case <-time.After(limit):
		return g.broken("the adapter did not answer %s within %v; it must end each line, and flush its output", what, limit)
	case <-g.ctx.Done():
		return g.ctx.Err()
	}
}

// noMoreLines lets a scenario fail for a game that it has crashed, and ends the run for one that cannot start.
func (g *adapterGame) noMoreLines(what string) error {
	select {
	case <-g.process.running.Done():
	case <-time.After(stopTime):
		return g.broken("the adapter closed its output, or wrote a line of over 64 KB, in answer to %s", what)
	}
	if g.running {
		return scripted.Unsure("an answer to "+what, "the adapter's end: %v", g.Ended())
	}
	return catalog.Unreachable(fmt.Sprintf("the adapter ended before it answered %s: %v", what, g.Ended()))
}

func (g *adapterGame) broken(format string, args ...any) error {
	g.running = false
	return catalog.Unreachable(fmt.Sprintf(format, args...) + "\n" + g.LastOutput())
}

func (g *adapterGame) Start(ctx context.Context, settings adapter.Settings) error {
	if _, err := g.greet(ctx); err != nil {
		return err
	}
	settings.Profile = g.dir
	reply, err := g.ask(adapter.Command{Do: adapter.Start, Settings: &settings}, g.startTime)
	if err == nil && !reply.OK {
		return g.broken("the adapter refused to start: %s", wire.Clean(cmp.Or(reply.Error, "it gave no reason"), shownBytes))
	}
	g.running = err == nil
	return err
}

func (g *adapterGame) Do(c adapter.Command) (adapter.Reply, error) { return g.ask(c, replyTime) }

func (g *adapterGame) ask(c adapter.Command, limit time.Duration) (reply adapter.Reply, err error) {
	line, err := json.Marshal(c)
	if err != nil {
		return reply, err
	}
	_, _ = fmt.Fprintf(g.input, "%s\n", line) // the reading tells how a child has ended
	return reply, g.read(string(line), limit, &reply)
}

func (g *adapterGame) Stop() {
	if g.running && g.process != nil && g.Can(adapter.Exit) && g.Ended() == nil {
		if _, err := g.Do(adapter.Command{Do: adapter.Exit}); err == nil {
			select {
			case <-g.process.running.Done():
			case <-time.After(stopTime):
			}
		}
	}
	if g.running = false; g.input != nil {
		_ = g.input.Close() // a second time fails, harmlessly
	}
	g.gameProcess.Stop()
}
