// Package settings reads the NX2NAVI_ variables and nx2navi.ini, as laid out in spec/driving.md. It opens no file.
package settings

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
)

// Auto is what a game does about a room when it starts.
type Auto string

// The values of coop_auto.
const (
	AutoOff    Auto = "off"
	AutoCreate Auto = "create"
	AutoJoin   Auto = "join"
)

// Settings are fixed at the start, but for what [Live] reads.
type Settings struct {
	Coop         bool
	Name         string // cleaned; empty leaves the choice to the game
	Server       Server // zero if there is none
	Port         uint16 // the local one; 0 is any
	Auto         Auto
	Room         secret.Secret // with AutoCreate, zero asks for a new one
	AcceptAlways bool
	DropPercent  int
	TestSets     []TestSet
	Rules        message.Modes // as asked for, before one rule forces another
	Trace        bool
}

// ErrAlwaysInFile is the cause of the complaint about "coop_accept = always" in the file.
var ErrAlwaysInFile = errors.New("always counts only in the environment, so that no file accepts a room for you")

// ErrNoRoom is the cause of the complaint about "coop_auto = join" without a secret.
var ErrNoRoom = errors.New("no room is joined, since coop_room holds no secret")

var (
	errNoSetting       = errors.New("skipped, since it is not of the form key = value")
	errGarbledKey      = errors.New(`skipped, since what stands before its "=" is not just a key such as coop_name`)
	errRemarkInName    = errors.New("what looks like a remark is part of the name; a remark needs a line of its own")
	errUnknownKey      = errors.New("there is no such setting; check its spelling")
	errEnvironmentOnly = errors.New("ignored, since it counts only in the environment")
	errFileOnly        = errors.New("ignored, since it acts only when it is put into " + FileName + " during a session")
)

// Read returns the settings from the environment, or else from the file's text, or else the defaults. The complaints
// say what made no sense, and what counts instead.
func Read(environment map[string]string, file string) (Settings, []Complaint) {
	found, complaints := readFile(file)
	variables := readEnvironment(environment)
	maps.Copy(found, variables)
	r := reading{found, append(complaints, variables.misspelt()...)}

	s := Settings{
		Coop:         take(&r, KeyCoop, false, parseSwitch),
		Name:         r.name(),
		Server:       take(&r, KeyServer, Server{}, ParseServer),
		Port:         take(&r, KeyPort, 0, parseLocalPort),
		AcceptAlways: r.acceptance().always,
		DropPercent:  take(&r, KeyDrop, 0, parsePercent),
		TestSets:     r.testSets(),
		Rules:        r.rules(),
		Trace:        take(&r, KeyTrace, false, parseTrace),
	}
	s.Auto, s.Room = r.room()
	for _, key := range []Key{KeyRemove, KeyReset} {
		if variables[key].text != "" {
			r.complain(key, errFileOnly)
		}
	}
	return s, r.complaints
}

type reading struct {
	found      entries
	complaints []Complaint
}

func (r *reading) complain(key Key, cause error) {
	r.complaints = append(r.complaints, r.found[key].complaint(cause))
}

// take returns what parse makes of a setting. With an error, parse returns what counts instead.
func take[T any](r *reading, key Key, unset T, parse func(string) (T, error)) T {
	if r.found[key].text == "" {
		return unset
	}
	value, err := parse(r.found[key].text)
	if err != nil && remark.MatchString(r.found[key].text) {
		err = fmt.Errorf("%w; a remark needs a line of its own", err)
	}
	if err != nil {
		r.complain(key, err)
	}
	return value
}

var remark = regexp.MustCompile(`\s[;#]`)

func (r *reading) name() string {
	if r.found[KeyName].endsInRemark() {
		r.complain(KeyName, errRemarkInName)
	}
	return take(r, KeyName, "", ParseName)
}

// room enters no room on a mistyped secret: the game would create one that nobody can join.
func (r *reading) room() (Auto, secret.Secret) {
	auto, room := take(r, KeyAuto, AutoOff, parseAuto), take(r, KeyRoom, secret.Secret{}, secret.Parse)
	switch {
	case !room.IsZero():
	case r.found[KeyRoom].text != "":
		auto = AutoOff
	case auto == AutoJoin:
		r.complain(KeyAuto, ErrNoRoom)
		auto = AutoOff
	}
	return auto, room
}

// Rule offer.always.
func (r *reading) acceptance() acceptance {
	a := take(r, KeyAccept, acceptance{}, parseAcceptance)
	if a.always && r.found[KeyAccept].inFile() {
		r.complain(KeyAccept, ErrAlwaysInFile)
		return acceptance{}
	}
	return a
}

// Rule ini.no-test-set.
func (r *reading) testSets() []TestSet {
	if r.found[KeyTestSet].inFile() {
		r.complain(KeyTestSet, errEnvironmentOnly)
		return nil
	}
	return take(r, KeyTestSet, nil, parseTestSets)
}

func (r *reading) rules() message.Modes {
	modes := message.DefaultModes()
	for c := range message.Categories {
		modes[c] = take(r, RuleKey(c), modes[c], func(text string) (message.Mode, error) { return ParseMode(c, text) })
	}
	return modes
}

func parseTrace(text string) (bool, error) {
	topics := strings.FieldsFunc(strings.ToLower(text), isSeparator)
	return slices.Contains(topics, "coop") || slices.Contains(topics, "all"), nil
}
