package socket

import (
	"bytes"
	"math/rand/v2"

	"example.com/coopspec/reference/node"
)

const (
	outboxSize  = 256
	outboxBytes = 64 << 10
	// crowdedFlushes is for how many flushes a full buffer is remembered.
	crowdedFlushes = 1000
)

// outbox is a [node.Sender] that collects the datagrams of one turn, to write them together.
type outbox struct {
	path    path
	streams node.Sender
	parcels []parcel
	bytes   []byte // of the parcels; it never grows past its capacity
	crowded int

	sent, refused, noRoom uint64
}

func newOutbox(p path) outbox {
	return outbox{path: p, parcels: make([]parcel, 0, outboxSize), bytes: make([]byte, 0, outboxBytes)}
}

// Send keeps one copy of a datagram that goes to several in a row.
func (o *outbox) Send(to node.Endpoint, datagram []byte) {
	if to.Conn != 0 {
		o.streams.Send(to, datagram)
		return
	}
	if len(o.parcels) == outboxSize || len(o.bytes)+len(datagram) > outboxBytes {
		o.flush()
	}
	if !bytes.HasSuffix(o.bytes, datagram) {
		o.bytes = append(o.bytes, datagram...)
	}
	o.parcels = append(o.parcels, parcel{to, o.bytes[len(o.bytes)-len(datagram):]})
}

// flush starts at a random parcel while the system's buffer is often full. In their order, the little room would
// always go to a room's first members, and its last would get nothing.
func (o *outbox) flush() {
	if len(o.parcels) == 0 {
		return
	}
	first := 0
	if o.crowded > 0 {
		o.crowded, first = o.crowded-1, rand.IntN(len(o.parcels))
	}
	o.write(o.parcels[first:])
	if first > 0 {
		o.write(o.parcels[:first])
	}
	o.parcels, o.bytes = o.parcels[:0], o.bytes[:0]
}

func (o *outbox) write(parcels []parcel) {
	refused, noRoom := o.path.write(parcels)
	o.sent += uint64(len(parcels) - refused - noRoom)
	o.refused += uint64(refused)
	o.noRoom += uint64(noRoom)
	if noRoom > 0 {
		o.crowded = crowdedFlushes
	}
}
