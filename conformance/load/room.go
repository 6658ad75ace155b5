package load

import (
	"net/netip"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// Rooms have the networks from 127.1.0.0/24 to 127.127.255.0/24, and floods the upper half of 127.0.0.0/8.
const (
	roomNetworks  = 127 << 8
	floodNetworks = 128 << 8
	// hostsOfASeat is how many addresses of a network the members in one seat go through.
	hostsOfASeat = 254 / wire.MaxMembers
)

// room is one place for a room. With churn, one room after another fills it.
type room struct {
	place   int
	made    int // rooms so far
	id      wire.RoomID
	locator wire.Locator
	tagger  *wire.Tagger
	members []member
	seated  int     // members that have been admitted, from the first
	joining *member // nil while the room is in play, or not yet begun
	asked   node.Time
	repeat  node.Time
}

func (r *room) inPlay() bool { return r.seated == len(r.members) && r.joining == nil }

type member struct {
	room     *room
	seat     int
	moves    int
	address  netip.Addr
	id       wire.MemberID // 0 for a newcomer
	connect  wire.Connect
	sequence wire.Sequence // of the CONNECT
	spoke    node.Time
}

// move gives a member an address that it has not had lately, in its room's network. The address tells place and seat.
func (c *crowd) move(m *member) {
	places := len(c.rooms)
	network := m.room.place + places*(m.room.made%(roomNetworks/places))
	m.moves++
	host := 1 + m.seat + wire.MaxMembers*(m.moves%hostsOfASeat)
	m.address = netip.AddrFrom4([4]byte{127, byte(1 + network>>8), byte(network), byte(host)})
}

// roomAt returns the place of the room that has or had this address, or nil.
func (c *crowd) roomAt(address netip.Addr) *room {
	if !address.Is4() {
		return nil
	}
	ip := address.As4()
	network := (int(ip[1])-1)<<8 | int(ip[2])
	if network < 0 || network >= roomNetworks {
		return nil
	}
	return &c.rooms[network%len(c.rooms)]
}

func floodAddress(serial int) netip.Addr {
	network := serial % floodNetworks
	return netip.AddrFrom4([4]byte{127, byte(128 + network>>8), byte(network), 1})
}
