package server

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"example.com/coopspec/relay/socket"
)

const queueInterval = 10 * time.Second

func (s *Server) adviseOnAddresses() {
	if s.Address().Addr().IsUnspecified() && !socket.AnswersFromAddressAsked {
		s.log.print("on this system, answers may leave from another address than was asked; if the machine has several, give --host the players'")
	}
}

// watchQueue logs what the system dropped before the relay could read it.
func (s *Server) watchQueue(ctx context.Context) {
	ticks := time.NewTicker(queueInterval)
	defer ticks.Stop()
	for logged := uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		if queue, known := s.socket.Queue(); known && queue.Dropped != logged {
			s.log.print(overflowLine(uint32(queue.Dropped-logged), queue.Size, s.config.Buffer))
			logged = queue.Dropped
		}
	}
}

func overflowLine(dropped uint32, granted, asked int) string {
	remedy := "if this goes on, raise --buffer or share the rooms among more relays"
	if granted < asked {
		remedy = fmt.Sprintf("raise the system's limit: sysctl -w net.core.rmem_max=%d", asked)
	}
	return fmt.Sprintf("the system dropped %d datagrams before the relay read them, with a buffer of %d bytes; %s", dropped, granted, remedy)
}

// sameAddressAfter is as many players as it takes to reach the default limit of one network's rooms.
const sameAddressAfter = 8

// sameAddress notices when nearly all players come from one IP address, so that they share one network's limits.
type sameAddress struct {
	last          netip.Addr
	inARow, total int
	noticed       bool
}

// add counts a new member, and reports true once.
func (s *sameAddress) add(from netip.Addr) bool {
	if from != s.last {
		s.last, s.inARow = from, 0
	}
	s.inARow++
	s.total++
	if s.noticed || s.inARow < sameAddressAfter || s.inARow < s.total*9/10 {
		return false
	}
	s.noticed = true
	return true
}
