package main

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/settings"
)

// flags hold the settings as text, so that package settings reads them as it reads the variables.
type flags struct {
	Headless bool   `help:"Run without a screen, and log to standard error as the game does. It needs --profile."`
	Profile  string `placeholder:"DIR" help:"Folder of the save, its copies, the keys and nx2navi.ini; made if missing. Default: refclient in your config folder."`
	Table    string `placeholder:"FILE" help:"Play the game in this table instead of the built-in one."`
	Mirror   bool   `help:"Do not play: hold the progress of a room of real games, and pass it on."`
	Maker    string `placeholder:"FINGERPRINT" help:"For --mirror: the maker's key, instead of confirming it on the screen."`

	Coop     *bool   `group:"settings" negatable:"" help:"Turn co-op on or off."`
	Server   *string `group:"settings" placeholder:"HOST[:PORT]" help:"The relay. It may be a ws:// or wss:// URL."`
	Auto     *string `group:"settings" placeholder:"create|join|off" help:"Enter a room at the start."`
	Room     *string `group:"settings" placeholder:"SECRET" help:"The room's secret. Other users of this machine can see a flag; prefer NX2NAVI_COOP_ROOM."`
	Name     *string `group:"settings" placeholder:"NAME" help:"The player's name."`
	Accept   *string `group:"settings" placeholder:"always" help:"Accept every offer, so that whoever has the secret can change the save."`
	Progress *string `group:"settings" placeholder:"shared|own" help:"Story flags, in a room that this player makes."`
	Items    *string `group:"settings" placeholder:"shared|own" help:"Items, likewise."`
	Songs    *string `group:"settings" placeholder:"shared|own" help:"Songs, likewise."`
	Quest    *string `group:"settings" placeholder:"shared|own" help:"Quest items, likewise."`
	Keys     *string `group:"settings" placeholder:"pool|own" help:"Small keys, likewise."`
	Rupees   *string `group:"settings" placeholder:"pool|own" help:"Rupees, likewise."`
	Ammo     *string `group:"settings" placeholder:"pool|own" help:"Ammunition, likewise."`
	Port     *string `group:"settings" placeholder:"N" help:"The local UDP port; 0 takes a free one."`
	Drop     *string `group:"settings" placeholder:"PERCENT" help:"Discard this share of the datagrams that arrive."`
	TestSet  *string `group:"settings" placeholder:"HASH=VALUE@FRAME,..." help:"Change up to eight flags while playing."`
	Trace    bool    `group:"settings" help:"Also log each message and value."`
}

func (f *flags) check() error {
	switch _, err := message.ParseFingerprint(f.Maker); {
	case f.Headless && f.Profile == "":
		return errors.New("--profile is missing: give the folder that holds the save, or a new one")
	case f.Maker != "" && !f.Mirror:
		return errors.New("--maker counts only with --mirror")
	case f.Maker != "" && err != nil:
		return fmt.Errorf("--maker: %w", err)
	}
	_, complaints := settings.Read(f.variables(), "")
	for _, complaint := range complaints {
		if !errors.Is(complaint, settings.ErrNoRoom) { // a variable or the file may have the secret
			return refusal(complaint)
		}
	}
	return nil
}

// refusal leaves out what would count instead, since a bad flag starts nothing.
func refusal(c settings.Complaint) error {
	flag := strings.ReplaceAll(strings.TrimPrefix(string(c.Key), "coop_"), "_", "-")
	cause, _, _ := strings.Cut(c.Cause.Error(), ", so ")
	return fmt.Errorf("--%s: %s", flag, cause)
}

// withoutArgument keeps the parser from repeating a stray argument, which may be part of a secret.
func withoutArgument(err error) error {
	if strings.HasPrefix(err.Error(), "unexpected argument") {
		return errors.New("an argument is no command, or one too many: put a value with spaces in quotes")
	}
	return err
}

func (f *flags) variables() map[string]string {
	variables := map[string]string{}
	for key, text := range map[settings.Key]*string{
		settings.KeyServer: f.Server, settings.KeyAuto: f.Auto, settings.KeyRoom: f.Room, settings.KeyName: f.Name,
		settings.KeyAccept: f.Accept, settings.KeyPort: f.Port, settings.KeyDrop: f.Drop, settings.KeyTestSet: f.TestSet,
		settings.RuleKey(message.Progress): f.Progress, settings.RuleKey(message.Items): f.Items,
		settings.RuleKey(message.Songs): f.Songs, settings.RuleKey(message.Quest): f.Quest, settings.RuleKey(message.Keys): f.Keys,
		settings.RuleKey(message.Rupees): f.Rupees, settings.RuleKey(message.Ammo): f.Ammo,
	} {
		if text != nil {
			variables[key.Variable()] = *text
		}
	}
	if f.Coop != nil {
		variables[settings.KeyCoop.Variable()] = fmt.Sprint(*f.Coop)
	}
	if f.Trace {
		variables[settings.KeyTrace.Variable()] = "coop"
	}
	return variables
}

// over returns the environment with the flags' settings laid over it.
func (f *flags) over(environment []string) map[string]string {
	variables := map[string]string{}
	for _, pair := range environment {
		name, text, _ := strings.Cut(pair, "=")
		variables[name] = text
	}
	maps.Copy(variables, f.variables())
	return variables
}
