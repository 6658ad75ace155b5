package wiresteps

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/cucumber/godog"
	"golang.org/x/crypto/chacha20poly1305"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// The second group is empty for everyone.
const routePattern = `from member (\d) to (?:member (\d)|everyone)`

func (s *scenario) defineEnvelopes(sc *godog.ScenarioContext) {
	steps.Define(sc, `this is sealed `+routePattern+`:`, s.seal)
	steps.Define(sc, `they are opened as sent `+routePattern, s.open)
	steps.Define(sc, `the result ends in what XChaCha20-Poly1305 makes of:`, s.endsInCipherOutput)
	steps.Define(sc, `these envelopes `+routePattern+` hold these kinds:`, s.holdKinds)
}

func routeOf(source, destination string) envelope.Route {
	route := envelope.Route{Source: wire.MemberID(source[0] - '0'), Destination: wire.Everyone}
	if destination != "" {
		route.Destination = wire.MemberID(destination[0] - '0')
	}
	return route
}

func (s *scenario) messageKey() (secret.Key, error) {
	if len(s.key) != secret.KeySize {
		return secret.Key{}, errors.New("no earlier step of this scenario gave a message key of 32 bytes")
	}
	return secret.NewKey([secret.KeySize]byte(s.key)), nil
}

func (s *scenario) seal(source, destination string, table *godog.Table) error {
	rows, err := steps.RowsOf(table, "session", "counter", "kind", "body")
	if err != nil {
		return err
	}
	key, keyErr := s.messageKey()
	session, sessionErr := strconv.ParseUint(rows[0]["session"], 0, 64)
	counter, counterErr := strconv.ParseUint(rows[0]["counter"], 10, 32)
	kind, kindErr := strconv.ParseUint(rows[0]["kind"], 10, 8)
	body, bodyErr := parseBytes(rows[0]["body"])
	if err := errors.Join(keyErr, sessionErr, counterErr, kindErr, bodyErr); err != nil {
		return err
	}
	stamp := envelope.Stamp{Session: wire.Session(session), Counter: envelope.Counter(counter)}
	sealed, err := envelope.Seal(nil, key, routeOf(source, destination), stamp, message.Message{Kind: message.Kind(kind), Body: body})
	s.answer = &answer{err: err, bytes: sealed}
	return nil
}

func (s *scenario) open(source, destination string) error {
	key, err := s.messageKey()
	if err != nil {
		return err
	}
	route := routeOf(source, destination)
	s.readWith(func(b []byte) answer {
		e, err := envelope.Parse(b)
		if err != nil {
			return answer{err: err}
		}
		m, err := envelope.Open(key, route, e)
		if err != nil {
			return answer{err: err}
		}
		sealed, err := envelope.Seal(nil, key, route, e.Stamp, m)
		return answer{err: err, fields: append(stampFields(e), plain("kind", m.Kind), opaque("body", m.Body)), bytes: sealed}
	})
	return nil
}

func (s *scenario) holdKinds(source, destination string, table *godog.Table) error {
	rows, err := steps.RowsOf(table, "bytes", "kind")
	if err != nil {
		return err
	}
	for _, r := range rows {
		if err := s.giveBytes(r["bytes"]); err != nil {
			return err
		}
		if err := s.open(source, destination); err != nil {
			return err
		}
		if err := s.hasFields(field{"kind", r["kind"]}); err != nil {
			return err
		}
	}
	return nil
}

// endsInCipherOutput runs the bare cipher on inputs that the feature spells out, so it owes package envelope nothing.
func (s *scenario) endsInCipherOutput(table *godog.Table) error {
	rows, err := steps.RowsOf(table, "nonce", "associated data", "plaintext")
	if err != nil {
		return err
	}
	aead, keyErr := chacha20poly1305.NewX(s.key)
	nonce, nonceErr := parseBytes(rows[0]["nonce"])
	associated, associatedErr := parseBytes(rows[0]["associated data"])
	plaintext, plaintextErr := parseBytes(rows[0]["plaintext"])
	if err := errors.Join(keyErr, nonceErr, associatedErr, plaintextErr); err != nil {
		return err
	}
	if len(nonce) != aead.NonceSize() {
		return fmt.Errorf("the table's nonce has %d bytes, not %d", len(nonce), aead.NonceSize())
	}
	if err := s.inputIs(accepted); err != nil {
		return err
	}
	want, got := aead.Seal(nil, nonce, plaintext, associated), s.answer.bytes
	return sameBytes("an envelope that ends in", want, got[max(0, len(got)-len(want)):])
}
