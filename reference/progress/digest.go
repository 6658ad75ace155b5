package progress

import (
	"time"

	"example.com/coopspec/reference/eddsa"
	"example.com/coopspec/reference/identity"
	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
)

const (
	digestPeriod = 2 * time.Second
	digestJitter = 400 * time.Millisecond
	// repeatGap is the least time between two echoes, or two answers of one section, to one member.
	repeatGap = 500 * time.Millisecond
)

// readDigest goes front to back, and what it did before a fault stays. Anyone with the secret can send a digest in
// a member's name, so nothing here is a strike. Rule digest.version. Rule digest.schema. Rule strike.forgeries.
func (e *Engine) readDigest(m *member, body []byte) {
	d, reach, _ := message.ParseDigest(body) // the reach says all that matters of a fault
	e.noteSchema(m, &d)
	if d.Schema != e.Schema() || !e.hear(m, &d, reach) {
		return
	}
	if d.Charter != nil {
		e.consider(m, d.Charter)
	}
	if reach == message.ReachSums {
		e.compare(m, &d.Sums)
	}
}

// hear lets a member have its say, and reports whether its charter and sums count.
func (e *Engine) hear(m *member, d *message.Digest, reach message.Reach) bool {
	if reach < message.ReachIdentity || !e.identify(m, d.Identity) || reach < message.ReachCharter {
		return false
	}
	m.hadSay, m.carries = true, 0
	if d.Charter != nil {
		m.carries = message.IDOf(d.Charter.Maker)
	}
	return !e.room.book.Removed(m.ID)
}

// identify reports whether the digest is that of the member's key.
func (e *Engine) identify(m *member, claim message.Identity) bool {
	judge := identity.Judge{
		Room: e.room.context, Own: e.room.self.ID, Ended: e.room.ended,
		InUse: func(key message.KeyID) bool { return key != e.room.self.ID && e.holder(key) != 0 },
		Passes: func(key eddsa.PublicKey, signed []byte, signature eddsa.Signature) bool {
			return e.check(m, key, signed, signature) == passed
		},
	}
	wasDisputed := m.Status(e.now) == identity.Disputed
	outcome := judge.Present(e.now, &m.Member, claim)
	switch {
	case outcome == identity.Taken:
		e.reportIdentified(m)
	case outcome == identity.TookOver:
		m.conduct = conduct{}
		e.reportIdentified(m)
	case outcome == identity.Rival && !wasDisputed:
		e.config.Report(Disputed{m.Seat.Member})
	case outcome == identity.OwnKey && !m.copiedKey:
		m.copiedKey = true
		e.config.Report(OwnKeyPresented{m.Seat.Member})
	}
	return outcome.Stands()
}

func (e *Engine) reportIdentified(m *member) {
	shown := e.describe(m)
	e.config.Report(Identified{shown})
	if shown.Accepted && (shown.Renamed || shown.AcceptedAs != shown.ID) {
		e.config.Report(KeyMoved{shown})
	}
}

// compare stands in for a request: a game gets what it lacks by showing another sum. The echo lets the member do
// the same in return. Rule digest.answer. Rule digest.echo.
func (e *Engine) compare(m *member, theirs *message.Sums) {
	ours := e.Sums()
	m.sums = theirs
	m.answers.ask(e.now, &ours, theirs)
	if ours != *theirs && e.now >= m.mayEcho {
		m.echo(e.now)
	}
}

func (m *member) echo(now node.Time) { m.owedDigest, m.mayEcho = true, now.Add(repeatGap) }

// askingDue has a game that is catching up ask for what was lost, without waiting for the member's next digest.
func (e *Engine) askingDue(m *member) node.Time {
	if due := max(m.mayEcho, e.now); !e.stay.caughtUp && due < m.askUntil {
		return due
	}
	return node.Never
}

// Rule digest.period.
func (e *Engine) sendDigests(send Sender) {
	if e.digestsDue() > e.now {
		return
	}
	s := e.stay
	if e.now >= s.nextDigest {
		s.digestToAll = true
		s.nextDigest = e.now.Add(digestPeriod + time.Duration(e.jitter.Int64N(int64(digestJitter))))
	}
	digest := e.digest()
	if s.digestToAll {
		s.digestToAll = false
		send(wire.Everyone, digest)
	}
	for _, m := range s.members {
		if e.askingDue(m) == e.now {
			m.echo(e.now)
		}
		if m.owedDigest {
			m.owedDigest = false
			send(m.Seat.Member, digest)
		}
	}
}

// Rule charter.carried.
func (e *Engine) digest() message.Message {
	d := message.Digest{Schema: e.Schema(), Identity: e.room.self.Identity, Charter: e.room.book.InForce, Sums: e.Sums()}
	return message.Message{Kind: message.KindDigest, Body: d.Append(make([]byte, 0, message.MaxBody))}
}

func (e *Engine) digestsDue() node.Time {
	owed, due := e.stay.digestToAll, e.stay.nextDigest
	for _, m := range e.stay.members {
		owed, due = owed || m.owedDigest, min(due, e.askingDue(m))
	}
	if owed {
		return e.now
	}
	return due
}
