package relaytest

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/coopspec/reference/wire"
)

func locator(n uint64) wire.Locator {
	return wire.Locator(binary.LittleEndian.AppendUint64([]byte("locator-"), n))
}

// build makes the datagram that a step describes.
func (r *replay) build(in input) ([]byte, error) {
	if in.Raw != nil {
		return *in.Raw, nil
	}
	kind, typeErr := typeOf(in.Type)
	room, roomErr := r.roomOf(in.Room)
	payload, payloadErr := r.payloadOf(kind, in)
	d := wire.Datagram{
		Header:  wire.Header{Version: wire.ProtocolVersion, Type: kind, Room: room, Source: in.Src, Destination: in.Dst, Sequence: in.Seq},
		Payload: append(payload, in.Extra...),
	}
	if in.Ver != nil {
		d.Version = *in.Ver
	}
	if in.Tag != "zero" {
		d.Tag = wire.NewTagger(locator(in.Loc)).Tag(d)
	}
	if in.Tag == "bad" {
		d.Tag[len(d.Tag)-1] ^= 1
	}
	datagram := append(d.Append(nil), in.Append...)
	return datagram[:max(0, len(datagram)-in.Cut)], errors.Join(typeErr, roomErr, payloadErr)
}

func (r *replay) payloadOf(kind wire.Type, in input) ([]byte, error) {
	switch {
	case in.Payload != nil:
		return *in.Payload, nil
	case in.Len != nil:
		payload := make([]byte, *in.Len)
		for k := range payload {
			payload[k] = byte(int(in.Seq) + 7*k)
		}
		return payload, nil
	case kind == wire.TypeConnect:
		cookie, cookieErr := r.secretOf(in.Cookie)
		token, tokenErr := r.secretOf(in.Token)
		return wire.Connect{
			Intent: in.Intent, Flags: in.Flags, Locator: locator(in.Loc), Client: in.Client, Session: in.Session,
			Nonce: in.Nonce, Name: in.Name + string(in.NameHex), Cookie: cookie, Token: token,
		}.Append(nil), errors.Join(cookieErr, tokenErr)
	case kind == wire.TypeKick:
		return wire.Kick{Member: in.Member, Session: in.Session}.Append(nil), nil
	}
	return nil, nil
}

func typeOf(v value) (wire.Type, error) {
	if kind, ok := wire.TypeNamed(string(v)); ok {
		return kind, nil
	}
	number, err := strconv.ParseUint(string(v), 10, 8)
	return wire.Type(number), err
}

func (v value) symbol() bool { return strings.HasPrefix(string(v), "$") }

func (r *replay) roomOf(v value) (wire.RoomID, error) {
	if room, bound := r.rooms[v]; bound || v == "" {
		return room, nil
	}
	number, err := strconv.ParseUint(string(v), 10, 32)
	return wire.RoomID(number), err
}

// secretOf returns a cookie or a token.
func (r *replay) secretOf(v value) ([16]byte, error) {
	if secret, bound := r.secrets[v]; bound || v == "" {
		return secret, nil
	}
	raw, err := hex.DecodeString(string(v))
	if err != nil || len(raw) != 16 {
		return [16]byte{}, fmt.Errorf("%s is neither a bound symbol nor 16 bytes", v)
	}
	return [16]byte(raw), nil
}
