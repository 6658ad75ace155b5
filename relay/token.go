package relay

import (
	"crypto/hmac"
	"net/netip"

	"example.com/coopspec/reference/wire"
)

// tokens are the rejoin tokens of one member. A rejoin shows its token to anyone on the path, so it earns a new one.
// Rule rejoin.seen-token.
type tokens struct {
	replaced *replacedToken // nil before the first rejoin
	current  wire.Token
}

// A replacedToken stays good from anywhere while the JOINED with the new one may be lost (rule rejoin.lost-answer),
// and then only from its owner's IP address (rule rejoin.lost-race).
type replacedToken struct {
	token    wire.Token
	issuedTo netip.Addr
	settled  bool
}

func (t *tokens) accepts(token wire.Token, from netip.Addr) bool {
	if token == (wire.Token{}) {
		return false
	}
	old := t.replaced
	oldCounts := old != nil && (!old.settled || from == old.issuedTo)
	return hmac.Equal(token[:], t.current[:]) || oldCounts && hmac.Equal(token[:], old.token[:])
}

// renew replaces the current token, which was issued to holder. If the rejoin came with the replaced one, its
// sender never got the current one, which is simply void.
func (t *tokens) renew(presented wire.Token, holder netip.Addr, fresh wire.Token) {
	if presented == t.current {
		t.replaced = &replacedToken{token: t.current, issuedTo: holder}
	}
	t.current = fresh
}

// settle notes that the member has spoken since its last rejoin, and so has the current token.
func (t *tokens) settle() {
	if t.replaced != nil {
		t.replaced.settled = true
	}
}

func (r *Relay) drawToken() (token wire.Token) {
	_, _ = r.random.Read(token[:]) // never fails
	return token
}

// recognise returns the live or kept member whose client id and token the attempt has, or nil. Rules rejoin.token,
// rejoin.unknown-token and rejoin.create.
func (room *room) recognise(a attempt) *member {
	for _, m := range &room.members {
		if m != nil && m.client == a.Client && m.tokens.accepts(a.Token, a.from.Remote.Addr()) {
			return m
		}
	}
	return nil
}
