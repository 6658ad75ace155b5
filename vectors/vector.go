package vectors

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"example.com/coopspec/reference/wire"
)

// about opens every vector.
type about struct {
	Name    string     `json:"name"`
	Rule    string     `json:"rule"`
	Failure wire.Fault `json:"failure,omitempty"`
}

func good(name, rule string) about { return about{Name: name, Rule: rule} }

func bad(name, rule string, failure wire.Fault) about {
	return about{Name: name, Rule: rule, Failure: failure}
}

// parsed is a vector for a parser: bytes, and unless it is a bad one the fields in them.
type parsed[Fields any] struct {
	about
	Bytes    hexBytes `json:"bytes"`
	Fields   *Fields  `json:"fields,omitempty"`
	Trailing int      `json:"trailing,omitempty"`
}

// trailed returns a vector like v, with bytes after the last field that a parser ignores.
func (v parsed[Fields]) trailed() parsed[Fields] {
	return parsed[Fields]{good("trailing bytes", "payload.trailing-bytes"), append(bytes.Clone(v.Bytes), 0xee, 0xff), v.Fields, 2}
}

// rejected returns v as a bad vector.
func (v parsed[Fields]) rejected(why about) parsed[Fields] {
	return parsed[Fields]{about: why, Bytes: v.Bytes}
}

// resized returns a bad vector with v's bytes cut, or filled up with zeros, to this size.
func (v parsed[Fields]) resized(size int, why about) parsed[Fields] {
	b := make([]byte, size)
	copy(b, v.Bytes)
	return parsed[Fields]{about: why, Bytes: b}
}

// changed returns a bad vector with one of v's bytes replaced.
func (v parsed[Fields]) changed(offset int, value byte, why about) parsed[Fields] {
	return parsed[Fields]{about: why, Bytes: withByte(v.Bytes, offset, value)}
}

type hexBytes []byte

func (h hexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// hex64 is written as a string, since many JSON readers round a number above 2^53.
type hex64 uint64

func (h hex64) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(h)), nil }

// counting returns bytes that count up from first, so that a shifted or swapped field shows.
func counting(first byte, size int) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = first + byte(i)
	}
	return b
}

func withByte(b []byte, offset int, value byte) []byte {
	b = bytes.Clone(b)
	b[offset] = value
	return b
}
