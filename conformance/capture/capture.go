// Package capture tells what happened in the rooms of a packet capture: who came and went and why, and which rules the
// traffic breaks.
//
// Any frame may be missing, so a rule counts as broken only by what frames hold, and never by what is absent.
package capture

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/netip"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/coopspec/conformance/capture/packets"
	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/secret"
	"example.com/coopspec/reference/wire"
)

// Why a capture that could be read still gives no answer.
var (
	ErrNoTraffic   = errors.New("no traffic of the co-op protocol")
	ErrWrongSecret = errors.New("wrong secret")
)

// transit is the longest that a network is taken to hold back or repeat a datagram.
const transit Seconds = 2

// Options are what [Read] needs besides the file.
type Options struct {
	Suite  *catalog.Catalog // gives each broken rule its level and sentence
	Secret secret.Secret    // may be zero
}

// Read reads a pcap or pcapng file until it ends, breaks off, or ctx ends. There is always a report, which with
// [ErrWrongSecret] has all that needs no secret.
func Read(ctx context.Context, file io.Reader, options Options) (*Report, error) {
	reader, err := packets.NewReader(file)
	if err != nil {
		return Failed(fmt.Errorf("%w. Give a file that Wireshark, tshark or tcpdump has saved in one of these formats", err))
	}
	a := newAnalysis(options)
	a.readAll(ctx, reader)
	if err = a.finish(reader); err != nil {
		a.report.Error = err.Error()
	}
	return a.report, err
}

// Failed returns the report of a capture that could not be read, and the reason.
func Failed(reason error) (*Report, error) {
	r := newReport()
	r.Error = reason.Error()
	return r, reason
}

func newReport() *Report {
	return &Report{Format: jsonFormat, Types: map[string]int{}, Notes: []string{}, Rooms: []*Room{}, Outsiders: []Outsider{}, Findings: []*Finding{}}
}

// analysis is all that is known at one frame.
type analysis struct {
	Options
	report *Report
	censor censor
	seed   maphash.Seed
	limits limits

	now   Moment
	bytes []byte // of the datagram at hand

	types     [256]int
	relays    map[netip.AddrPort]*relayHost
	waiting   []packets.Packet // DATA between two addresses of which neither is known as a relay yet
	rooms     []*room
	located   map[roomKey]*room
	openings  map[openingKey]*opening
	links     map[netip.AddrPort]*link // each address's latest
	attempts  *simplelru.LRU[wire.Session, *attempt]
	attemptAt *simplelru.LRU[netip.AddrPort, *attempt] // each address's latest
	findings  map[findingKey]*Finding

	locator     wire.Locator // the secret's
	secretAsked bool         // a CONNECT has named that locator
}

func newAnalysis(options Options) *analysis {
	a := &analysis{
		Options: options, censor: newCensor(options.Secret), seed: maphash.MakeSeed(), limits: newLimits(),
		report: newReport(), relays: map[netip.AddrPort]*relayHost{}, located: map[roomKey]*room{}, openings: map[openingKey]*opening{},
		links: map[netip.AddrPort]*link{}, findings: map[findingKey]*Finding{},
	}
	a.attempts, _ = simplelru.NewLRU[wire.Session, *attempt](maxAttempts, nil) // fails only for a size below 1
	a.attemptAt, _ = simplelru.NewLRU[netip.AddrPort, *attempt](maxAttempts, nil)
	if !options.Secret.IsZero() {
		a.locator = options.Secret.Locator()
	}
	return a
}

func (a *analysis) readAll(ctx context.Context, reader *packets.Reader) {
	for {
		p, isUDP, err := reader.Next()
		switch {
		case ctx.Err() != nil:
			a.note("Reading was interrupted after frame %d. The report goes as far as that.", reader.Frames)
			return
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			a.report.CutOff = true
			a.note("Warning: %v. The report goes as far as that.", err)
			return
		case isUDP:
			a.packet(p)
		}
	}
}

func (a *analysis) note(format string, args ...any) {
	a.report.Notes = append(a.report.Notes, fmt.Sprintf(format, args...))
}
