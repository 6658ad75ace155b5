package session

import "errors"

// Why a datagram is dropped. Nobody is told; it is only counted.
var (
	errForeign    = errors.New("not this protocol")
	errSender     = errors.New("not from the relay, or not from a member's session to this client")
	errTag        = errors.New("a wrong tag or seal")
	errReplay     = errors.New("a counter that the window refuses")
	errUnexpected = errors.New("not for this state, attempt or room")
)

// Stats counts datagrams since the client was made.
type Stats struct {
	Sent     uint64
	Accepted uint64
	// ThrownAway counts all that were dropped, the next four among them.
	ThrownAway uint64
	BadTag     uint64 // or a seal that does not open
	BadSender  uint64 // another address than the relay's, or a wrong source, destination or session
	Foreign    uint64 // not framed as this protocol's
	Replayed   uint64
	// OutboxFull counts the commands that got [ErrOutboxFull].
	OutboxFull uint64
}

// Stats returns the counts so far.
func (c *Client) Stats() Stats { return c.stats }

func (s *Stats) count(dropped error) {
	if dropped == nil {
		s.Accepted++
		return
	}
	s.ThrownAway++
	switch {
	case errors.Is(dropped, errTag):
		s.BadTag++
	case errors.Is(dropped, errSender):
		s.BadSender++
	case errors.Is(dropped, errForeign):
		s.Foreign++
	case errors.Is(dropped, errReplay):
		s.Replayed++
	}
}
