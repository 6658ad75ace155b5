package progress

import (
	"bytes"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/node"
)

// The budgets, for each second and at once: bytes of sections sent, and for each member bytes taken and signatures
// checked.
const (
	sendRate, sendBurst   = 32768, 8192
	byteRate, byteBurst   = 49152, 65536
	checkRate, checkBurst = 128, 256
)

// budget starts full. It keeps fractions, so frequent use gets the whole rate.
type budget struct{ *rate.Limiter }

func newBudget(perSecond rate.Limit, burst int) budget {
	return budget{rate.NewLimiter(perSecond, burst)}
}

func clock(now node.Time) time.Time { return time.Unix(0, int64(now)) }

// take spends n, or nothing if less is left.
func (b budget) take(now node.Time, n int) bool { return b.AllowN(clock(now), n) }

// overdraw spends n, whatever is left.
func (b budget) overdraw(now node.Time, n int) { b.ReserveN(clock(now), n) }

// inCredit returns when the balance is above 0 again, which may be now.
func (b budget) inCredit(now node.Time) node.Time {
	balance := b.TokensAt(clock(now))
	if balance > 0 {
		return now
	}
	return now.Add(time.Duration((1 - balance) / float64(b.Limit()) * float64(time.Second)))
}

type checkResult uint8

const (
	passed checkResult = iota
	failed
	unchecked
)

// check charges the member who delivered a signature, whoever made it. Rule budget.checks. Rule budget.failed-check.
func (e *Engine) check(m *member, key eddsa.PublicKey, signed []byte, signature eddsa.Signature) checkResult {
	whole := slices.Concat(key[:], signature[:], signed)
	switch {
	case bytes.Equal(whole, m.lastFailed):
		return failed
	case !m.checks.take(e.now, 1):
		return unchecked
	case e.config.Verify(key, signed, signature):
		return passed
	}
	m.lastFailed = whole
	return failed
}
