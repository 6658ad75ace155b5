package clientsteps

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/eddsa"
)

// The folders in a profile.
const (
	copiesFolder = "coop-backup"
	keysFolder   = "coop-keys"
)

var (
	roomLabel        = regexp.MustCompile(`coop: .*room \S{3}…`)
	badKeyFile       = regexp.MustCompile(`coop: .*key file`)
	controlCharacter = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f].*`)
)

// cleaned matches a name in which each "?" is whatever printable text a game puts in a control character's place.
func cleaned(name string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(name), `\?`, `\PC{1,8}`))
}

func (w *world) defineFiles(sc *godog.ScenarioContext) {
	steps.Define(sc, `the ini file says `+quoted, w.writeIni)
	steps.Define(sc, `the ini file removes `+name+` and resets the pools`, w.writeRemovalAndReset)
	steps.Define(sc, `the game has had time to read its ini file`, func() { w.Pass(2 * readTime) })
	steps.Define(sc, `the player writes `+quoted+` into the ini file`, func(lines string) error {
		w.afterFirstReading()
		err := w.writeIni(lines)
		w.Pass(readTime)
		return cmp.Or(err, w.Look()) // so that each reset shows in a digest
	})
	steps.Define(sc, `the player writes the offer's number into the ini file, as: (.+)`, func(lines string) error {
		return inTurn(w.readOffer, func() error { return w.writeIni(strings.ReplaceAll(steps.ParseText(lines), "NUMBER", w.read)) })
	})

	steps.Define(sc, `the profile has `+number+` first cop(?:y|ies) and `+number+` later ones`, w.hasCopies)
	steps.Define(sc, `something is in the way of the save's copies`, func() error {
		path := filepath.Join(w.Driver.Profile(), copiesFolder)
		return inTurn(func() error { return os.RemoveAll(path) }, func() error { return os.WriteFile(path, nil, 0o600) })
	})
	steps.Define(sc, `the player loads a save `+number+` times`, func(times int) (err error) {
		for i := 0; i < times && err == nil; i++ {
			w.Pass(frameTime)
			err = w.act(adapter.Command{Do: adapter.Load, Save: adapter.Same})
		}
		return err
	})

	steps.Define(sc, `the profile has one key file, which only its owner can read`, w.keyIsPrivate)
	steps.Define(sc, `the key file has been (deleted|cut short)`, func(harm string) error {
		path, err := w.keyFile()
		if err != nil {
			return err
		}
		if harm == "deleted" {
			return os.Remove(path)
		}
		return os.Truncate(path, int64(len(eddsa.Seed{})-1))
	})
	steps.Define(sc, `the log tells of the key file`, func() error { return w.logs("a line on the key file", badKeyFile.MatchString) })
	steps.Define(sc, name+` comes with the key from the game's profile`, w.comeWithStolenKey)

	steps.Define(sc, `the log tells of the room by its label`, func() error { return w.logs("the room's label", roomLabel.MatchString) })
	steps.Define(sc, `the log holds no part of the secret, and not the relay's address`, func() error {
		log := strings.ToUpper(w.Driver.Log())
		if slices.ContainsFunc(strings.Split(w.Secret.RevealGrouped(), "-"), func(group string) bool { return strings.Contains(log, group) }) {
			return wrong("no part of the secret in the log", "six of its characters in a row")
		}
		if strings.Contains(log, "ROOM "+w.Secret.Reveal()[:3]+"…") { // by chance, in one room of 19683
			return unsure("a label that is no part of the secret", "its first three characters")
		}
		if strings.Contains(log, w.settings.Relay) {
			return wrong("a log without the relay's address", "one with %s", w.settings.Relay)
		}
		return nil
	})
	steps.Define(sc, `the log shows `+quoted+`, and holds no control character`, func(shown string) error {
		err := w.logs(fmt.Sprintf("%q", shown), cleaned(shown).MatchString)
		for _, m := range w.Members { // the log's own colours are no fault
			if found := controlCharacter.FindString(m.Name); found != "" && strings.Contains(w.Driver.Log(), found) {
				return wrong("no control character of a name in the log", "%q", found)
			}
		}
		return err
	})
}

func (w *world) writeIni(lines string) error {
	w.wroteIni = true
	return w.Driver.WriteIni(lines)
}

func (w *world) writeRemovalAndReset(name string) error {
	return w.writeIni(fmt.Sprintf("coop_remove = %s\ncoop_reset_pools = 1", w.member(name).ID()))
}

// afterFirstReading waits until the game has read its ini file in the room, since that first reading acts on nothing.
func (w *world) afterFirstReading() { w.Pass(w.Game.EnteredAt.Add(readTime).Sub(w.Now())) }

func (w *world) inProfile(pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(w.Driver.Profile()), pattern) // the patterns are well formed
	return paths
}

func (w *world) hasCopies(first, later int) error {
	var firsts, laters int
	w.Pass(frameTime)
	done, _ := w.poll(actTime, func() (bool, error) {
		firsts, laters = len(w.inProfile(copiesFolder+"/first-*")), len(w.inProfile(copiesFolder+"/[0-9]*"))
		return firsts == first && laters == later, nil
	})
	if !done {
		return unsure(fmt.Sprintf("%d first and %d later copies in %s", first, later, copiesFolder), "%d and %d", firsts, laters)
	}
	return nil
}

func (w *world) keyFile() (string, error) {
	if paths := w.inProfile(keysFolder + "/*.key"); len(paths) == 1 {
		return filepath.Join(w.Driver.Profile(), paths[0]), nil
	}
	return "", unsure("one .key file in "+keysFolder, "these: %q", w.inProfile(keysFolder+"/*"))
}

func (w *world) keyIsPrivate() error {
	if runtime.GOOS == "windows" {
		return catalog.OutOfReach("reads Unix permissions; judge the client on Linux or macOS")
	}
	file, err := w.keyFile()
	if err != nil {
		return err
	}
	for _, path := range []string{file, filepath.Dir(file)} {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o077 != 0 {
			return wrong("no permission for the group or for others", "%v on %s", info.Mode(), filepath.Base(path))
		}
	}
	return nil
}

// gamesKey makes the maker's key from its key file.
func (w *world) gamesKey() (key eddsa.PrivateKey, err error) {
	path, err := w.keyFile()
	if err != nil {
		return key, err
	}
	seed, err := os.ReadFile(path)
	if len(seed) == len(eddsa.Seed{}) {
		key = w.Secret.SigningKey(eddsa.Seed(seed))
	}
	if err == nil && key.Public() != w.Game.Digest.Identity.Key {
		err = catalog.OutOfReach("needs a key file in upstream's format, from which the game's key follows")
	}
	return key, err
}

func (w *world) comeWithStolenKey(name string) (err error) {
	if w.member(name).Key, err = w.gamesKey(); err != nil {
		return err
	}
	return w.come(w.member(name))
}

// logs waits for something in the log.
func (w *world) logs(expected string, holds func(log string) bool) error {
	switch {
	case w.Wait(func() bool { return holds(w.Driver.Log()) }, actTime):
		return nil
	case !strings.Contains(w.Driver.Log(), "coop: "):
		return catalog.OutOfReach("needs the game's log lines on the command's standard error")
	}
	return unsure(expected+" in the log", "a log without that")
}
