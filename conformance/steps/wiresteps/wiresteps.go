// Package wiresteps defines the steps of features/wire, which hold the reference codecs to literal bytes.
// They use no network.
package wiresteps

import (
	"errors"
	"fmt"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// Register defines the steps for one scenario, with state of their own.
func Register(sc *godog.ScenarioContext) {
	s := &scenario{}
	steps.Define(sc, `the input is `+outcomePattern, s.inputIs)
	s.defineBytes(sc)
	s.defineReading(sc)
	s.defineTags(sc)
	s.defineEnvelopes(sc)
	s.defineNames(sc)
	(&secrets{scenario: s}).define(sc)
	(&signatures{scenario: s}).define(sc)
	(&sums{scenario: s}).define(sc)
	(&poses{}).define(sc)
}

// scenario is what the steps hand each other: Given steps set the input, a When step gives it to a codec, and Then
// steps look at the answer.
type scenario struct {
	input  []byte
	stated []field // the values that the feature wrote beside the input
	key    []byte  // a locator or a message key
	read   reader  // the last one used
	answer *answer
}

// answer is what a codec made of its input.
type answer struct {
	err    error
	fields []field
	bytes  []byte // what it made, or the fields written back
	usable string // the parts of a sync message before its fault
}

const (
	accepted       = "accepted"
	outcomePattern = `(accepted|rejected: .+)`
)

var errNoAnswer = errors.New("no earlier step of this scenario gave the input to a codec")

// is compares the answer with an outcome as the features write it.
func (a answer) is(want string) error {
	got := accepted
	if fault, ok := errors.AsType[wire.Fault](a.err); ok {
		got = "rejected: " + string(fault)
	} else if a.err != nil {
		return a.err
	}
	return same("an input that is "+want, "an input that is "+got)
}

func (s *scenario) inputIs(outcome string) error {
	if s.answer == nil {
		return errNoAnswer
	}
	return s.answer.is(outcome)
}

// same compares two noun phrases, which therefore must show all that matters.
func same(expected, came string) error {
	if expected != came {
		return catalog.Mismatch{Expected: expected, Came: came}
	}
	return nil
}

func sameBytes(what string, expected, came []byte) error {
	return same(fmt.Sprintf("%s [% x]", what, expected), fmt.Sprintf("%s [% x]", what, came))
}

func sameText(what, expected, came string) error {
	return same(fmt.Sprintf("%s %+q", what, expected), fmt.Sprintf("%s %+q", what, came))
}
