package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math/rand/v2"
	"time"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

var memberChallengeLimit = limit{rate: 2, burst: 8} // Rule reserve.own-challenges.

// challenge answers a CONNECT whose address is not proven yet, if a budget allows. Rule challenge.first.
func (r *Relay) challenge(a attempt) {
	switch {
	case a.member != nil && !r.takeRejoinChallenge(a.member, a.from):
		r.drop(DropRejoinLimit)
	case a.member == nil && !r.takeNewcomerChallenge(a.from):
		r.drop(DropChallengeLimit)
	default:
		challenge := wire.Challenge{Nonce: a.Nonce, Cookie: r.cookies.make(a.from, minuteOf(r.now))}
		r.answer(a, wire.TypeChallenge, challenge.Append(r.payload))
	}
}

// takeNewcomerChallenge looks at the relay's budget first, so that a flood past it makes no state, and charges it
// last, so that a network over its limit costs the others nothing.
func (r *Relay) takeNewcomerChallenge(from node.Endpoint) bool {
	all := r.config.Budgets.challenges()
	if r.challenges.left(r.now, all) < 1 {
		return false
	}
	_, ok := r.networkChallenges.take(r.now, NetworkOf(from.Remote))
	return ok && r.challenges.take(r.now, all, 1)
}

// takeRejoinChallenge keeps the member's own network apart from the others, so that a flood with a seen token cannot
// keep its owner out. Rules reserve.kept-apart, reserve.share and reserve.newcomers.
func (r *Relay) takeRejoinChallenge(m *member, from node.Endpoint) bool {
	budgets := m.connects()
	own, shared := &budgets.challengesAbroad, &m.room.rejoinsAbroad
	rate := r.config.Budgets.rejoinChallengeRate() / float64(len(r.byID))
	if NetworkOf(from.Remote) == NetworkOf(m.address.Remote) {
		own, shared, rate = &budgets.challengesAtHome, &budgets.rejoinsAtHome, rate/wire.MaxMembers
	}
	if !own.take(r.now, memberChallengeLimit, 1) {
		return false
	}
	shared.resize(r.now, limit{rate: rate, burst: max(rate, memberChallengeLimit.burst)})
	return shared.take(r.now, shared.limit, 1)
}

type minute int64

func minuteOf(t node.Time) minute { return minute(time.Duration(t) / time.Minute) }

// cookieJar makes cookies from an address and the time, so that an unanswered challenge leaves nothing to remember.
type cookieJar struct {
	mac     hash.Hash
	scratch []byte
}

func newCookieJar(random *rand.ChaCha8) cookieJar {
	key := make([]byte, sha256.Size)
	_, _ = random.Read(key) // never fails
	return cookieJar{mac: hmac.New(sha256.New, key), scratch: make([]byte, 0, 2*sha256.Size)}
}

// make includes the connection, so that a cookie from one transport proves nothing on another. Rule
// challenge.cookie-port.
func (j cookieJar) make(from node.Endpoint, made minute) wire.Cookie {
	address := from.Remote
	ip := address.Addr().As16()
	input := binary.LittleEndian.AppendUint64(append(j.scratch, ip[:]...), uint64(made))
	input = binary.LittleEndian.AppendUint64(input, uint64(from.Conn))
	j.mac.Reset()
	j.mac.Write(binary.LittleEndian.AppendUint16(input, address.Port()))
	return wire.Cookie(j.mac.Sum(j.scratch))
}

// proves reports whether the cookie was given to this address in this minute or the last.
// Rules challenge.cookie and challenge.cookie-life.
func (j cookieJar) proves(cookie wire.Cookie, from node.Endpoint, now node.Time) bool {
	if cookie == (wire.Cookie{}) {
		return false
	}
	fresh, older := j.make(from, minuteOf(now)), j.make(from, minuteOf(now)-1)
	return hmac.Equal(cookie[:], fresh[:]) || hmac.Equal(cookie[:], older[:])
}
