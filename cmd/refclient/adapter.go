package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"time"

	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/game"
	"example.com/coopspec/reference/node/udp"
	"example.com/coopspec/reference/profile"
)

// adapted is a game that takes commands. It is nil before the start command.
type adapted struct {
	*game.Game
	network *udp.Network
	folder  *profile.Folder
}

// runAdapter answers JSON lines, as docs/writing-an-adapter.md describes them, until its input ends or it is told to exit.
func runAdapter(in io.Reader, out io.Writer) error {
	a := adapted{network: udp.NewNetwork()}
	defer a.close()
	replies := json.NewEncoder(out)
	err := replies.Encode(adapter.Hello{Adapter: adapter.Version, Name: "refclient", Capabilities: adapter.Capabilities})
	for lines := bufio.NewScanner(in); err == nil && (a.Game == nil || !a.Exited()); {
		if !a.playUntil(lines.Scan) {
			return lines.Err()
		}
		err = replies.Encode(a.answer(lines.Bytes()))
		a.network.RunUntil(context.Background(), func() bool { return true }, 0) // an exit's goodbye
	}
	return err
}

// playUntil runs the game until wait returns.
func (a *adapted) playUntil(wait func() bool) (result bool) {
	waiting, over := context.WithCancel(context.Background())
	go func() {
		defer over()
		result = wait()
	}()
	for waiting.Err() == nil {
		a.network.RunUntil(waiting, func() bool { return false }, time.Hour)
	}
	return result
}

func (a *adapted) answer(line []byte) adapter.Reply {
	var c adapter.Command
	err := json.Unmarshal(line, &c)
	switch {
	case err != nil:
		err = fmt.Errorf("the line is no command: %w", err)
	case a.Game != nil:
		return a.Do(c)
	case c.Do != adapter.Start || c.Settings == nil:
		err = errors.New(`the first command must be "start", with its settings`)
	default:
		err = a.start(*c.Settings)
	}
	if err != nil {
		return adapter.Reply{Error: err.Error()}
	}
	return adapter.Reply{OK: true}
}

func (a *adapted) start(settings adapter.Settings) error {
	folder, err := profile.Open(settings.Profile)
	if err != nil {
		return err
	}
	g, err := game.New(game.Config{Profile: folder, Log: os.Stderr}.With(settings))
	if err == nil {
		err = g.Attach(a.network, netip.Addr{})
	}
	if err != nil {
		folder.Close()
		return err
	}
	a.Game, a.folder = g, folder
	return nil
}

func (a *adapted) close() {
	defer a.network.Close()
	if a.Game != nil {
		defer a.folder.Close()
		if err := a.Exit(); err != nil {
			fmt.Fprintln(os.Stderr, "refclient:", err)
		}
		a.network.RunUntil(context.Background(), a.Exited, game.Goodbye)
	}
}
