package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"example.com/coopspec/reference/message"
)

// FileName is the name of the settings file.
const FileName = "nx2navi.ini"

// Key names a setting, as the file spells it.
type Key string

// The settings, apart from the rules: see [RuleKey].
const (
	KeyCoop    Key = "coop"
	KeyName    Key = "coop_name"
	KeyServer  Key = "coop_server"
	KeyPort    Key = "coop_port"
	KeyAuto    Key = "coop_auto"
	KeyRoom    Key = "coop_room"
	KeyAccept  Key = "coop_accept"
	KeyRemove  Key = "coop_remove"
	KeyReset   Key = "coop_reset_pools"
	KeyDrop    Key = "coop_drop"
	KeyTestSet Key = "coop_test_set"
	KeyTrace   Key = "trace"

	keyBeta Key = "coop_beta" // shows the game's tab, and does nothing here
)

const variablePrefix = "NX2NAVI_"

// RuleKey returns the setting that holds a category's mode.
func RuleKey(c message.Category) Key { return Key("coop_" + c.String()) }

// Variable returns the setting's name in the environment.
func (k Key) Variable() string { return variablePrefix + strings.ToUpper(string(k)) }

func keyNamed(name string) Key {
	return Key(strings.ToLower(strings.TrimPrefix(strings.ToUpper(name), variablePrefix)))
}

var coopKey = regexp.MustCompile(`^coop[a-z_]{0,16}$`)

// isMisspelt tells a mistyped co-op setting from the game's many others, which are none of our business.
func (k Key) isMisspelt() bool {
	_, isRule := message.CategoryNamed(strings.TrimPrefix(string(k), "coop_"))
	return coopKey.MatchString(string(k)) && !isRule && !slices.Contains([]Key{
		KeyCoop, KeyName, KeyServer, KeyPort, KeyAuto, KeyRoom, KeyAccept, KeyRemove, KeyReset, KeyDrop, KeyTestSet, keyBeta,
	}, k)
}

var meantForCoop = regexp.MustCompile(`(?i)^(?:[^#;]*(?:[^\w#;]|nx2navi_))?coop`)

// isGarbled finds a line such as "coop-name = Mira" or "export NX2NAVI_COOP=1", which would pass for one of the game's.
func isGarbled(line string) bool {
	name, _, isSetting := strings.Cut(line, "=")
	return isSetting && meantForCoop.MatchString(name) && !coopKey.MatchString(string(keyNamed(strings.TrimSpace(name))))
}

// entry is a setting's text, and where it stands.
type entry struct {
	key  Key
	text string
	line int  // in the file, or 0 in the environment
	bare bool // in the file, without quotes
}

var remarkInName = regexp.MustCompile(`\s(;|#\s)`) // but "Mira #2" is a name

func (e entry) endsInRemark() bool { return e.bare && remarkInName.MatchString(e.text) }

func (e entry) inFile() bool { return e.line > 0 }

func (e entry) complaint(err error) Complaint { return Complaint{e.key, e.line, err} }

type entries map[Key]entry

// Complaint is about a setting that is not taken as it stands. It repeats no value, since any may be a misplaced secret.
type Complaint struct {
	Key   Key // empty for a line that holds no setting
	Line  int // in the file, or 0 in the environment
	Cause error
}

func (c Complaint) Error() string {
	switch {
	case c.Line == 0:
		return fmt.Sprintf("%s: %v", c.Key.Variable(), c.Cause)
	case c.Key == "":
		return fmt.Sprintf("%s, line %d: %v", FileName, c.Line, c.Cause)
	}
	return fmt.Sprintf("%s, line %d: %s: %v", FileName, c.Line, c.Key, c.Cause)
}

func (c Complaint) Unwrap() error { return c.Cause }

var dialect = ini.LoadOptions{KeyValueDelimiters: "=", IgnoreInlineComment: true, IgnoreContinuation: true}

// readFile is the one reader, at the start and later. Sections mean nothing, and a key's last line with a value counts.
// Each line is parsed alone, so that a bad one has a number and spoils no other.
func readFile(text string) (found entries, complaints []Complaint) {
	found = entries{}
	for i, line := range strings.Split(text, "\n") {
		parsed, err := ini.LoadSources(dialect, []byte(line))
		if err != nil { // its text would repeat the line
			complaints = append(complaints, Complaint{Line: i + 1, Cause: errNoSetting})
			continue
		}
		if isGarbled(line) {
			complaints = append(complaints, Complaint{Line: i + 1, Cause: errGarbledKey})
		}
		for _, key := range parsed.Section("").Keys() {
			if e := (entry{keyNamed(key.Name()), key.Value(), i + 1, strings.HasSuffix(strings.TrimSpace(line), key.Value())}); e.text != "" {
				found[e.key] = e
			}
		}
	}
	return found, append(complaints, found.misspelt()...)
}

// readEnvironment keeps empty variables, since they hide the file's lines.
func readEnvironment(variables map[string]string) entries {
	found := entries{}
	for name, text := range variables {
		if key := keyNamed(name); key.Variable() == name {
			found[key] = entry{key: key, text: strings.TrimSpace(text)}
		}
	}
	return found
}

func (found entries) misspelt() (complaints []Complaint) {
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if key.isMisspelt() {
			complaints = append(complaints, found[key].complaint(errUnknownKey))
		}
	}
	return complaints
}
