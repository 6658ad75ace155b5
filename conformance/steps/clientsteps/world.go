// Package clientsteps defines the steps of features/session, sync, pools and menu, in terms of the relay and
// the members of package scripted.
package clientsteps

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer/scripted"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/adapter"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// Parts of step patterns.
const (
	name    = steps.Name
	names   = steps.Names
	quoted  = steps.Quoted
	number  = `(-?\d+)`
	pronoun = `(?:he|she|they)`
)

const (
	// leeway is how far off a time may be that a rule states, for the game's frames and the tester's own delays.
	leeway = 300 * time.Millisecond
	// actTime is how long a game may take to act on its player's decision. Upstream's reads its ini file once a second.
	actTime = 5 * time.Second
	// readTime lets a game read its ini file once.
	readTime = 1500 * time.Millisecond
	// frameTime lets a game run some frames, in which it reads and writes its save.
	frameTime = 250 * time.Millisecond
)

// world is what one attempt's steps remember.
type world struct {
	*scripted.Stage
	scenario *catalog.Scenario
	settings adapter.Settings
	cast     map[string]*scripted.Member

	before moment // when the latest When began
	taken  bool   // "it", which the When sent

	connecting
	identities
	flags
	decisions
	pools
	menu
	speakers []speaker
	passers  []message.KeyID // of the players who came and left
	probes   []bool
}

// moment is the state of things at one time.
type moment struct {
	heard   int
	at      node.Time
	connect wire.Connect
	token   wire.Token
	digest  message.Digest
	charter message.Charter
}

// Register defines the steps for one attempt of a scenario on the stage.
func Register(sc *godog.ScenarioContext, stage *scripted.Stage, scenario *catalog.Scenario) {
	w := &world{Stage: stage, scenario: scenario, settings: stage.Settings(), cast: map[string]*scripted.Member{}}
	var previous messages.PickleStepType
	sc.StepContext().Before(func(ctx context.Context, step *godog.Step) (context.Context, error) {
		if step.Type == messages.PickleStepType_ACTION && previous != step.Type {
			w.mark()
		}
		previous = step.Type
		return ctx, nil
	})
	for _, define := range []func(*godog.ScenarioContext){
		w.defineStarting, w.defineConnecting, w.defineRefusals, w.defineStaying, w.defineRosters, w.defineMembers,
		w.defineMessages, w.defineSending, w.defineDigests, w.defineIdentities, w.defineCharters, w.defineMaker,
		w.defineOffers, w.defineFlags, w.defineLimits, w.definePlaying, w.defineFiles, w.defineRecords, w.definePools,
		w.defineMenu, w.defineWindows, w.definePage,
	} {
		define(sc)
	}
}

// mark makes now the moment from which the Then steps look.
func (w *world) mark() {
	w.before = moment{heard: len(w.Heard), at: w.Now(), token: w.Game.Token, charter: w.Carried()}
	if w.Game.Attempt != nil {
		w.before.connect = w.Game.Attempt.Connect
	}
	if w.Game.Digest != nil {
		w.before.digest = *w.Game.Digest
	}
}

// recent returns what the game has sent since the mark, as far as it matches.
func (w *world) recent(match func(*scripted.Heard) bool) []*scripted.Heard {
	return steps.Filter(w.Heard[w.before.heard:], match)
}

// poll asks until it is done or fails, or limit has passed. It is for what the game tells otherwise than by datagrams.
func (w *world) poll(limit time.Duration, ask func() (bool, error)) (done bool, err error) {
	w.Insist(func() { done, err = ask() }, 100*time.Millisecond, func() bool { return done || err != nil }, limit)
	return done, err
}

// inTurn runs steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// oneOf is the pattern of a table's words.
func oneOf[Value any](table map[string]Value) string {
	var words []string
	for _, word := range slices.Sorted(maps.Keys(table)) {
		words = append(words, regexp.QuoteMeta(word))
	}
	return "(" + strings.Join(words, "|") + ")"
}

// wrong is a mismatch in the game's own bytes, which no network can cause.
func wrong(expected, cameFormat string, args ...any) error {
	return catalog.Mismatch{Expected: expected, Came: fmt.Sprintf(cameFormat, args...)}
}

var unsure = scripted.Unsure

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }

func rounded(d time.Duration) time.Duration { return d.Round(10 * time.Millisecond) }
