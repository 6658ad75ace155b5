package wiresteps

import (
	"errors"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

const errWrongTag wire.Fault = "wrong tag"

func (s *scenario) defineTags(sc *godog.ScenarioContext) {
	steps.Define(sc, `their tag is checked`, s.checkTag)
	steps.Define(sc, `a sender packs them as the payload of a datagram`, s.pack)
	steps.Define(sc, `a sender would give the datagram the same tag`, func() error { return s.resultIs(s.input) })
}

func (s *scenario) tagger() (*wire.Tagger, error) {
	if len(s.key) != len(wire.Locator{}) {
		return nil, errors.New("no earlier step of this scenario gave a locator of 16 bytes")
	}
	return wire.NewTagger(wire.Locator(s.key)), nil
}

func (s *scenario) checkTag() error {
	tagger, err := s.tagger()
	if err != nil {
		return err
	}
	s.readWith(func(b []byte) answer {
		d, err := wire.Parse(b)
		if err != nil {
			return answer{err: err}
		}
		if !tagger.Verify(d) {
			return answer{err: errWrongTag}
		}
		packed, err := tagger.Pack(nil, d.Header, d.Payload)
		return answer{err: err, fields: datagramFields(d), bytes: packed}
	})
	return nil
}

func (s *scenario) pack() error {
	tagger, err := s.tagger()
	if err != nil {
		return err
	}
	packed, err := tagger.Pack(nil, wire.Header{Version: wire.ProtocolVersion, Type: wire.TypeData}, s.input)
	s.answer = &answer{err: err, bytes: packed}
	return nil
}
