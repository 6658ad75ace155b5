package wiresteps

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/secret"
)

type secrets struct {
	*scenario
	secret secret.Secret
}

func (s *secrets) define(sc *godog.ScenarioContext) {
	steps.Define(sc, quoted+` is typed as a secret`, s.typed)
	steps.Define(sc, `a secret is drawn from them`, s.draw)

	steps.Define(sc, `it means the secret `+quoted, s.hasText("the secret", secret.Secret.Reveal))
	steps.Define(sc, `that secret is displayed as `+quoted, s.hasText("the display", secret.Secret.RevealGrouped))
	steps.Define(sc, `that secret's label is `+quoted, s.hasText("the label", func(s secret.Secret) string { return string(s.Label()) }))
	steps.Define(sc, `that secret's locator is `+quoted, s.hasBytes("the locator", func(s secret.Secret) []byte { return new(s.Locator())[:] }))
	steps.Define(sc, `that secret's message key is `+quoted, s.hasBytes("the key", func(s secret.Secret) []byte { return s.MessageKey().Reveal() }))
	steps.Define(sc, `that secret's context is `+quoted, s.hasBytes("the context", func(s secret.Secret) []byte { return new(s.Context())[:] }))
	steps.Define(sc, `none of the characters `+quoted+` can stand for its last symbol`, s.noneIsASymbol)
}

func (s *secrets) typed(text string) {
	var err error
	s.secret, err = secret.Parse(steps.ParseText(text))
	s.answer = &answer{err: err}
}

func (s *secrets) draw() error {
	var err error
	s.secret, err = secret.Draw(bytes.NewReader(s.input))
	if errors.Is(err, io.EOF) {
		return catalog.Mismatch{Expected: fmt.Sprintf("a secret from %d bytes", len(s.input)), Came: "a demand for more"}
	}
	s.answer = &answer{err: err}
	return nil
}

func (s *secrets) isAccepted() error {
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	if s.secret.IsZero() {
		return errors.New("no earlier step of this scenario typed or drew a secret")
	}
	return nil
}

func (s *secrets) hasText(what string, of func(secret.Secret) string) func(string) error {
	return func(want string) error {
		if err := s.isAccepted(); err != nil {
			return err
		}
		return sameText(what, want, of(s.secret))
	}
}

func (s *secrets) hasBytes(what string, of func(secret.Secret) []byte) func(string) error {
	return func(text string) error {
		want, err := parseBytes(text)
		if err != nil {
			return err
		}
		if err := s.isAccepted(); err != nil {
			return err
		}
		return sameBytes(what, want, of(s.secret))
	}
}

func (s *secrets) noneIsASymbol(characters string) error {
	if err := s.isAccepted(); err != nil {
		return err
	}
	for _, c := range characters {
		if _, err := secret.Parse(s.secret.Reveal()[:secret.Length-1] + string(c)); err == nil {
			return catalog.Mismatch{Expected: fmt.Sprintf("a rejection of %q", c), Came: "a secret that ends in it"}
		}
	}
	return nil
}
