package session

import (
	"encoding/binary"
	"io"

	"example.com/coopspec/reference/wire"
)

// drawIDs gives a request the client's one id, and a session and a nonce of its own. Rule connect.fresh-ids.
func (c *Client) drawIDs(request *wire.Connect) bool {
	if c.id == 0 {
		c.id = wire.ClientID(c.draw())
	}
	request.Client, request.Session, request.Nonce = c.id, wire.Session(c.draw()), wire.Nonce(c.draw())
	return request.Client != 0 && request.Session != 0 && request.Nonce != 0
}

// draw returns 0 when the source fails; one that gives only zeros has failed too. There is no weaker source to fall
// back on, since a session that comes twice breaks the seal. Rule connect.random.
func (c *Client) draw() uint64 {
	var b [8]byte
	if _, err := io.ReadFull(c.config.Random, b[:]); err != nil {
		return 0
	}
	return binary.LittleEndian.Uint64(b[:])
}
