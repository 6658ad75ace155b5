package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/subject"
)

type clientCommand struct {
	Exec    string `xor:"way" placeholder:"COMMAND" help:"A shell command that starts an unmodified game. {dir} in it is a throwaway profile folder."`
	Listen  string `xor:"way" placeholder:"ADDRESS" help:"Wait at this IP address and port for a game that you start yourself."`
	Adapter string `xor:"way" placeholder:"COMMAND" help:"A shell command that starts a client which takes commands as JSON lines."`

	Ini              string        `placeholder:"PATH" help:"The game's nx2navi.ini, which is left as it was found (default: the one in {dir})."`
	ProfileFrom      string        `type:"existingdir" placeholder:"DIR" help:"Copy this profile into {dir}, since a game without a save merges nothing."`
	AllowSaveChanges bool          `help:"Also run the scenarios that change the save for good, though the game has no throwaway profile."`
	Wait             time.Duration `help:"How long the game may take to ask for a place, and to play a save (default: 1m, or 10m with --listen)."`
	judging
}

func (c *clientCommand) Validate() error {
	switch {
	case c.Exec+c.Listen+c.Adapter == "":
		return errors.New("give --exec 'COMMAND {dir}', --listen ADDRESS or --adapter 'COMMAND'")
	case c.Listen != "" && (c.Jobs > 1 || c.Ini != "" || c.ProfileFrom != ""):
		return errors.New("--listen judges one game from the wire alone; leave out --jobs, --ini and --profile-from, or use --exec")
	case c.Adapter != "" && c.Ini != "":
		return errors.New("an adapter's ini file is in the profile that it is given; leave out --ini")
	}
	return c.judging.Validate()
}

func (c *clientCommand) Run(s *session) error {
	options := subject.ClientOptions{
		Wait: cmp.Or(c.Wait, time.Minute), Ini: c.Ini, ProfileFrom: c.ProfileFrom, AllowSaveChanges: c.AllowSaveChanges, Jobs: c.Jobs,
	}
	return c.judge(s, c.words(), s.scenariosOf(catalog.Client), func() (subjects run.Subjects, err error) {
		switch {
		case c.Exec != "":
			subjects.Client, err = subject.ExecGame(c.Exec, options)
		case c.Adapter != "":
			subjects.Client, err = subject.AdapterGame(s.ctx, c.Adapter, options)
		default:
			options.Wait = cmp.Or(c.Wait, 10*time.Minute)
			subjects.Client, err = subject.ListenForGame(c.Listen, options, os.Stderr)
		}
		return subjects, err
	})
}

// words returns the command line up to the common flags.
func (c *clientCommand) words() []string {
	words := []string{"client"}
	given := []string{"--exec", c.Exec, "--listen", c.Listen, "--adapter", c.Adapter, "--ini", c.Ini, "--profile-from", c.ProfileFrom}
	for flag := range slices.Chunk(given, 2) {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	if c.AllowSaveChanges {
		words = append(words, "--allow-save-changes")
	}
	if c.Wait != 0 {
		words = append(words, "--wait", c.Wait.String())
	}
	return words
}
