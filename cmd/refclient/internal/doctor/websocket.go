package doctor

import (
	"context"
	"errors"
	"net/netip"

	"example.com/coopspec/reference/node/ws"
)

// WebSocketRelay stands for the relay's address on a [Config.Network] that leads to a URL.
var WebSocketRelay = netip.MustParseAddrPort("127.0.0.1:1")

// find returns the addresses to knock at.
func (e *exam) find() []netip.AddrPort {
	if e.Connect == nil {
		return e.lookUp()
	}
	ctx, cancel := context.WithTimeout(e.ctx, lookupLimit)
	defer cancel()
	if !e.noteConnection(e.Connect(ctx)) {
		return nil
	}
	return []netip.AddrPort{WebSocketRelay}
}

// noteConnection reports whether the connection was made.
func (e *exam) noteConnection(err error) bool {
	if fault, failed := errors.AsType[ws.Fault](err); failed {
		e.note(addressTopic, NoConnection, sentence(fault.Cause), sentence(fault.Next))
	} else {
		e.note(addressTopic, Connected)
	}
	return err == nil
}

// sentence is a figure for a fault's fixed words.
type sentence string

func (s sentence) String() string { return string(s) }
