// Package ws carries datagrams over WebSocket, one binary message each, as spec/websocket.md describes. A [Server] is a
// relay's end. A [Bridge] leads there from a UDP port, and a [Network] gives each node a connection of its own.
package ws

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"

	"example.com/coopspec/reference/wire"
)

const (
	// maxMessage is what UDP could carry. Up to here a datagram that is too long costs only itself, as it does there.
	maxMessage = 65535
	// keptBytes is over the protocol's limit, so that a message that is cut to fit is still too long to parse.
	keptBytes = wire.MaxDatagram + 1
	queueSize = 128
	// sendBuffer keeps the system from hoarding megabytes of stale datagrams for a slow reader.
	sendBuffer = 64 << 10
)

var errText = errors.New("a text message is no datagram")

// queue holds the datagrams that wait for a connection.
type queue chan []byte

func newQueue() queue { return make(queue, queueSize) }

// offer never waits. It reports whether there was room.
func (q queue) offer(datagram []byte) bool {
	if len(q) == cap(q) { // spare the copy
		return false
	}
	select {
	case q <- bytes.Clone(datagram):
		return true
	default:
		return false
	}
}

// writeTo returns when a write fails, or once done is closed and all that was queued is written.
func (q queue) writeTo(conn *websocket.Conn, done <-chan struct{}) {
	for {
		var datagram []byte
		select {
		case datagram = <-q:
		case <-done:
			if len(q) == 0 {
				return
			}
			continue
		}
		if conn.Write(context.Background(), websocket.MessageBinary, datagram) != nil {
			return
		}
	}
}

// readAll lends each datagram to receive, until the connection ends.
func readAll(conn *websocket.Conn, receive func(datagram []byte)) error {
	conn.SetReadLimit(maxMessage)
	buffer := make([]byte, keptBytes)
	for {
		kind, message, err := conn.Reader(context.Background())
		if err != nil {
			return err
		}
		if kind != websocket.MessageBinary {
			_ = conn.Close(websocket.StatusUnsupportedData, errText.Error())
			return errText
		}
		size, err := readStart(message, buffer)
		if err != nil {
			return err
		}
		receive(buffer[:size])
	}
}

// readStart reads a whole message, and keeps what fits. io.ReadFull could not tell a short one from one that broke off.
func readStart(message io.Reader, buffer []byte) (size int, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = message.Read(buffer[size:])
		size += n
	}
	if err == io.EOF { //nolint:errorlint // a connection that broke off wraps it
		return size, nil
	}
	if err == nil {
		_, err = io.Copy(io.Discard, message)
	}
	return size, err
}
