package socket

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"example.com/coopspec/reference/node"
)

// writePatience is how long a write waits for room. Package net has no write that does not wait.
const writePatience = 10 * time.Millisecond

// portable reads and writes one datagram at a time, through package net.
type portable struct {
	conn            *net.UDPConn
	slot            [slotSize]byte
	arrived         [1]arrival
	noteIn, noteOut localNote
}

func newPortable(conn *net.UDPConn) *portable { return &portable{conn: conn} }

func (p *portable) read(handle func([]arrival)) error {
	var (
		size, noteSize int
		from           netip.AddrPort
		err            error
	)
	if AnswersFromAddressAsked {
		size, noteSize, _, from, err = p.conn.ReadMsgUDPAddrPort(p.slot[:], p.noteIn.space())
	} else {
		size, from, err = p.conn.ReadFromUDPAddrPort(p.slot[:])
	}
	if err != nil {
		return err
	}
	p.arrived[0] = arrival{node.Endpoint{Remote: unmap(from), Local: p.noteIn.parse(noteSize)}, p.slot[:size]}
	handle(p.arrived[:])
	return nil
}

func (p *portable) write(parcels []parcel) (refused, noRoom int) {
	p.renewDeadline()
	for i, parcel := range parcels {
		err := p.writeOne(parcel)
		// A stall of the process passes the deadline too, so only a buffer that is full twice counts.
		if errors.Is(err, os.ErrDeadlineExceeded) {
			p.renewDeadline()
			err = p.writeOne(parcel)
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return refused, len(parcels) - i
		}
		if err != nil {
			refused++
		}
	}
	return refused, 0
}

func (p *portable) renewDeadline() {
	_ = p.conn.SetWriteDeadline(time.Now().Add(writePatience)) // fails only once closed
}

func (p *portable) writeOne(parcel parcel) (err error) {
	if note := p.noteOut.set(parcel.to.Local); note != nil {
		_, _, err = p.conn.WriteMsgUDPAddrPort(parcel.datagram, note, parcel.to.Remote)
	} else {
		_, err = p.conn.WriteToUDPAddrPort(parcel.datagram, parcel.to.Remote)
	}
	return err
}
