package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

func isOneOf(text string, words ...string) bool { return slices.Contains(words, strings.ToLower(text)) }

func isOff(text string) bool { return isOneOf(text, "0", "off", "false", "no") }

func isSeparator(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }

func isSecret(text string) bool {
	_, err := secret.Parse(text)
	return err == nil
}

// parseSwitch turns co-op on only for a word that says so. Rule connect.off.
func parseSwitch(text string) (bool, error) {
	on := isOneOf(text, "1", "on", "true", "yes")
	if !on && !isOff(text) {
		return false, errors.New("it is neither 1 nor 0 (nor on or off, true or false, yes or no), so co-op stays off")
	}
	return on, nil
}

// ParseName returns a cleaned name. It refuses a secret, which the relay and everyone's log would get to see.
func ParseName(text string) (string, error) {
	switch {
	case isSecret(text):
		return "", errors.New("it looks like a room's secret, so it is not used as a name")
	case !utf8.ValidString(text):
		return wire.CleanName(text), errors.New(`it is not UTF-8, so some of its letters become "?"`)
	}
	return wire.CleanName(text), nil
}

func parseAuto(text string) (Auto, error) {
	if isOneOf(text, string(AutoCreate), string(AutoJoin)) {
		return Auto(strings.ToLower(text)), nil
	}
	if !isOff(text) {
		return AutoOff, errors.New("it is not create, join or off, so no room is entered")
	}
	return AutoOff, nil
}

func parseLocalPort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, errors.New("it is no number from 0 to 65535, so any free port is used")
	}
	return uint16(port), nil
}

func parsePercent(text string) (int, error) {
	percent, err := strconv.ParseUint(strings.TrimSpace(strings.TrimSuffix(text, "%")), 10, 32)
	switch {
	case err != nil:
		return 0, errors.New("it is no whole number from 0 to 100, so nothing is dropped")
	case percent > 100:
		return 100, errors.New("it is over 100, so everything is dropped")
	}
	return int(percent), nil
}

// ParseMode reads a category's rule. With an error it returns Own, which gives nothing away.
func ParseMode(c message.Category, text string) (message.Mode, error) {
	together := message.Shared
	if c.HasCounters() {
		together = message.Pool
	}
	switch strings.ToLower(text) {
	case together.String():
		return together, nil
	case message.Own.String():
		return message.Own, nil
	}
	return message.Own, fmt.Errorf("it is neither %v nor own", together)
}

// OfferNumber is the number of an offer, as the log shows it. No offer has the number 0.
type OfferNumber uint32

type acceptance struct {
	always bool
	number OfferNumber
}

func parseAcceptance(text string) (acceptance, error) {
	if isOneOf(text, "ask", "always") {
		return acceptance{always: isOneOf(text, "always")}, nil
	}
	number, err := parseHex(text)
	if err != nil {
		return acceptance{}, errors.New("it is neither ask nor the eight hex digits of an offer, so nothing is accepted")
	}
	return acceptance{number: OfferNumber(number)}, nil
}

// ParseHash reads the hash of a flag or a counter: hex digits, with or without 0x.
func ParseHash(text string) (message.Hash, error) {
	hash, err := parseHex(text)
	return message.Hash(hash), err
}

func parseHex(text string) (uint32, error) {
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 32)
	if err != nil {
		return 0, errors.New("not a number of up to eight hex digits")
	}
	return uint32(number), nil
}
