package message

import "example.com/coopspec/reference/wire"

// reader takes fields off the front of a body. It keeps its first fault and gives zeros past the end, so a parser
// lists its fields and looks for a fault once.
type reader struct {
	rest  []byte
	fault error
}

func (r *reader) require(holds bool, fault wire.Fault) {
	if !holds && r.fault == nil {
		r.fault = fault
	}
}

func (r *reader) bytes(size int) []byte {
	r.require(size <= len(r.rest), wire.ErrTooShort)
	if r.fault != nil {
		return make([]byte, size)
	}
	field := r.rest[:size:size] // so that appending to it spares what follows
	r.rest = r.rest[size:]
	return field
}

func (r *reader) uint8() uint8 { return r.bytes(1)[0] }

func (r *reader) uint32() uint32 { return le.Uint32(r.bytes(4)) }

func (r *reader) uint64() uint64 { return le.Uint64(r.bytes(8)) }
