package wiresteps

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
)

// defineBytes defines the steps that state an input, and those that state the bytes a codec must make.
func (s *scenario) defineBytes(sc *godog.ScenarioContext) {
	steps.Define(sc, `the bytes `+quoted, s.giveBytes)
	steps.Define(sc, `the text `+quoted, func(text string) { s.input = []byte(steps.ParseText(text)) })
	steps.Define(sc, `these bytes:`, s.giveLayout)
	steps.Define(sc, `the byte at offset (\d+) is changed to `+quoted, s.changeByte)
	steps.Define(sc, `the room's (?:locator|message key) is `+quoted, s.giveKey)

	steps.Define(sc, `the result is the bytes `+quoted, s.resultIsBytes)
	steps.Define(sc, `the result is the text `+quoted, s.resultIsText)
	steps.Define(sc, `the result is these bytes:`, s.resultIsLayout)
	steps.Define(sc, `the result has (\d+) bytes`, s.resultHasSize)
}

func (s *scenario) giveBytes(text string) (err error) {
	s.input, err = parseBytes(text)
	return err
}

func (s *scenario) giveLayout(table *godog.Table) (err error) {
	s.input, s.stated, err = parseLayout(table)
	return err
}

func (s *scenario) giveKey(text string) (err error) {
	s.key, err = parseBytes(text)
	return err
}

func (s *scenario) changeByte(offset int, value string) (err error) {
	s.input, err = withByte(s.input, offset, value)
	return err
}

func withByte(input []byte, offset int, value string) ([]byte, error) {
	n, err := strconv.ParseUint(value, 16, 8)
	if err != nil || offset >= len(input) {
		return nil, fmt.Errorf("cannot put the byte %q at offset %d of %d bytes", value, offset, len(input))
	}
	changed := bytes.Clone(input)
	changed[offset] = byte(n)
	return changed, nil
}

func (s *scenario) resultIs(want []byte) error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	return sameBytes("the bytes", want, s.answer.bytes)
}

func (s *scenario) resultIsBytes(text string) error {
	want, err := parseBytes(text)
	if err != nil {
		return err
	}
	return s.resultIs(want)
}

func (s *scenario) resultIsLayout(table *godog.Table) error {
	want, _, err := parseLayout(table)
	if err != nil {
		return err
	}
	return s.resultIs(want)
}

func (s *scenario) resultIsText(text string) error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	return sameText("the text", steps.ParseText(text), string(s.answer.bytes))
}

func (s *scenario) resultHasSize(size int) error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	return same(fmt.Sprintf("%d bytes", size), fmt.Sprintf("%d bytes", len(s.answer.bytes)))
}
