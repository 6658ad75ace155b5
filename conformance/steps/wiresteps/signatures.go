package wiresteps

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

type signatures struct {
	*scenario
	room    secret.Secret
	public  eddsa.PublicKey
	verdict string // on the last signature
}

var errNoRoom = errors.New("no earlier step of this scenario gave the room's secret")

func (s *signatures) define(sc *godog.ScenarioContext) {
	steps.Define(sc, `the room's secret is `+quoted, func(text string) (err error) {
		s.room, err = secret.Parse(text)
		return err
	})
	steps.Define(sc, `the public key `+quoted, func(text string) error { return fill(s.public[:], text) })

	steps.Define(sc, `its key is made from the random seed `+quoted, s.makeKey)
	steps.Define(sc, `they are signed with the signing seed `+quoted, s.sign)
	steps.Define(sc, `this is checked as a signature of `+quoted+`:`, s.checkParts)
	steps.Define(sc, `the string that this (identity|SECTION) signs is made, for member (\d) in the session 0x([0-9a-f]{16})`, s.signedForSeat)
	steps.Define(sc, `the string that this (charter|record) signs is made`, func(what string) error { return s.signed(what, message.Seat{}) })
	steps.Define(sc, quoted+` is typed as a fingerprint`, func(text string) {
		id, err := message.ParseFingerprint(text)
		s.answer = &answer{err: err, bytes: []byte(id.String())}
	})

	steps.Define(sc, `the signature (passes|fails)`, s.verdictIs)
	steps.Define(sc, `it means the fingerprint `+quoted, s.resultIsText)
	steps.Define(sc, `the public key is `+quoted, func(want string) error { return areBytes("the public key", want, s.public[:]) })
	steps.Define(sc, `that key's id travels as `+quoted, func(want string) error {
		return areBytes("the id", want, binary.LittleEndian.AppendUint64(nil, uint64(message.IDOf(s.public))))
	})
	steps.Define(sc, `that key's fingerprint is `+quoted, func(want string) error {
		return sameText("the fingerprint", want, message.IDOf(s.public).String())
	})
}

// fill reads bytes into a value of a fixed size.
func fill(value []byte, text string) error {
	b, err := parseBytes(text)
	if err == nil && len(b) != len(value) {
		return fmt.Errorf("%q has %d bytes, not %d", text, len(b), len(value))
	}
	copy(value, b)
	return err
}

func areBytes(what, text string, came []byte) error {
	want, err := parseBytes(text)
	if err != nil {
		return err
	}
	return sameBytes(what, want, came)
}

func (s *signatures) makeKey(text string) error {
	if s.room.IsZero() {
		return errNoRoom
	}
	var seed eddsa.Seed
	if err := fill(seed[:], text); err != nil {
		return err
	}
	s.public = s.room.SigningKey(seed).Public()
	return nil
}

func (s *signatures) sign(text string) error {
	var seed eddsa.Seed
	if err := fill(seed[:], text); err != nil {
		return err
	}
	key := eddsa.NewKey(seed)
	s.public, s.answer = key.Public(), &answer{bytes: new(key.Sign(s.input))[:]}
	return nil
}

func (s *signatures) checkParts(text string, table *godog.Table) error {
	rows, err := steps.RowsOf(table, "part", "bytes")
	if err != nil {
		return err
	}
	if len(rows) != 2 || rows[0]["part"] != "R" || rows[1]["part"] != "s" {
		return errors.New("a signature's table has the parts R and s")
	}
	var signature eddsa.Signature
	if err := errors.Join(fill(signature[:32], rows[0]["bytes"]), fill(signature[32:], rows[1]["bytes"])); err != nil {
		return err
	}
	s.check(s.public, []byte(text), signature)
	return nil
}

func (s *signatures) check(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) {
	s.answer, s.verdict = &answer{bytes: signed}, either(eddsa.Verify(key, signed, signature), "passes", "fails")
}

func (s *signatures) verdictIs(want string) error {
	if s.verdict == "" {
		return errors.New("no earlier step of this scenario checked a signature")
	}
	return same("a signature that "+want, "a signature that "+s.verdict)
}

func (s *signatures) signedForSeat(what string, member int, digits string) error {
	session, _ := strconv.ParseUint(digits, 16, 64) // the pattern lets only 16 hex digits through
	return s.signed(what, message.Seat{Member: wire.MemberID(member), Session: wire.Session(session)})
}

// signed makes the input's signed string the result, and checks the input's signature over it.
func (s *signatures) signed(what string, seat message.Seat) error {
	if s.room.IsZero() {
		return errNoRoom
	}
	room := s.room.Context()
	switch what {
	case "identity":
		d, _, err := message.ParseDigest(s.input)
		s.check(d.Identity.Key, d.Identity.Signed(room, seat), d.Identity.Signature)
		return answer{err: err}.is(accepted)
	case "SECTION":
		section, err := message.ParseSection(s.input)
		s.check(s.public, section.Signed(room, seat), section.Signature)
		return answer{err: err}.is(accepted)
	case "charter":
		c, err := parseCharter(s.input)
		if err == nil {
			s.check(c.Maker, c.Signed(room), c.Signature)
		}
		return answer{err: err}.is(accepted)
	default:
		entry, err := parseEntry(s.input)
		if r, ok := entry.(message.Record); ok {
			s.check(r.Key, r.Signed(room), r.Signature)
		}
		return answer{err: err}.is(accepted)
	}
}
