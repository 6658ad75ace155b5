package relay

import (
	"net/netip"
	"slices"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

// maxBars bounds a room's memory. A player whose bar is forgotten is still removed in every game.
const maxBars = 1024

// bar keeps a removed player out, by its client id and by its address.
type bar struct {
	client  wire.ClientID
	address netip.AddrPort
	conn    node.ConnID // players behind a proxy may differ in nothing else
}

// kick removes the member that the maker names. Rules removal.by-maker, removal.maker-only and removal.session.
func (r *Relay) kick(sender *member, payload []byte) {
	kick, err := wire.ParseKick(payload)
	room := sender.room
	target := room.member(kick.Member)
	if err != nil || !sender.maker() || target == nil || target == sender || target.session != kick.Session {
		return
	}
	room.removed = room.removed.with(bar{target.client, target.address.Remote, target.address.Conn}, maxBars)
	if target.live { // Rule removal.notice.
		notice := wire.Refusal{Reason: refusedRemoved.reason, Text: refusedRemoved.text}
		r.sendTo(target, wire.TypeError, notice.Append(r.payload))
	}
	r.forget(target)
	r.reportMember(MemberRemoved, target)
	r.rosterChanged(room, nil)
}

// bars reports whether the attempt is a removed player's. A member with its token is not one, whoever has copied its
// client id. Rules removal.twin and removal.bar.
func (room *room) bars(a attempt) bool {
	return slices.ContainsFunc(room.removed, func(b bar) bool {
		return b.conn == a.from.Conn && b.address == a.from.Remote || b.client == a.Client && a.member == nil
	})
}
