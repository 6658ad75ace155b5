package relaysteps

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
)

func (w *world) defineRunning(sc *godog.ScenarioContext) {
	steps.Define(sc, `the relay restarts`, func() error {
		for _, p := range w.cast {
			p.Gone()
		}
		return w.Control.Restart(w.Context())
	})
	steps.Define(sc, `its log does not hold the room's locator`, w.logLacksLocator)
	steps.Define(sc, `its log holds no player's address`, w.logLacksAddresses)
}

// logLacksLocator looks for its first bytes, as languages commonly print them.
func (w *world) logLacksLocator() error {
	start := w.room.Locator[:6]
	decimal := strings.Trim(fmt.Sprintf("%d", start), "[]")
	forms := []string{
		hex.EncodeToString(start), fmt.Sprintf("% x", start),
		base64.StdEncoding.EncodeToString(start), base64.URLEncoding.EncodeToString(start),
		decimal, strings.ReplaceAll(decimal, " ", ", "),
	}
	for i, form := range forms {
		forms[i] = regexp.QuoteMeta(form)
	}
	return w.logLacks("the room's locator", strings.Join(forms, "|"))
}

func (w *world) logLacksAddresses() error {
	if w.Control.LogsAddresses() {
		return catalog.OutOfReach("the relay was told to log addresses; start it without --log-addrs")
	}
	for _, p := range w.cast {
		pattern := regexp.QuoteMeta(p.Address().Addr().String()) + `\b`
		if w.OneAddress() { // the relay may name its own
			pattern += fmt.Sprintf(`\D{1,4}%d\b`, p.Address().Port())
		}
		if err := w.logLacks(p.Name+"'s address", pattern); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) logLacks(what, pattern string) error {
	if line := regexp.MustCompile(`(?i).*(?:` + pattern + `).*`).FindString(w.Control.Log()); line != "" {
		return mismatch("no line with "+what, "%.200q", line)
	}
	return nil
}
