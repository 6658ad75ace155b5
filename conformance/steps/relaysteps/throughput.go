package relaysteps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cucumber/godog"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/peer"
	"example.com/coopspec/conformance/steps"
	"example.com/coopspec/reference/wire"
)

// lawfulBurst is how many seconds of a stated rate may pass at once, where the description names no burst.
const lawfulBurst = 5

const errTooSlow catalog.Undecided = "the machine or the relay was too slow for this rate; use fewer --jobs or a quieter machine"

var bytesIn = map[string]float64{"KB": 1 << 10, "MB": 1 << 20}

// allowance is the most that may get through.
type allowance struct {
	burst, rate float64
	inBytes     bool // of payloads, which is the reading that allows the most; otherwise in datagrams
}

func (w *world) defineThroughput(sc *godog.ScenarioContext) {
	steps.Define(sc, `all of them get through`, func() error { return w.getThrough(w.flow.Sent, len(w.flow.Sent)) })
	steps.Define(sc, `at least `+number+` in `+number+` of them get through`, func(some, of int) error {
		return w.getThrough(w.flow.Sent, len(w.flow.Sent)*some/of)
	})
	steps.Define(sc, `at least `+number+` of the last second's get through`, func(least int) error {
		return w.getThrough(steps.Filter(w.flow.Sent, func(e *peer.Exchange) bool { return w.flow.Ended.Sub(e.SentAt) < time.Second }), least)
	})
	steps.Define(sc, `they are held to `+number+` (datagrams|KB|MB) a second`, func(amount float64, unit string) error {
		rate := amount * cmp.Or(bytesIn[unit], 1)
		return w.heldTo(allowance{burst: lawfulBurst * rate, rate: rate, inBytes: unit != "datagrams"})
	})
	steps.Define(sc, `they are held to `+number+` at once and `+number+` a second`, func(burst, rate float64) error {
		return w.heldTo(allowance{burst: burst, rate: rate})
	})
	steps.Define(sc, `they are held to `+number+` at once and 1 every `+duration, func(burst float64, interval string) error {
		return w.heldTo(allowance{burst: burst, rate: 1 / parseDuration(interval).Seconds()})
	})
}

// getThrough checks that so many of the exchanges reach all their receivers. None is sent again.
func (w *world) getThrough(sent []*peer.Exchange, least int) error {
	lacking := func(e *peer.Exchange) bool { return e.Lacking() != nil }
	next := 0
	w.Wait(func() bool {
		for next < len(sent) && !lacking(sent[next]) {
			next++
		}
		return next == len(sent)
	}, w.Patience())

	if lost := steps.Filter(sent, lacking); len(sent)-len(lost) < least {
		return w.Missing(
			fmt.Sprintf("%d of %d datagrams to get through, each seen as a %s", least, len(sent), sent[0].Reply),
			fmt.Sprintf("%d; the first that did not was number %d, sent %v into the traffic", len(sent)-len(lost),
				slices.Index(sent, lost[0])+1, lost[0].SentAt.Sub(w.flow.Began).Round(time.Millisecond)))
	}
	if !w.flow.Done() {
		return errTooSlow
	}
	return nil
}

// heldTo counts over the time that really passed, so neither side's slowness can make a relay look too generous.
func (w *world) heldTo(limit allowance) error {
	w.Pass(w.Patience() / 4)
	var offered, passed float64
	end, seen := w.flow.Ended, map[*peer.Exchange]bool{}
	for _, e := range w.flow.Sent {
		size := 1.0
		if limit.inBytes {
			size = float64(len(e.Bytes) - wire.HeaderSize)
		}
		offered += size * float64(len(e.Receivers))
		if seen[e] {
			continue
		}
		seen[e] = true
		for _, a := range e.Replies {
			if a.Type == e.Reply {
				passed, end = passed+size, max(end, a.At)
			}
		}
	}
	took := end.Sub(w.flow.Began)
	most := math.Ceil(limit.burst + limit.rate*took.Seconds())
	unit := "datagrams"
	if limit.inBytes {
		unit = "bytes of payload, in all copies,"
	}
	switch {
	case passed > most:
		expected := fmt.Sprintf("at most %.0f %s in %v: a burst of %.0f, and %.9g a second", most, unit, took.Round(time.Millisecond), limit.burst, limit.rate)
		return mismatch(expected, "%.0f, of %.0f offered", passed, offered)
	case offered <= most:
		return errTooSlow
	}
	return w.settle(w.NewPlayer("control", w.NewSite())) // a relay that has died holds every limit
}
