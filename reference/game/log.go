package game

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/coopspec/reference/message"
	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/player"
	"example.com/coopspec/reference/session"
	"example.com/coopspec/reference/settings"
	"example.com/coopspec/reference/wire"
)

const (
	repeatGap   = 30 * time.Second
	countersGap = time.Minute
)

// journal writes the log. Drivers match its lines, so their words are the real game's: see spec/driving.md.
// It is never given a secret's text or the relay's address. Rule privacy.log.
type journal struct {
	out     io.Writer
	tracing bool
	now     node.Time
	quiet   map[topic]node.Time // until when

	badServer   bool
	roster      wire.Roster
	countersDue node.Time

	offers
	values
}

// topic is a cause that may repeat.
type topic string

func newJournal(out io.Writer, tracing bool) journal {
	return journal{out: cmp.Or(out, io.Discard), tracing: tracing, quiet: map[topic]node.Time{}, countersDue: node.Never}
}

// host keeps each event on one line, whatever a path or a system's error holds. Rule privacy.names.
func (j *journal) host(format string, args ...any) {
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, fmt.Sprintf(format, args...))
	fmt.Fprint(j.out, "[host] "+line+"\n")
}

func (j *journal) coop(format string, args ...any) { j.host("coop: "+format, args...) }

func (j *journal) sync(format string, args ...any) { j.coop("sync: "+format, args...) }

func (j *journal) trace(format string, args ...any) {
	if j.tracing {
		j.coop(format, args...)
	}
}

func (j *journal) seldom(t topic, format string, args ...any) {
	if j.now >= j.quiet[t] {
		j.quiet[t] = j.now.Add(repeatGap)
		j.host(format, args...)
	}
}

func (j *journal) start(version message.GameVersion, on bool, complaints []settings.Complaint) {
	j.host("version: NX2navi refclient, game %s", dotted(version))
	if j.complain(complaints); on {
		j.explain(complaints)
	} else {
		j.host("settings: %v", ErrOff)
	}
}

func dotted(version message.GameVersion) string {
	return strings.Join(strings.Split(strconv.Itoa(int(version)), ""), ".")
}

func (j *journal) complain(complaints []settings.Complaint) {
	for _, complaint := range complaints {
		j.host("settings: %v", complaint)
	}
}

// explain adds the real game's line to a complaint that has one.
func (j *journal) explain(complaints []settings.Complaint) {
	for _, complaint := range complaints {
		j.badServer = j.badServer || errors.Is(complaint, settings.ErrServer)
		if errors.Is(complaint, settings.ErrAlwaysInFile) {
			j.sync("coop_accept = always is taken from the environment only (%s=always)", settings.KeyAccept.Variable())
		}
		if number, is := errors.AsType[settings.MemberNumberError](complaint); is {
			j.sync("coop_remove = %s in nx2navi.ini names a member number, which passes from player to player; give a fingerprint", string(number))
		}
	}
}

func (j *journal) event(event player.Event) {
	switch event := event.(type) {
	case player.Session:
		j.session(event.Event)
	case player.Sync:
		j.progress(event.Event)
	case player.Offered:
		j.offer(event.Offer)
	case player.Write:
		j.applied(event)
	case player.Copied:
		j.copied(event)
	case player.CopyFailed:
		j.copyFailed(event.Err)
	case player.KeyKept:
		j.keyKept(event)
	case player.KeyFailed:
		j.keyFailed(event)
	case player.PoolsNotKept:
		j.seldom("pools not kept", "coop: sync: this room's pools are not kept for a restart: %v", event.Err)
	}
}

func (j *journal) due() node.Time { return min(j.countersDue, j.took.due(), j.refused.due()) }

// sumUp writes the lines that stand for many events.
func (j *journal) sumUp(counters func() (stats session.Stats, dropped uint64)) {
	j.sumUpValues()
	if j.now < j.countersDue {
		return
	}
	j.countersDue = j.now.Add(countersGap)
	s, dropped := counters()
	j.coop("stats: sent %d, accepted %d, thrown away %d (tag %d, sender %d, not co-op %d, replay %d), dropped by the test %d, outbox full %d",
		s.Sent, s.Accepted, s.ThrownAway, s.BadTag, s.BadSender, s.Foreign, s.Replayed, dropped, s.OutboxFull)
}
