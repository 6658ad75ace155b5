package capture

import (
	"example.com/coopspec/reference/envelope"
	"example.com/coopspec/reference/wire"
)

const windowSize = 64

// window remembers a session's latest messages, so that a relay's copy is known for one.
type window struct {
	slots   *[windowSize]sighting // nil before the first message
	highest envelope.Counter
}

// sighting is where a message was first seen.
type sighting struct {
	Moment
	counter envelope.Counter
	whole   uint32 // a hash of the datagram
	seal    uint16 // the envelope's last bytes
	up      bool   // it was seen on its way to the relay
	copies  members
	due     members // whom the relay owes a copy
}

// members is a set of members' numbers.
type members uint8

func only(member wire.MemberID) members { return 1 << (member - 1) }

// slot returns the place of a counter, which may hold an earlier or a later one.
func (w *window) slot(counter envelope.Counter) *sighting {
	if w.slots == nil {
		w.slots, w.highest = new([windowSize]sighting), counter-1
	}
	return &w.slots[counter%windowSize]
}

// lead is how far a is ahead of b. Rule replay.wrap.
func lead(a, b envelope.Counter) int { return int(int32(a - b)) }

// count takes a new message into the account of those that are missing. A leap is a forgery or a new start, and no loss.
func (w *window) count(counter envelope.Counter, messages *Loss) {
	const leap = 1 << 20
	switch ahead := lead(counter, w.highest); {
	case ahead > leap || ahead < -leap:
		w.highest = counter
		messages.expect(1)
	case ahead > 0:
		w.highest = counter
		messages.expect(ahead)
	case messages.Missing == 0: // overtaken by the first that was seen
		messages.expect(1)
	}
	messages.Missing--
}
