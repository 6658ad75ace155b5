package dissector

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"

	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

// layout is the fields of a header or a payload, as they lie while its text is empty.
type layout struct {
	Name   string
	Size   int
	Fields []field
}

// field is named after the codec's. That of a text or a list is only the byte that counts what follows.
type field struct {
	Name         string
	Offset, Size int
}

type encoder interface{ Append([]byte) []byte }

// entry is a roster's entry, without the count before it.
type entry struct{ wire.Entry }

func (e entry) Append(b []byte) []byte { return append(b, wire.Roster{e.Entry}.Append(nil)[1:]...) }

func layouts() []layout {
	return []layout{
		probe[wire.Datagram]("header"), probe[entry]("entry"),
		probe[wire.Connect](wire.TypeConnect.String()), probe[wire.Challenge](wire.TypeChallenge.String()),
		probe[wire.Joined](wire.TypeJoined.String()), probe[wire.Refusal](wire.TypeError.String()),
		probe[struct{ wire.Roster }](wire.TypeRoster.String()), probe[struct{ wire.Ping }](wire.TypePing.String()),
		probe[struct{ wire.Ping }](wire.TypePong.String()), probe[wire.Kick](wire.TypeKick.String()),
		probe[envelope.Envelope](wire.TypeData.String()), {Name: wire.TypeLeave.String()},
	}
}

// probe finds where the codec writes each field: it sets that one alone, and looks which bytes change.
func probe[Value encoder](name string) layout {
	var zero Value
	blank := zero.Append(nil)
	l := layout{Name: name, Size: len(blank)}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Value]()) {
		if f.Type.Kind() == reflect.Struct {
			continue // its own fields are listed too
		}
		var marked Value
		fill(reflect.ValueOf(&marked).Elem().FieldByIndex(f.Index))
		written, offset := marked.Append(nil), 0
		for offset < len(blank) && written[offset] == blank[offset] {
			offset++
		}
		size := int(f.Type.Size())
		if len(written) > len(blank) { // what counts it is all that a blank value has of it
			size = countSize(blank[offset:], written[offset:])
		}
		l.Fields = append(l.Fields, field{strings.ToLower(f.Name), offset, size})
	}
	return l
}

// longBytes is a length that shows in both bytes of a 16-bit count.
const longBytes = 0x0101

func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanUint():
		v.SetUint(1<<v.Type().Bits() - 1)
	case kind == reflect.Array:
		reflect.Copy(v, reflect.ValueOf(bytes.Repeat([]byte{0xff}, v.Len())))
	case kind == reflect.String:
		v.SetString("\x00")
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(make([]byte, longBytes))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	default:
		panic(fmt.Sprintf("the codec has a field of a new sort, %s", v.Type()))
	}
}

func countSize(blank, written []byte) (size int) {
	for size < len(blank) && written[size] != blank[size] {
		size++
	}
	return size
}
